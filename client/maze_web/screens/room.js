// A room: it turns keys and taps into messages, and picks the view for the phase.

import { isolated } from "../core/formatting.js";
import { Steering } from "../core/steering.js";
import { Board } from "../drawing/board.js";
import { isForGame, isOnControl, steerByKeyboard } from "../input/keyboard.js";
import { steerByButtons, steerBySwipes } from "../input/touch.js";
import { avatar } from "../parts/avatar.js";
import { Chat } from "../parts/chat.js";
import { Controls } from "../parts/controls.js";
import { soundCues } from "../parts/cues.js";
import { button, byId, checkbox, element, enable, fill, setText, show } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";
import { showHelp } from "../parts/help.js";
import { invitation } from "../parts/invitation.js";
import { setHeadline, showView, swapZoom } from "../parts/layout.js";
import { closeDialog, notify, openDialog } from "../parts/notices.js";
import { offerProfile } from "../parts/profile.js";
import { Reactions } from "../parts/reactions.js";
import { Standings } from "../parts/standings.js";
import { HostButtons, stopButton } from "./host.js";
import { drawLobby, waitingLine } from "./lobby.js";
import { drawParty } from "./party.js";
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
  #chat;
  #reactions;
  #hostButtons;
  #controls = new Controls(this.#frames.request, this.#open.signal);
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
    this.#hostButtons = new HostButtons(connection);
    this.#chat = new Chat(connection);
    const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
    this.#board = new Board(canvas, this.#frames.request, signal);
    this.#standings = new Standings(
      () => this.#changed(),
      signal,
      (id) => this.#hostButtons.actionsFor(id),
    );
    this.#reactions = new Reactions(connection);
    this.#steering.stepFor = (way) => this.#board.view?.plan.step(way) ?? way;
    this.#raceView = new RaceView(this.#state, this.#board, this.#standings);
    const steerable = () => connection.online && Boolean(this.#state.me?.canStep);
    const steer = () => this.#steer();
    steerByKeyboard(this.#steering, steerable, steer, signal);
    steerBySwipes(byId("room"), this.#steering, steerable, steer, signal);
    steerByButtons(byId("pad"), byId("pad-run"), this.#steering, steerable, steer, signal);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    this.#bindButtons();
    connection.onChange = (message) => {
      if (message) this.#hear(message);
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
    byId("join-race").onclick = () => this.#connection.rejoin({ role: "racer" });
    byId("claim").onclick = () => this.#connection.rejoin({ claim: true });
    byId("leaderboard").onclick = () =>
      import("./leaderboard.js").then(
        ({ showLeaderboard }) => showLeaderboard(state.lobby.settings.daily ? "Daily" : "Month"),
        () => notify("The server does not answer. Try again soon."),
      );
    byId("profile").onclick = () =>
      offerProfile(this.#connection).catch((error) => notify(error.message));
    byId("board").onclick = (click) =>
      state.me?.canStep || this.#standings.choose(this.#board.racerAt(click));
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
    else if (/^Digit[1-4]$/.test(event.code)) this.#reactions.send(Number(event.code[5]) - 1);
    else if (event.code === "KeyZ") this.#swapZoom();
    else if (event.code === "KeyT" && !byId("chat-form").hidden)
      setTimeout(() => byId("chat-text").focus());
    this.#frames.request();
  }

  #showHelp() {
    const { own, isHost } = this.#state;
    if (!own) return showHelp("watcher", isHost);
    const always = checkbox("Always ready", own.keep === "always", (ready) =>
      this.#connection.send({ type: "ready", ready, keep: "always" }),
    );
    showHelp("racer", isHost, always);
  }

  /** @param {import("../core/messages.js").Incoming} message */
  #hear(message) {
    this.#chat.hear(message);
    if (message.type === "reaction") this.#reactions.show(message);
    const shown = this.#hostButtons.hear(message);
    if (message.type === "error" && !shown) notify(message.message);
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
    this.#chat.clear();
    if (this.#state.id === null) return;
    this.#standings.chosen = null;
    this.#hostButtons.keepEdits();
    closeDialog();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  #steer() {
    clearTimeout(this.#steerTimer);
    this.#frames.request();
    if (!this.#connection.online) return this.#steering.halt();
    const move = this.#steering.advance(performance.now());
    if (move) this.#connection.send(move);
    const { wakeMs } = this.#steering;
    if (wakeMs === null) return;
    this.#steerTimer = setTimeout(() => this.#steer(), Math.ceil(wakeMs - performance.now()));
  }

  /** For the next race, whether or not this one is over. */
  get #isReady() {
    const { own, racing } = this.#state;
    return Boolean(racing ? own?.keep : own?.ready);
  }

  #toggleReady() {
    const { own, me } = this.#state;
    if (!own || me?.canStep) return;
    this.#connection.send({ type: "ready", ready: !this.#isReady, keep: "once" });
  }

  /** @param {string} [ghost] */
  #leave(ghost) {
    closeDialog();
    this.#connection.leave();
    this.close();
    this.#left(ghost);
  }

  #askToLeave() {
    const { me, own, hasAllPowers: isHost, racing } = this.#state;
    const leave = () => this.#leave();
    if (!me?.canStep && !(own && isHost)) return leave();
    const buttons = [
      button(racing ? "Keep racing" : "Stay", closeDialog, "primary wide"),
      button("Give up my seat", leave),
    ];
    if (isHost && racing) buttons.push(stopButton(this.#connection));
    const question = racing ? "Leave the race?" : "Leave the room that you host?";
    openDialog(question, element("div", { className: "row" }, ...buttons));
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

  #invitation() {
    const code = this.#state.welcome?.room ?? "";
    return invitation(
      this.#connection.link,
      code,
      code === "main" ? undefined : this.#connection.hostKey,
    );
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
    const early = racing && !race?.round && state.clockMs(nowMs) < -1000;
    const lingering = early && state.id === null;
    const ended = [racing ? null : race, lingering ? previous : null].find((each) => each?.results);
    const view = ended ? "results" : racing ? "race" : "lobby";
    const between = view !== "race";
    showView(view, title, {
      stage: view !== "lobby",
      welcome: view === "lobby",
      invite: between,
      leaderboard: between,
      podium: ended?.endsMatch,
      awards: ended?.endsMatch,
      twin: state.own?.twin,
    });
    show({ claim: state.firstSeat });
    if (state.firstSeat) setText(byId("claim"), `Take over ${isolated(state.firstSeat.name)}`);
    byId("room").classList.toggle("steering", steering);
    this.#controls.draw(steering);
    if (!steering || !byId("actions").hidden) this.#drawButtons(between, nowMs);
    if (race && !between) return this.#raceView.draw(race, nowMs, this.#steering.bump);
    setText(byId("next"), state.lobby.next ?? "");
    setText(byId("waiting"), waitingLine(state, nowMs));
    if (ended) return drawResults(state, ended, this.#board, this.#standings, nowMs) ? 0 : 250;
    fill(byId("welcome"), this.#connection.link, () => [this.#invitation()]);
    drawLobby(state, this.#standings);
    return state.startsMs === null ? null : 250;
  }

  /** @param {boolean} between @param {number} nowMs */
  #drawButtons(between, nowMs) {
    const { id, own, racing, race, lobby, watchers, startsMs } = this.#state;
    // One who plays alone has a row of buttons more, and a small screen needs the room.
    const alone = lobby.again && !watchers.length && startsMs === null;
    const chat = !racing && !alone && lobby.settings.chat;
    show({ ready: id !== null, "join-race": id === null });
    show({ next: between && !this.#state.lobby.settings.party });
    show({ waiting: between && !alone, "chat-log": chat, "chat-form": chat });
    show({ react: this.#reactions.areOn && (racing || race), profile: own });
    enable({ profile: !racing });
    if (own)
      fill(byId("own-face"), [own.colour, own.character], () => [
        avatar({ ...own, minotaur: false }),
      ]);
    drawParty(this.#connection, this.#standings.chosen, nowMs);
    enable({ "show-replay": !racing && race?.results?.replay });
    byId("ready").setAttribute("aria-pressed", String(this.#isReady));
    this.#hostButtons.draw();
  }
}
