// A race on a phone or a computer: it turns keys and taps into steps.

import { isolated } from "../core/formatting.js";
import { ranking } from "../core/ranking.js";
import { Steering } from "../core/steering.js";
import { bar, tool } from "../parts/bar.js";
import { box, element, mount, setShown, setText } from "../parts/dom.js";
import { isForGame, steerByKeyboard } from "../parts/keyboard.js";
import { steeringPad } from "../parts/pad.js";
import { RaceView } from "../parts/race_view.js";
import { ReadyButton } from "../parts/ready.js";
import { Standings } from "../parts/standings.js";
import { steerBySwipes } from "../parts/touch.js";

/** @typedef {import("../core/race.js").Race} Race */

/** A runner has the pad. A finisher or a watcher has the lantern, reactions and Ready instead. */
export class RaceScreen {
  #room;
  #element;
  #view;
  #standings;
  #steering;
  #steerTimer = 0;
  #zoom;
  #pad;
  #ready;
  #reactions;
  #lantern = element("button", { type: "button", className: "race-lantern primary" });
  #afterwards;

  /** @param {import("./room.js").RoomScreen} room @param {AbortSignal} signal */
  constructor(room, signal) {
    const { state, connection, menus } = room;
    this.#room = room;
    this.#standings = new Standings(room.redraw, signal, room.requests.actionsFor);
    this.#view = new RaceView(state, this.#standings, room.redraw, signal);
    const { stage, facts, headline, trays } = this.#view;
    this.#steering = new Steering(state);
    this.#steering.stepFor = (way) => stage.board.view?.plan.step(way) ?? way;
    const canSteer = () => connection.online && Boolean(state.me?.canStep);
    this.#zoom = tool("Zoom", stage.swapZoom);
    this.#pad = steeringPad(this.#steering, canSteer, this.changed, signal);
    this.#ready = new ReadyButton(room);
    this.#reactions = room.chat.reactionButtons();
    const ready = box("row", this.#ready.element);
    this.#afterwards = box("race-afterwards", this.#lantern, this.#reactions, ready);
    const tools = [this.#zoom, tool("Help", menus.openHelp, "spare"), tool("More", menus.openMore)];
    this.#element = element(
      "main",
      { className: "race screen" },
      bar(room.leaveTool(), room.title, tools, facts.element),
      headline.element,
      stage.element,
      box("race-lists", trays.element, this.#standings.element),
      box("race-controls", this.#pad, this.#afterwards),
    );
    mount(this.#element, signal);
    steerByKeyboard(this.#steering, canSteer, this.changed, signal);
    steerBySwipes(this.#element, this.#steering, canSteer, this.changed, signal);
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (event.code === "KeyZ" && !event.repeat && isForGame(event)) stage.swapZoom();
    };
    addEventListener("keydown", press, { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#steerTimer));
  }

  /** Take the steps that are due. */
  changed = () => {
    const { connection, redraw } = this.#room;
    clearTimeout(this.#steerTimer);
    redraw();
    if (!connection.online) return this.#steering.halt();
    const move = this.#steering.advance(performance.now());
    if (move) connection.send(move);
    const { wakeMs } = this.#steering;
    if (wakeMs === null) return;
    this.#steerTimer = setTimeout(this.changed, Math.ceil(wakeMs - performance.now()));
  };

  /** @param {Race | null} race @param {number} nowMs */
  draw(race, nowMs) {
    if (!race) return null;
    const isRunning = Boolean(race.me && !race.me.racer.finished);
    this.#element.classList.toggle("is-running", isRunning);
    setShown(this.#pad, isRunning);
    setShown(this.#afterwards, !isRunning);
    if (!isRunning) {
      setShown(this.#reactions, this.#room.chat.isOn);
      this.#ready.draw();
      this.#drawLantern(race);
    }
    const waitMs = this.#view.draw(race, nowMs, this.#steering.bump);
    setShown(this.#zoom, this.#view.stage.board.view?.zoomable);
    return waitMs;
  }

  /** It is for whoever is followed, or else for the last person on the way. @param {Race} race */
  #drawLantern(race) {
    const { state, connection } = this.#room;
    const players = state.own?.lantern ? ranking(state, race).map(({ player }) => player) : [];
    const onTheWay = players.filter((player) => !player.place && !player.bot);
    const target = onTheWay.find(({ id }) => id === this.#standings.chosen) ?? onTheWay.at(-1);
    setShown(this.#lantern, target);
    this.#ready.element.classList.toggle("primary", !target);
    if (!target) return;
    setText(this.#lantern, `Light the way for ${isolated(target.name)}`);
    this.#lantern.onclick = () => connection.send({ type: "lantern", id: target.id });
  }
}
