// The two lines above a race: its figures, and its headline.

import { box, element, setText } from "./dom.js";

/** @typedef {"" | "count" | "win" | "hurry" | "hint"} Tone */

const MOST_FACTS = 3;
const LONG_LETTERS = 28;

/** The clock, the place and the like. */
export class Facts {
  #facts = Array.from({ length: MOST_FACTS }, () => element("span"));
  #extra = element("span", { className: "facts-extra" });
  element = box("facts", box("facts-line", ...this.#facts, this.#extra));

  /** @param {string[]} facts @param {string} [extra] It is left out where the window is narrow. */
  draw(facts, extra = "") {
    for (const [index, span] of this.#facts.entries()) setText(span, facts[index] ?? "");
    setText(this.#extra, extra);
  }
}

/** What is happening now. Its height never changes, so the maze under it stays put. */
export class Headline {
  element = element("p", { className: "headline" });

  /** @param {string} text @param {Tone} tone */
  draw(text, tone) {
    const className = `headline ${tone} ${text.length > LONG_LETTERS ? "long" : ""}`;
    if (this.element.className !== className) this.element.className = className;
    setText(this.element, text);
  }
}
