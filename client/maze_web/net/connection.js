// The connection to a room: it feeds a State, and resumes by itself when it drops.

import { OutOfStep, State } from "../core/state.js";
import { keepName, playerSecret } from "./identity.js";
import { device, lastRoom, rememberRoom, seatKey, tab } from "./storage.js";
import { roomPath, urlOf } from "./urls.js";

/**
 * @import { Failure, Hello, Incoming, Outgoing, Profile } from "../core/messages.js"
 * @typedef {Omit<Hello, "type" | "protocol">} Wish What this tab asks for. It has a `run` once it
 *   has been let in, and from then on keeps the `secret` that goes with its name.
 */

const PING_MS = 2000;
const SILENCE_MS = 8000;
const WELCOME_MS = 12000;
const RETRY_MS = [250, 500, 1000, 2000];
const GIVE_UP_MS = 15 * 60_000; // as long as a room waits for its server to start again
const FIRST_TRIES = 3; // for a tab that has not been in the room yet
const KEEP_SEAT = 4000; // a close with 1000 would give it up
const HARMLESS = ["unknown_type", "not_allowed"];

/** Why a WebSocket did not open, which a browser does not tell its page. */
async function whyUnreachable() {
  const headers = { "Maze-Origin": location.origin };
  const response = await fetch(urlOf("api/check"), { headers }).catch(() => null);
  if (response?.headers.get("Content-Type")?.startsWith("text/plain")) return response.text();
  return "The server does not answer. It may have stopped, or your connection may be down.";
}

export class Connection {
  state = new State();
  online = false;
  /** @type {(message?: Incoming) => void} */
  onChange = () => {};
  /** @type {(sentence: string) => void} */
  onNotice = () => {};
  /** @type {(failure: Failure) => void} It will not try again. */
  onEnd = () => {};
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Wish} */
  #wish;
  /** @type {Wish | null} To go back to, if a `rejoin` is refused. */
  #wishBefore = null;
  /** @type {Hello["if_seated"]} A tab takes its player's seat over only when someone asks it to. */
  #ifSeated = "take_over";
  #news = ""; // to show once it is in the room again
  /** @type {Profile | null} The latest that was chosen. */
  #profile = null;
  #profileWaits = false; // for the race to end, or for the link to come back
  #tabKey;
  #failures = 0;
  #failingSinceMs = 0;
  #deadline = 0;
  #timer = 0;
  #listening = new AbortController();

  /**
   * @param {string} path "", "room/CODE" or "new" @param {Wish} wish
   * @param {(path: string) => string} tabKey Where this tab keeps its wish, for after a reload.
   */
  constructor(path, wish, tabKey = seatKey) {
    this.path = path;
    this.#tabKey = tabKey;
    this.#wish = { secret: playerSecret(), ...wish };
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

  /** Connect again with these changes, or as before if that is refused. @param {Partial<Wish>} changes */
  rejoin(changes) {
    if (!this.online) return;
    this.#wishBefore = this.#wish;
    this.#wish = { ...this.#wish, ...changes };
    this.#ifSeated = "take_over";
    this.#open();
  }

  /** It is kept for the next `hello` too, which would otherwise undo it.
   * @param {{name?: string, colour: number, character: number}} profile */
  changeProfile({ name, ...looks }) {
    this.#wish = { ...this.#wish, ...looks, name: name ?? this.#wish.name };
    tab.set(this.#tabKey(this.path), JSON.stringify(this.#wish));
    this.#rememberPlayer();
    const waitingName = this.#profileWaits ? this.#profile?.name : undefined;
    this.#profile = { type: "profile", name: name ?? waitingName, ...looks };
    this.#profileWaits = true;
    this.#sendProfile();
  }

  /** The server takes a profile only between races. */
  #sendProfile() {
    if (!this.#profile || !this.#profileWaits) return;
    if (!this.online || this.state.phase !== "lobby") return;
    this.#profileWaits = false;
    this.#write(this.#profile);
  }

  /** What it takes to come in again as the same person, with no claim on a seat. @returns {Wish} */
  get wish() {
    const { role, name, secret, host_key } = this.#wish;
    return { role, name, secret, host_key };
  }

  /** The room's link, as others can reach it. */
  get link() {
    return this.state.welcome?.link ?? urlOf(this.path);
  }

  /** Give up the seat. */
  leave() {
    const { own } = this.state;
    if (own?.player) keepName(this.#wish.secret, "server's name", own.name);
    tab.set(this.#tabKey(this.path), null);
    if (lastRoom() === this.path) rememberRoom(null);
    this.#listening.abort();
    this.#hangUp(1000);
  }

  /** Stop, and leave any seat to be resumed. */
  abandon() {
    this.#listening.abort();
    this.#hangUp(KEEP_SEAT);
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
        ...JSON.parse(device.get("looks") ?? "{}"),
        ...this.#wish,
        password,
        if_seated: this.#ifSeated,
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
    if (this.online && this.state.own) rememberRoom(this.path);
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
    if (message.type === "error" && !HARMLESS.includes(message.code)) return this.#refused(message);
    if (message.type === "error" && message.request === "profile" && this.state.phase !== "lobby") {
      this.#profileWaits = true; // the race began while it was on its way
      return;
    }
    if (message.type === "notice") this.onNotice(message.text);
    if (message.type === "welcome") this.#remember(message);
    try {
      for (const answer of this.state.receive(message, performance.now())) this.#write(answer);
    } catch (error) {
      if (!(error instanceof OutOfStep)) throw error;
      return this.#dropped(); // a resume starts again from what the server knows
    }
    if (message.type === "phase" && !this.online) {
      this.online = true;
      this.#failures = 0;
      this.#ping();
      this.#rememberPlayer();
      if (this.#news) this.onNotice(this.#news);
      this.#news = "";
    }
    if (!this.online) return;
    this.#expect(0);
    if (message.type === "phase") this.#sendProfile();
    this.onChange(message);
  }

  /** For the next visit. A watcher, or a second person on this device, is not its player. */
  #rememberPlayer() {
    const { secret, name, colour, character } = this.#wish;
    const player = this.state.own?.player;
    if (!player || secret !== playerSecret()) return;
    device.set("player", player);
    if (name) keepName(secret, "name", name);
    if (colour !== undefined) device.set("looks", JSON.stringify({ colour, character }));
  }

  /** Keep what it takes to come back to the same seat.
   * @param {import("../core/messages.js").Welcome} welcome */
  #remember({ id, room, token, run, host_key = this.#wish.host_key }) {
    const { role, name, colour, character, secret, claim } = this.#wish;
    const hadAnotherSeat = this.state.id !== null && this.state.id !== id;
    if (hadAnotherSeat && run === this.#wish.run && !claim) {
      this.#news = "Your seat was not kept, so this is a new one.";
    }
    this.path = roomPath(room);
    this.#wish = { role, name, colour, character, secret, host_key, token, run };
    this.#wishBefore = null;
    this.#ifSeated = "refuse";
    tab.set(this.#tabKey(this.path), JSON.stringify(this.#wish));
  }

  /** @param {Failure} failure */
  #refused(failure) {
    const wasIn = Boolean(this.#wish.run);
    if (failure.code === "bad_token" && this.#wish.token) {
      this.#wish = { ...this.#wish, token: undefined }; // the secret may still find the seat
      this.#open();
    } else if (wasIn && (failure.code === "shutting_down" || failure.retry)) {
      this.#dropped();
    } else if (this.#wishBefore) {
      this.#wish = this.#wishBefore;
      this.#wishBefore = null;
      this.#news = failure.message;
      this.#open();
    } else if (wasIn && failure.code === "bad_host_key") {
      this.#wish = { ...this.#wish, host_key: undefined };
      this.#news = "The server has restarted with a new host key, so you are back without one.";
      this.#open();
    } else {
      this.leave();
      this.onEnd(failure);
    }
  }

  #dropped() {
    this.#hangUp(KEEP_SEAT);
    if (!this.#failures) this.#failingSinceMs = Date.now();
    const hasTriedEnough = this.#wish.run
      ? Date.now() - this.#failingSinceMs > GIVE_UP_MS
      : this.#failures >= FIRST_TRIES - 1;
    if (hasTriedEnough) {
      this.#listening.abort();
      whyUnreachable().then((message) =>
        this.onEnd({ type: "error", code: "unreachable", message }),
      );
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
