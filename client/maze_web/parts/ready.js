// The foot of a screen between races: what is next, and the one thing to do about it.

import { secondsLeft } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { box, button, element, fill, setShown, setText } from "./dom.js";
import { NextRace } from "./next_race.js";

/** @typedef {import("../screens/room.js").RoomScreen} Room */

/** Ready, or for a watcher, the way to a seat. */
export class ReadyButton {
  #room;

  /** @param {Room} room */
  constructor(room) {
    this.#room = room;
    this.element = button("", room.requests.readyOrJoin, "primary wide");
  }

  draw() {
    const isSeated = this.#room.state.id !== null;
    const pressed = isSeated ? String(this.#room.requests.isReady) : null;
    setText(this.element, isSeated ? "Ready" : "Join the race");
    if (this.element.ariaPressed !== pressed) this.element.ariaPressed = pressed;
  }
}

/** Ready keeps its place at the bottom, whatever comes and goes above it. */
export class ReadyPanel {
  #room;
  #next;
  #ready;
  #me;
  #start;
  #wait;
  #again;
  #usual;
  #secondSeat = element("p", { className: "ready-panel-seat" });
  #pickClock = element("h2");
  #choices = box("ready-panel-choices");
  #pick = box("ready-panel-pick", this.#pickClock, this.#choices);

  /** @param {Room} room @param {boolean} [isBrief] Whether to leave the next race's card out. */
  constructor(room, isBrief = false) {
    const { connection, requests } = room;
    /** @param {string} label @param {"same" | "new" | "bigger"} maze */
    const again = (label, maze) => button(label, () => connection.send({ type: "again", maze }));
    this.#room = room;
    this.#wait = button("Wait!", () => connection.send({ type: "wait" }), "small");
    this.#next = new NextRace(isBrief, this.#wait);
    this.#ready = new ReadyButton(room);
    this.#me = button("", room.menus.openProfile, "ready-panel-me");
    this.#start = button("Start now", requests.start, "ready-panel-start");
    this.#again = box(
      "ready-panel-again",
      again("Retry with ghost", "same"),
      again("New maze", "new"),
      again("Bigger", "bigger"),
    );
    const buttons = box("ready-panel-buttons", this.#me, this.#ready.element, this.#start);
    this.#usual = box("ready-panel-usual", this.#next.element, this.#again, buttons);
    this.element = box("ready-panel", this.#secondSeat, this.#pick, this.#usual);
  }

  /** @param {number} nowMs */
  draw(nowMs) {
    const { state } = this.#room;
    const { lobby, own, racing } = state;
    const isPicking = Boolean(own && lobby.chooser === own.id && !racing);
    setShown(this.#pick, isPicking);
    setShown(this.#usual, !isPicking);
    setShown(this.#me, own);
    setShown(this.#wait, lobby.can_wait);
    setShown(this.#again, lobby.again);
    setShown(this.#start, state.isHost);
    this.#next.draw(state, nowMs);
    this.#ready.draw();
    this.#drawSecondSeat();
    fill(this.#me, [own?.colour, own?.character], () => [
      avatar({ ...own, minotaur: false }),
      "Me",
    ]);
    if (isPicking) this.#drawPick(nowMs);
  }

  #drawSecondSeat() {
    const { own, firstSeat } = this.#room.state;
    fill(this.#secondSeat, [own?.twin, firstSeat?.name], () => {
      if (!own?.twin) return [];
      const { askToTakeOver } = this.#room.requests;
      const offer = firstSeat ? button(`Take over ${firstSeat.name}`, askToTakeOver, "small") : "";
      return ["Second seat: unrated. ", offer];
    });
  }

  /** @param {number} nowMs */
  #drawPick(nowMs) {
    const { state, connection } = this.#room;
    const { choices = [] } = state.lobby;
    const seconds = secondsLeft((state.startsMs ?? nowMs) - nowMs);
    setText(this.#pickClock, `Pick the finale in ${seconds}\u00a0s`);
    fill(this.#choices, choices, () =>
      choices.map(({ name, text }, n) => {
        const choice = button(name, () => connection.send({ type: "choose", n }), "primary");
        choice.ariaLabel = name;
        choice.append(element("small", {}, text));
        return choice;
      }),
    );
  }
}
