// A card over the maze: a round's name before its start, a finish, a catch, or the goal's opening.

import { avatar } from "./avatar.js";
import { box, element, fill } from "./dom.js";

const CONFETTI_PIECES = 24;

/**
 * @typedef {object} Moment
 * @property {"round" | "finish" | "catch" | "opening"} kind
 * @property {string} title
 * @property {string} [text]
 * @property {import("./avatar.js").Looks} [looks]
 * @property {import("../drawing/characters.js").Mood} [mood]
 */

/** It shows one card, or none. */
export class MomentCard {
  element = element("div", { className: "moment", ariaHidden: "true" });

  /** @param {Moment | null} moment */
  draw(moment) {
    fill(this.element, [moment?.kind, moment?.title, moment?.text], () => {
      if (!moment) return [];
      const { kind, title, text, looks, mood } = moment;
      const card = box(`moment-card ${kind}`, element("b", {}, title));
      if (text) card.append(element("p", {}, text));
      if (looks) card.prepend(avatar(looks, mood, 256));
      return kind === "finish" || kind === "opening" ? [card, confetti()] : [card];
    });
  }
}

/** It falls once, over the whole of the element that it is put in. */
export function confetti() {
  const pieces = Array.from({ length: CONFETTI_PIECES }, (_, index) => {
    const piece = element("i");
    piece.style.setProperty("--n", String(index));
    piece.style.setProperty("--scatter", String((index * 7) % 5));
    return piece;
  });
  return box("confetti", ...pieces);
}
