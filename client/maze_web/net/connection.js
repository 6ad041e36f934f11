// The connection to a room: it feeds a State, and resumes by itself when it drops.

import { OutOfStep, State } from "../core/state.js";
import { playerSecret } from "./identity.js";
import { device, tab } from "./storage.js";
import { roomPath, root, urlOf } from "./urls.js";

/** @import { Failure, Hello, Incoming, Outgoing } from "../core/messages.js" */

const PING_MS = 2000;
const SILENCE_MS = 8000;
const WELCOME_MS = 12000;
const RETRY_MS = [250, 500, 1000, 2000, 3000];
const MAX_FAILURES = 30; // more than a minute of trying, which is as long as a seat is held
const KEEP_SEAT = 4000; // a close with 1000 or 1001 would give it up
const HARMLESS = ["unknown_type", "not_allowed"];

/** @param {string} path */
const seatKey = (path) => `seat ${root.pathname}${path.toUpperCase()}`;

/** The hello with which this tab was last in a room. @param {string} path @returns {Hello | null} */
export function savedSeat(path) {
  return JSON.parse(tab.get(seatKey(path)) ?? "null");
}

export class Connection {
  state = new State();
  online = false;
  welcomed = false;
  /** @type {(message?: Incoming) => void} */
  onChange = () => {};
  /** @type {(sentence: string) => void} */
  onNotice = () => {};
  /** @type {(failure: Failure) => void} It will not try again. */
  onEnd = () => {};
  /** @type {WebSocket | null} */
  #socket = null;
  #hello;
  #failures = 0;
  #deadline = 0;
  #timer = 0;
  #listening = new AbortController();

  /** @param {string} path "", "room/CODE" or "new" @param {Hello} hello */
  constructor(path, hello) {
    this.path = path;
    this.#hello = hello;
    const options = { signal: this.#listening.signal };
    addEventListener("pagehide", () => this.#hangUp(KEEP_SEAT), options);
    addEventListener("offline", () => this.#check(), options);
    addEventListener("online", () => this.#check(), options);
    addEventListener("pageshow", (event) => event.persisted && this.#check(), options);
    document.addEventListener("visibilitychange", () => document.hidden || this.#check(), options);
    this.#open();
  }

  /** A message sent while offline is lost. The state sends its steps again by itself.
   * @param {Outgoing} message */
  send(message) {
    if (this.online) this.#write(message);
  }

  /** Give up the seat. */
  leave() {
    tab.set(seatKey(this.path), null);
    this.#listening.abort();
    this.#hangUp(1000);
  }

  #open() {
    this.#hangUp(KEEP_SEAT);
    const socket = new WebSocket(urlOf(this.path).replace(/^http/, "ws"), "maze.json");
    this.#socket = socket;
    this.#expect(WELCOME_MS);
    socket.onopen = () => {
      const password = tab.get("password") ?? undefined;
      this.#write({
        type: "hello",
        protocol: 1,
        can: ["gems", "host"],
        ...this.#hello,
        password,
        secret: playerSecret(),
      });
      this.#ping();
    };
    socket.onmessage = (event) => this.#take(JSON.parse(event.data));
    socket.onclose = () => this.#dropped();
  }

  /** @param {Outgoing} message */
  #write(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #ping() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ping(), PING_MS);
    this.#write({ type: "ping", t: performance.now() });
    if (!this.#deadline) this.#expect(SILENCE_MS);
  }

  /** Take the connection for dead unless something comes within this time. @param {number} ms */
  #expect(ms) {
    clearTimeout(this.#deadline);
    this.#deadline = ms && setTimeout(() => this.#dropped(), ms);
  }

  /** The phone has woken or changed network, and the socket may be dead without saying so. */
  #check() {
    this.#failures = 0;
    if (!this.#socket) {
      this.#open();
    } else if (this.online) {
      this.#ping();
      this.#expect(PING_MS);
    }
  }

  /** @param {Incoming} message */
  #take(message) {
    if (message.type === "error") return this.#refused(message);
    try {
      for (const answer of this.state.receive(message, performance.now())) this.#write(answer);
    } catch (error) {
      if (!(error instanceof OutOfStep)) throw error;
      return this.#dropped(); // a resume starts again from what the server knows
    }
    if (message.type === "welcome") {
      this.path = roomPath(message.room);
      const host_key = message.host_key ?? this.#hello.host_key;
      this.#hello = { ...this.#hello, settings: undefined, token: message.token, host_key };
      tab.set(seatKey(this.path), JSON.stringify(this.#hello));
    } else if (message.type === "phase" && !this.online) {
      this.online = this.welcomed = true;
      this.#failures = 0;
      this.#ping();
      if (this.state.own?.player) device.set("player", this.state.own.player);
    }
    if (!this.online) return;
    this.#expect(0);
    this.onChange(message);
  }

  get hostKey() {
    return this.#hello.host_key;
  }

  /** @param {Failure} failure */
  #refused(failure) {
    if (HARMLESS.includes(failure.code)) {
      this.onNotice(failure.message);
    } else if (failure.code === "bad_token" && this.#hello.token) {
      this.#hello.token = undefined;
      this.onNotice("Your seat was not held, so this is a new one.");
      this.#open();
    } else {
      this.leave();
      this.onEnd(failure);
    }
  }

  #dropped() {
    this.#hangUp(KEEP_SEAT);
    if (this.#failures >= (this.welcomed ? MAX_FAILURES : 0)) {
      this.#listening.abort();
      this.onEnd({ type: "error", code: "unreachable", message: "The server does not answer." });
      return;
    }
    const waitMs = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#timer = setTimeout(() => this.#open(), waitMs);
    this.onChange();
  }

  /** @param {number} code */
  #hangUp(code) {
    const socket = this.#socket;
    this.#socket = null;
    this.online = false;
    this.#expect(0);
    clearTimeout(this.#timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close(code);
  }
}
