// What the browser remembers. With storage turned off, it lasts until the page is closed.

import { root } from "./urls.js";

class Memory {
  #storage;
  /** @type {Map<string, string | null>} */
  #unstored = new Map();

  /** @param {"localStorage" | "sessionStorage"} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /** @param {string} key */
  get(key) {
    try {
      return this.#unstored.get(key) ?? window[this.#storage].getItem(`maze.${key}`);
    } catch {
      return null;
    }
  }

  /** @param {string} start */
  keys(start) {
    try {
      const keys = Object.keys(window[this.#storage]);
      return keys.filter((key) => key.startsWith(`maze.${start}`)).map((key) => key.slice(5));
    } catch {
      return [];
    }
  }

  /** @param {string} key @param {string | null} value */
  set(key, value) {
    try {
      if (value === null) window[this.#storage].removeItem(`maze.${key}`);
      else window[this.#storage].setItem(`maze.${key}`, value);
    } catch {
      this.#unstored.set(key, value);
    }
  }
}

export const device = new Memory("localStorage");
/** For seats and passwords: two tabs are two racers. */
export const tab = new Memory("sessionStorage");

/** Under this key a tab keeps what it last entered a room with. @param {string} path */
export function seatKey(path) {
  return `seat ${root.pathname}${path.toUpperCase()}`;
}

const LAST_ROOM = `last room ${root.pathname}`;
const EMPTY_ROOM_MS = 15 * 60_000;

/** @param {string | null} path A guest's room that this browser is in, or null once it has left. */
export function rememberRoom(path) {
  device.set(LAST_ROOM, path ? JSON.stringify({ path, atMs: Date.now() }) : null);
}

/** The room of a tab that was closed, while that may still be open. */
export function lastRoom() {
  /** @type {{path: string, atMs: number} | null} */
  const last = JSON.parse(device.get(LAST_ROOM) ?? "null");
  return last && Date.now() - last.atMs < EMPTY_ROOM_MS ? last.path : null;
}
