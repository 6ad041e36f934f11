// Fetching JSON from the server.

import { device, tab } from "./storage.js";
import { urlOf } from "./urls.js";

export class ApiError extends Error {
  /** @param {string} sentence @param {number} status */
  constructor(sentence, status) {
    super(sentence);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string>} [headers]
 * @param {object} [sent] With this, it is a POST.
 * @returns {Promise<unknown>}
 */
export async function fetchJson(path, headers = {}, sent = undefined) {
  const password = tab.get("password");
  if (password) headers.Authorization = `Bearer ${encodeURIComponent(password)}`;
  if (sent) headers["Content-Type"] = "application/json";
  const request = { headers, method: sent ? "POST" : "GET", body: JSON.stringify(sent) };
  const response = await fetch(urlOf(path), request).catch(() => {
    throw new ApiError("The server does not answer. Check your connection, and try again.", 0);
  });
  if (response.ok) return response.json();
  const ours = response.headers.get("Content-Type")?.startsWith("text/plain");
  const sentence = ours ? await response.text() : "The server is busy or down. Try again soon.";
  throw new ApiError(sentence.trim(), response.status);
}

/** With this, a table has this browser's player in it, however far down. */
export function ownQuery() {
  return `player=${encodeURIComponent(device.get("player") ?? "")}`;
}
