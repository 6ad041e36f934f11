// Who this browser is: the secret by which the server knows a player again, and its name.

import { ApiError, fetchJson } from "./api.js";
import { device, tab } from "./storage.js";

const SECRET = /^[!-~]{22,64}$/;
const PUT_ASIDE = "secret until ";

export function playerSecret() {
  const kept = tab.get("secret") ?? device.get("secret");
  if (kept) return kept;
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  device.set("secret", secret);
  return secret;
}

/** Names are kept beside the secret that they go with. */
function besideSecret() {
  return tab.get("secret") ? tab : device;
}

/** The name that this player last typed, if any. Only such a name is ever sent. */
export function typedName() {
  return besideSecret().get("name") ?? "";
}

/** What to call this player: its typed name, or else the server's, which may be made up. */
export function shownName() {
  return typedName() || (besideSecret().get("server's name") ?? "");
}

/**
 * Nothing is kept if this browser has since become another player.
 * @param {string | undefined} secret
 * @param {"name" | "server's name"} kind @param {string} name
 */
export function keepName(secret, kind, name) {
  if (secret === playerSecret()) besideSecret().set(kind, name);
}

/** The player that a secret belongs to, if the server knows one. @param {string} secret */
export async function lookUp(secret) {
  if (!SECRET.test(secret)) return null;
  try {
    const known = await fetchJson("api/me", { "Maze-Secret": secret });
    return { secret, .../** @type {import("../core/messages.js").Known} */ (known) };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

/** The player that was here is put aside, and not lost.
 * @param {{secret: string, player: string, name: string}} known */
export function become({ secret, player, name }) {
  const before = device.get("secret");
  if (before && before !== secret) device.set(PUT_ASIDE + Date.now(), before);
  tab.set("secret", null);
  device.set("name", null);
  device.set("server's name", name);
  device.set("player", player);
  device.set("secret", secret); // last, since other tabs act on it
}

export function secretsPutAside() {
  const secrets = device.keys(PUT_ASIDE).map((key) => device.get(key) ?? "");
  return [...new Set(secrets)].filter((secret) => secret !== playerSecret());
}

/** For this tab alone, when a cluster has sent the page on to another server.
 * @param {string | null} secret */
export function carrySecret(secret) {
  if (secret && SECRET.test(secret)) tab.set("secret", secret);
}
