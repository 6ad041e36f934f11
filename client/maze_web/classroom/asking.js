// The lab's requests, and saving what they bring as a file.

import { ApiError, fetchJson } from "../net/api.js";
import { element } from "../parts/dom.js";

/**
 * A request under `api/lab/`, from someone in particular. With `sent`, it is a POST.
 * @typedef {(path: string, sent?: object) => Promise<any>} Ask
 */

export const REFUSED = 403; // the status for a wrong code, token or key

/** @param {Record<string, string>} headers Who is asking. @returns {Ask} */
export function asker(headers) {
  return (path, sent) => fetchJson(`api/lab/${path}`, { ...headers }, sent);
}

/** What to tell the user about a request that failed. @param {unknown} error */
export function whyNot(error) {
  if (error instanceof ApiError) return error.message;
  throw error;
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
}
