// A room: it opens the screen that is due, and holds what outlasts each of them.

import { screenDue } from "../core/screen_due.js";
import { tool } from "../parts/bar.js";
import { catchBack, keepAwake } from "../parts/browser.js";
import { Chat } from "../parts/chat.js";
import { soundCues } from "../parts/cues.js";
import { closeDialog } from "../parts/dialog.js";
import { within } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";
import { isForGame, isOnControl } from "../parts/keyboard.js";
import { notify, offlineBanner } from "../parts/notices.js";
import { LobbyScreen, PodiumScreen, ResultsScreen } from "./between.js";
import { RaceScreen } from "./race.js";
import { loadReplay, ReplayScreen } from "./replay.js";
import { RoomMenus } from "./room_menus.js";
import { RoomRequests } from "./room_requests.js";

const SCREENS = {
  lobby: LobbyScreen,
  race: RaceScreen,
  results: ResultsScreen,
  podium: PodiumScreen,
};

/**
 * @typedef {object} Screen
 * @property {(race: import("../core/race.js").Race | null, nowMs: number) => number | null} draw
 *   Returns in how many ms it must be drawn again.
 * @property {() => void} [changed] The state has changed, and no frame has been drawn yet.
 */

/** Each of its screens is given it, and reaches the rest of the room through it. */
export class RoomScreen {
  #left;
  #signal;
  #showOffline;
  /** @type {{key: string, screen: Screen, open: AbortController} | null} */
  #shown = null;
  /** @type {AbortController | null} */
  #replay = null;
  #wasRacing = false;
  #awaitsNote = false;

  /**
   * @param {import("../net/connection.js").Connection} connection
   * @param {import("./replay.js").Leave} left @param {AbortSignal} signal
   */
  constructor(connection, left, signal) {
    this.#left = left;
    this.#signal = signal;
    this.#showOffline = offlineBanner(signal);
    this.connection = connection;
    this.state = connection.state;
    this.redraw = new Frames((nowMs) => this.#draw(nowMs), signal).request;
    this.chat = new Chat(connection, signal);
    this.requests = new RoomRequests(connection, () => this.#leave());
    this.menus = new RoomMenus(connection, this.requests);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    catchBack(() => this.#goBack(), signal);
    keepAwake(signal);
    connection.onChange = (message) => {
      if (message) this.#hear(message);
      this.#changed();
    };
    this.#changed();
  }

  get title() {
    const code = this.state.welcome?.room;
    return code === "main" ? "Maze Race" : `Room ${code}`;
  }

  /** Be ready at once, or as soon as the server has said whether the race counts.
   * @param {boolean} awaitsNote */
  skipLobby(awaitsNote) {
    const { note } = this.state.lobby;
    this.#awaitsNote = awaitsNote && !note;
    if (this.#awaitsNote) return;
    if (note) notify(note); // there is no time to read it in the lobby
    this.connection.send({ type: "ready", ready: true });
  }

  leaveTool() {
    return tool("Leave", this.requests.askToLeave);
  }

  showReplay = async () => {
    const id = this.state.race?.results?.replay ?? "";
    try {
      const replay = await loadReplay(id);
      if (this.state.racing || this.#replay || this.#signal.aborted) return;
      this.#closeScreen();
      this.#replay = within(this.#signal);
      /** @param {string} [ghost] */
      const leave = (ghost) => (ghost ? this.#leave(ghost) : this.#leaveReplay());
      new ReplayScreen(id, replay, this.state.id, leave, this.#replay.signal);
    } catch (error) {
      notify(/** @type {Error} */ (error).message);
    }
  };

  #leaveReplay() {
    this.#replay?.abort();
    this.#replay = null;
    this.redraw();
  }

  /** @param {string} [ghost] */
  #leave(ghost) {
    closeDialog();
    this.connection.leave();
    this.#left(ghost);
  }

  #goBack() {
    if (closeDialog()) return;
    if (this.#replay) this.#leaveReplay();
    else this.requests.askToLeave();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#replay || !isForGame(event) || event.repeat) return;
    const reaction = ["Digit1", "Digit2", "Digit3", "Digit4"].indexOf(event.code);
    const canChat = this.chat.isOn && !this.state.racing;
    if (event.key === "Enter" && !isOnControl(event)) this.requests.toggleReady();
    else if (event.key === "?") this.menus.openHelp();
    else if (reaction >= 0) this.chat.react(reaction);
    else if (event.code === "KeyT" && canChat) this.chat.open(true);
    else return;
    event.preventDefault(); // or else the key would also act in a dialog that it has opened
  }

  /** @param {import("../core/messages.js").Incoming} message */
  #hear(message) {
    this.chat.hear(message);
    if (message.type === "lobby" && this.#awaitsNote) this.skipLobby(true);
    const isShown = this.menus.hear(message);
    if (message.type === "error" && !isShown) notify(message.message);
  }

  /** A screen opens at once, so that it misses no key that is pressed before the next frame. */
  #changed() {
    const { phase, racing } = this.state;
    this.#showOffline(!this.connection.online);
    if (phase && racing !== this.#wasRacing) {
      this.#wasRacing = racing;
      if (racing) this.#raceBegins();
    }
    this.#openDue(performance.now());
    this.#shown?.screen.changed?.();
    this.redraw();
  }

  #raceBegins() {
    this.#awaitsNote = false;
    this.#leaveReplay();
    this.chat.clearBubbles();
    if (this.state.id === null) return;
    this.menus.keepEdits();
    closeDialog();
  }

  /** In the middle of a resume nothing is due, and the last picture stays. @param {number} nowMs */
  #openDue(nowMs) {
    if (this.#replay || !this.state.phase) return null;
    const due = screenDue(this.state, nowMs);
    const key = `${due.screen} ${due.race?.number}`;
    if (key !== this.#shown?.key) {
      this.#closeScreen();
      const open = within(this.#signal);
      this.#shown = { key, open, screen: new SCREENS[due.screen](this, open.signal) };
    }
    return due;
  }

  #closeScreen() {
    this.#shown?.open.abort();
    this.#shown = null;
  }

  /** @param {number} nowMs */
  #draw(nowMs) {
    const due = this.#openDue(nowMs);
    if (!due || !this.#shown) return null;
    soundCues(this.state, nowMs);
    return this.#shown.screen.draw(due.race, nowMs);
  }
}
