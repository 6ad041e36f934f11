// What the next race is, and what it waits for.

import { secondsLeft } from "../core/formatting.js";
import { box, element, fill, setText } from "./dom.js";

/** @typedef {import("../core/state.js").State} State */

/** A round's card if the server wants it shown, and otherwise one line. */
export class NextRace {
  #card = box("next-race-card");
  #note = element("p", { className: "next-race-note" });
  #waiting = element("p");
  #isBrief;

  /** @param {boolean} isBrief Whether to leave the card out. @param {Node[]} beside The clock. */
  constructor(isBrief, ...beside) {
    this.#isBrief = isBrief;
    const waiting = box("next-race-waiting", this.#waiting, ...beside);
    this.element = box("next-race", this.#card, this.#note, waiting);
  }

  /** @param {State} state @param {number} nowMs */
  draw(state, nowMs) {
    const { next = "", round, show_round, choices, note = "" } = state.lobby;
    const card = show_round && !choices ? round : undefined;
    fill(this.#card, [next, card], () => {
      if (this.#isBrief) return [];
      const line = element("p", { className: "next-race-line" }, next);
      if (!card) return [line];
      return [
        line,
        element("h2", {}, card.name),
        element("p", { className: "next-race-text" }, card.text),
      ];
    });
    setText(this.#note, note);
    setText(this.#waiting, waitingLine(state, nowMs));
  }
}

/** @param {State} state @param {number} nowMs */
function waitingLine(state, nowMs) {
  if (state.racing) return `The next race starts in ${secondsLeft(-state.clockMs(nowMs))}\u00a0s.`;
  const { waiting = "", chooser } = state.lobby;
  if (state.startsMs === null) return waiting;
  const time = `${secondsLeft(state.startsMs - nowMs)}\u00a0s`;
  return `${waiting} ${chooser ? `${time} left.` : `The race starts in ${time}.`}`.trim();
}
