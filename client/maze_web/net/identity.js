// The secret by which this server knows a player again.

import { device, tab } from "./storage.js";

const SECRET = /^[!-~]{22,64}$/;

export function playerSecret() {
  const kept = tab.get("secret") ?? device.get("secret");
  if (kept) return kept;
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  device.set("secret", secret);
  return secret;
}

/**
 * Take the secret that a link carries. Returns whether there was one.
 * @param {string | null} secret
 * @param {boolean} forGood Otherwise it is only this tab's, as when a cluster redirects the page.
 */
export function adoptSecret(secret, forGood) {
  if (!secret || !SECRET.test(secret)) return false;
  const before = device.get("secret");
  // The player that was here is put aside, and not lost.
  if (forGood && before && before !== secret) device.set(`secret until ${Date.now()}`, before);
  (forGood ? device : tab).set("secret", secret);
  return true;
}
