// The list of racers: in the lobby, in a race and in its results.

import { initial, rating } from "../core/formatting.js";
import { racerColour } from "../drawing/palette.js";
import { button, byId, element, setText } from "./dom.js";

const MOST_ROWS = 60;
const KICK_DELAY_MS = 500; // a second tap on a row must not land on the button that the first showed

/**
 * @typedef {object} Row
 * @property {number} id
 * @property {string} name
 * @property {string} place
 * @property {string} note
 * @property {string} figure
 * @property {number | null} [progress]
 */

/**
 * What is special about a racer, in a word or two.
 * @param {import("../core/messages.js").Player | undefined} player @param {number | null} ownId
 */
export function notes(player, ownId) {
  if (!player) return ["left"];
  const words = [];
  if (player.id === ownId) words.push("you");
  if (player.bot && !player.ghost) words.push("bot");
  if (player.host) words.push("host");
  if (!player.connected) words.push("away");
  else if (player.idle) words.push("idle");
  return words;
}

/** @param {import("../core/messages.js").Player} player */
export function ratingNote(player) {
  return player.rating === undefined ? [] : [rating(player.rating, player.provisional)];
}

/** @param {import("../core/state.js").State} state @returns {Row[]} */
export function watcherRows({ watchers }) {
  return watchers.map(({ id, name }) => ({ id, name, place: "", note: "watching", figure: "" }));
}

export class Standings {
  /** @type {number | null} Whom a watcher follows, or the host may kick. */
  chosen = null;
  /** @type {Map<number, HTMLElement>} */
  #items = new Map();
  #changed;
  #kick;

  /** @param {() => void} changed @param {(id: number) => void} [kick] */
  constructor(changed, kick = () => {}) {
    this.#changed = changed;
    this.#kick = kick;
  }

  /** @param {Row[]} rows @param {number | null} ownId @param {boolean} mayKick */
  draw(rows, ownId, mayKick) {
    const list = byId("standings");
    const shown = rows.filter(
      ({ id, note }, index) =>
        index < MOST_ROWS || note === "watching" || id === ownId || id === this.chosen,
    );
    const items = new Map(shown.map(({ id }) => [id, this.#items.get(id) ?? this.#item(id)]));
    this.#items = items;
    list.classList.toggle("crowded", rows.length > 12);
    [...items.values()].forEach((item, index) => {
      this.#update(item, shown[index], ownId, mayKick);
      if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
    });
    while (list.children.length > items.size) list.lastElementChild?.remove();
  }

  /** @param {number} id */
  #item(id) {
    const row = element("div");
    const kick = button("Kick", () => this.#kick(id), "small");
    row.onclick = () => {
      this.chosen = this.chosen === id ? null : id;
      kick.disabled = true;
      setTimeout(() => kick.removeAttribute("disabled"), KICK_DELAY_MS);
      this.#changed();
    };
    row.append(
      element("span", { className: "place" }),
      element("span", { className: "avatar", ariaHidden: "true" }),
      element("button", { type: "button", className: "name" }),
      element("span", { className: "note" }),
      element("span"),
    );
    return element("li", { className: "racer" }, row, kick);
  }

  /** @param {HTMLElement} item @param {Row} row @param {number | null} ownId @param {boolean} mayKick */
  #update(item, row, ownId, mayKick) {
    const main = item.children[0];
    const [name, kick] = item.querySelectorAll("button");
    [row.place, initial(row.name), row.name, row.note, row.figure].forEach((text, index) => {
      setText(main.children[index], text);
    });
    item.style.setProperty("--colour", racerColour(row.id, ownId));
    item.style.setProperty("--progress", `${Math.round((row.progress ?? 0) * 100)}%`);
    main.classList.toggle("chosen", row.id === this.chosen);
    name.setAttribute("aria-current", String(row.id === this.chosen));
    kick.hidden = !(mayKick && row.id === this.chosen && row.id !== ownId);
  }
}
