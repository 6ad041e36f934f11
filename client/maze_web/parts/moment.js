// A card over the maze: a round's name before its start, a finish, or a catch.

import { avatar } from "./avatar.js";
import { byId, element, fill, show } from "./dom.js";

const CONFETTI = 14;

/**
 * @typedef {object} Moment
 * @property {"round" | "finish" | "catch"} kind
 * @property {string} title
 * @property {string} [text]
 * @property {import("./avatar.js").Looks} [looks]
 * @property {import("../drawing/characters.js").Mood} [mood]
 */

/** @param {Moment | null} moment */
export function showMoment(moment) {
  show({ moment });
  if (!moment) return;
  const { kind, title, text, looks, mood } = moment;
  fill(byId("moment"), [kind, title, text], () => {
    byId("moment").dataset.kind = kind;
    const card = element("div", {}, element("b", {}, title));
    if (text) card.append(element("p", {}, text));
    if (looks) card.prepend(avatar(looks, mood, 256));
    return [card, ...(kind === "finish" ? confetti() : [])];
  });
}

export function confetti() {
  return Array.from({ length: CONFETTI }, (_, index) => {
    const piece = element("i", { className: "confetti" });
    piece.style.setProperty("--n", String(index));
    piece.style.setProperty("--scatter", String((index * 7) % 5));
    return piece;
  });
}
