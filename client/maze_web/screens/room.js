// A room: it turns keys and taps into messages, and picks the view for the phase.

import { nextRace, waitingFor } from "../core/lobby_text.js";
import { Session } from "../core/session.js";
import { Steering } from "../core/steering.js";
import { Board } from "../drawing/board.js";
import { isForGame, isOnControl, steerByKeyboard } from "../input/keyboard.js";
import { steerByButtons, steerBySwipes } from "../input/touch.js";
import { tab } from "../net/storage.js";
import { urlOf } from "../net/urls.js";
import { addLine, openChat } from "../parts/chat.js";
import { button, byId, checkbox, element, fill, setText, show } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";
import { showHelp } from "../parts/help.js";
import { invitation } from "../parts/invitation.js";
import { setHeadline, showView, swapZoom } from "../parts/layout.js";
import { closeDialog, notify, openDialog } from "../parts/notices.js";
import { soundCues } from "../parts/sound.js";
import { Standings } from "../parts/standings.js";
import { showBoard } from "./boards.js";
import { bindHostButtons, showHostButtons, stopButton } from "./host.js";
import { drawLobby } from "./lobby.js";
import { RaceView } from "./race.js";
import { loadReplay, ReplayScreen } from "./replay.js";
import { drawResults } from "./results.js";

export class RoomScreen {
  #connection;
  #state;
  #left;
  #open = new AbortController();
  #frames = new Frames((nowMs) => this.#draw(nowMs), this.#open.signal);
  #steering;
  #steerTimer = 0;
  #board;
  #standings;
  #raceView;
  #session;
  #wasRacing = false;
  /** @type {ReplayScreen | null} */
  #replay = null;

  /** @param {import("../net/connection.js").Connection} connection @param {import("./replay.js").Leave} left */
  constructor(connection, left) {
    const { signal } = this.#open;
    this.#connection = connection;
    this.#state = connection.state;
    this.#left = left;
    this.#steering = new Steering(this.#state);
    this.#session = new Session(this.#state, (message) => connection.send(message));
    this.#session.setAlwaysReady(tab.get("always-ready") === this.#state.welcome?.token);
    bindHostButtons(connection, this.#session);
    openChat((text) => connection.send({ type: "say", text }));
    const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
    this.#board = new Board(canvas, this.#frames.request, signal);
    this.#standings = new Standings(
      () => this.#changed(),
      (id) => connection.send({ type: "kick", id }),
    );
    this.#raceView = new RaceView(this.#state, this.#board, this.#standings);
    const steerable = () => connection.online && Boolean(this.#state.me?.canStep);
    const steer = () => this.#steer();
    steerByKeyboard(this.#steering, steerable, steer, signal);
    steerBySwipes(byId("room"), this.#steering, steerable, steer, signal);
    steerByButtons(byId("pad"), byId("pad-run"), this.#steering, steer, signal);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("pagehide", () => this.#keepAlwaysReady(), { signal });
    this.#bindButtons();
    connection.onChange = (message) => {
      if (message?.type === "said") addLine(message, this.#state.id);
      this.#changed();
    };
    this.#changed();
  }

  close() {
    this.#open.abort();
    this.#replay?.close();
    clearTimeout(this.#steerTimer);
  }

  #bindButtons() {
    const state = this.#state;
    byId("ready").onclick = () => this.#toggleReady();
    byId("show-replay").onclick = () => this.#showReplay();
    byId("boards").onclick = () => showBoard(state.lobby.settings.daily ? "Daily" : "People");
    byId("invite").onclick = () => openDialog("Invite", this.#invitation());
    byId("help").onclick = () => this.#showHelp();
    byId("leave").onclick = () => this.#askToLeave();
    byId("zoom").onclick = () => this.#swapZoom();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (this.#replay || !isForGame(event) || event.repeat) return;
    if (event.key === "Enter" && !isOnControl(event)) this.#toggleReady();
    else if (event.key === "Escape") this.#standings.chosen = null;
    else if (event.key === "?") byId("help").click();
    else if (event.code === "KeyZ") this.#swapZoom();
    else if (event.code === "KeyT" && !byId("chat").hidden)
      setTimeout(() => byId("chat-text").focus());
    this.#frames.request();
  }

  #showHelp() {
    const { id, isHost } = this.#state;
    if (id === null) return showHelp("watcher", isHost);
    const always = checkbox("Always ready", this.#session.alwaysReady, (on) => {
      this.#session.setAlwaysReady(on);
      this.#steer();
    });
    showHelp("racer", isHost, always);
  }

  /** For this seat alone, through a reload. */
  #keepAlwaysReady() {
    tab.set("always-ready", (this.#session.alwaysReady && this.#state.welcome?.token) || null);
  }

  #swapZoom() {
    swapZoom(this.#board);
    this.#frames.request();
  }

  #changed() {
    const state = this.#state;
    if (state.phase && state.racing !== this.#wasRacing) {
      this.#wasRacing = state.racing;
      if (state.racing) this.#raceBegins();
    }
    this.#steer();
  }

  #raceBegins() {
    this.#leaveReplay();
    byId("chat-log").replaceChildren();
    if (this.#state.id === null) return;
    closeDialog();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  #steer() {
    clearTimeout(this.#steerTimer);
    this.#frames.request();
    if (!this.#connection.online) return;
    const move = this.#steering.advance(performance.now());
    if (move) this.#connection.send(move);
    this.#session.advance(performance.now());
    const wakeMs = this.#steering.wakeMs ?? this.#session.wakeMs;
    if (wakeMs === null) return;
    this.#steerTimer = setTimeout(() => this.#steer(), Math.ceil(wakeMs - performance.now()));
  }

  #toggleReady() {
    if (this.#connection.online) this.#session.toggleReady();
    this.#frames.request();
  }

  /** @param {string} [ghost] */
  #leave(ghost) {
    closeDialog();
    this.#connection.leave();
    this.close();
    this.#left(ghost);
  }

  #askToLeave() {
    const leave = () => this.#leave();
    if (!this.#state.me?.canStep) return leave();
    const buttons = [
      button("Keep racing", closeDialog, "primary wide"),
      button("Give up my seat", leave),
    ];
    if (this.#state.isHost) buttons.push(stopButton(this.#connection));
    openDialog("Leave the race?", element("div", { className: "row" }, ...buttons));
  }

  async #showReplay() {
    const id = this.#state.race?.results?.replay ?? "";
    try {
      const replay = await loadReplay(id);
      if (this.#state.racing || this.#replay || this.#open.signal.aborted) return;
      this.#replay = new ReplayScreen(id, replay, this.#state.id, (ghost) =>
        ghost ? this.#leave(ghost) : this.#leaveReplay(),
      );
    } catch (error) {
      notify(/** @type {Error} */ (error).message);
    }
  }

  #leaveReplay() {
    this.#replay?.close();
    this.#replay = null;
    this.#bindButtons();
    this.#frames.request();
  }

  get #link() {
    return this.#state.welcome?.link ?? urlOf(this.#connection.path);
  }

  #invitation() {
    const code = this.#state.welcome?.room ?? "";
    return invitation(this.#link, code, code === "main" ? undefined : this.#connection.hostKey);
  }

  /** @param {number} nowMs */
  #draw(nowMs) {
    const state = this.#state;
    if (this.#replay) return null;
    // In the middle of a resume there is nothing to draw, and the last picture stays.
    soundCues(state, nowMs);
    const waitMs = state.phase ? this.#drawPhase(nowMs) : null;
    if (!this.#connection.online) setHeadline("Connection lost. Reconnecting…", "hurry");
    return waitMs;
  }

  /** @param {number} nowMs */
  #drawPhase(nowMs) {
    const state = this.#state;
    const { race, previous, me, racing } = state;
    const code = state.welcome?.room;
    const title = code === "main" ? "Maze Race" : `Room ${code}`;
    const steering = Boolean(me && !me.racer.finished);
    // Bots are ready at once, and their audience would never see a result.
    const lingering = racing && state.id === null && state.clockMs(nowMs) < -1000;
    const ended = [racing ? null : race, lingering ? previous : null].find((each) => each?.results);
    const view = ended ? "results" : racing ? "race" : "lobby";
    const between = view !== "race";
    const parts = {
      stage: view !== "lobby",
      welcome: view === "lobby",
      invite: between,
    };
    const chat = !racing && state.lobby.settings.chat;
    showView(view, title, {
      ...parts,
      boards: between,
      chat,
      podium: ended?.endsMatch,
      pad: steering,
      actions: !steering,
    });
    showHostButtons(state, this.#session);
    show({
      ready: state.id !== null,
      next: between,
      "show-replay": !racing && race?.results?.replay,
      waiting: between,
    });
    byId("ready").setAttribute("aria-pressed", String(this.#session.isReady));
    if (race && !between) return this.#raceView.draw(race, nowMs);
    setText(byId("next"), nextRace(state.lobby));
    setText(byId("waiting"), waitingFor(state, nowMs, this.#session.isReady));
    if (ended) return drawResults(state, ended, this.#board, this.#standings, nowMs) ? 0 : 250;
    fill(byId("welcome"), this.#link, () => [this.#invitation()]);
    drawLobby(state, this.#standings);
    return state.startsMs === null ? null : 250;
  }
}
