// The list of racers: in the lobby, in a race and in its results.

import { rating } from "../core/formatting.js";
import { avatar, poseOf } from "./avatar.js";
import { button, byId, element, fill, setText } from "./dom.js";

const MOST_ROWS = 60;
const ACTION_DELAY_MS = 500; // a second tap on a row must not land on a button that the first showed
const STILL_MS = 2500; // after a touch or a key, the rows stay in their order for this long
const POINTED_AT_MS = 15_000; // likewise under a mouse, which may only have been left there

/**
 * @typedef {object} Row
 * @property {number} id
 * @property {string} name
 * @property {string} place
 * @property {string} note
 * @property {string} figure
 * @property {import("./avatar.js").Looks} [looks]
 * @property {number | null} [progress]
 *
 * @typedef {[label: string, action: () => void]} Action
 */

/**
 * What is special about a racer, in a word or two.
 * @param {import("../core/messages.js").Player | undefined} player @param {number | null} ownId
 */
export function notes(player, ownId, when = "") {
  if (!player) return ["left"];
  const words = [];
  if (player.id === ownId) words.push("you");
  if (player.head_start) words.push(`${when}⚑\u00a0${player.head_start}%`);
  if (player.worth) words.push(`${when}gems\u00a0×${player.worth}`);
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
  /** @type {number | null} Who is followed, and whom the actions are for. */
  chosen = null;
  /** @type {Map<number, HTMLElement>} In the order shown. */
  #items = new Map();
  #changed;
  #actionsFor;
  #stillUntilMs = 0;
  #pointedAtUntilMs = 0;

  /** @param {() => void} changed @param {AbortSignal} signal @param {(id: number) => Action[]} [actionsFor] */
  constructor(changed, signal, actionsFor = () => []) {
    this.#changed = changed;
    this.#actionsFor = actionsFor;
    const use = () => {
      this.#stillUntilMs = performance.now() + STILL_MS;
    };
    for (const kind of ["pointerdown", "touchmove", "wheel", "keydown", "focusin"]) {
      byId("standings").addEventListener(kind, use, { signal, passive: true });
    }
    const point = () => {
      this.#pointedAtUntilMs = performance.now() + POINTED_AT_MS;
    };
    byId("standings").addEventListener("pointermove", point, { signal });
  }

  /** @param {number | null} id */
  choose(id) {
    this.chosen = this.chosen === id ? null : id;
    this.#changed();
  }

  /** @param {Row[]} rows @param {number | null} ownId @param {boolean} live Whether places can still change. */
  draw(rows, ownId, live = false) {
    const list = byId("standings");
    const still = live && this.#isInUse();
    const order = new Map([...this.#items.keys()].map((id, index) => [id, index]));
    const shown = rows.filter(
      ({ id, note }, index) =>
        (still ? order.has(id) : index < MOST_ROWS) ||
        note === "watching" ||
        id === ownId ||
        id === this.chosen,
    );
    if (still)
      shown.sort((one, other) => (order.get(one.id) ?? 1e9) - (order.get(other.id) ?? 1e9));
    const items = new Map(shown.map(({ id }) => [id, this.#items.get(id) ?? this.#item(id)]));
    const focused = /** @type {HTMLElement | null} */ (list.querySelector(":focus"));
    this.#items = items;
    if (list.children.length !== items.size) list.style.setProperty("--rows", String(items.size));
    list.classList.toggle("crowded", rows.length > 12);
    [...items.values()].forEach((item, index) => {
      this.#update(item, shown[index], ownId);
      if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
    });
    while (list.children.length > items.size) list.lastElementChild?.remove();
    if (focused && focused !== document.activeElement) focused.focus({ preventScroll: true });
  }

  #isInUse() {
    const list = byId("standings");
    const pointedAt = matchMedia("(hover: hover)").matches && list.matches(":hover");
    const untilMs = Math.max(this.#stillUntilMs, pointedAt ? this.#pointedAtUntilMs : 0);
    return performance.now() < untilMs || list.querySelector(":focus-visible");
  }

  /** @param {number} id */
  #item(id) {
    const row = element("div", { onclick: () => this.choose(id) });
    row.append(
      element("span", { className: "place" }),
      element("span", { className: "face" }),
      element("button", { type: "button", className: "name" }),
      element("span", { className: "note" }),
      element("span", { className: "figure" }),
    );
    return element("li", { className: "racer" }, row, element("span", { className: "actions" }));
  }

  /** @param {HTMLElement} item @param {Row} row @param {number | null} ownId */
  #update(item, { id, looks, ...row }, ownId) {
    const [main, buttons] = item.children;
    const [place, face, name, note, figure] = main.children;
    setText(place, row.place);
    setText(name, row.name);
    setText(note, row.note);
    setText(figure, row.figure);
    const pose = looks && poseOf({ id, ...looks });
    fill(face, pose ?? null, () => (looks ? [avatar({ id, ...looks })] : []));
    const progress = `${Math.round((row.progress ?? 0) * 100)}%`;
    if (item.dataset.drawn !== `${pose?.colour} ${progress}`) {
      item.dataset.drawn = `${pose?.colour} ${progress}`;
      item.style.setProperty("--colour", pose?.colour ?? "transparent");
      item.style.setProperty("--progress", progress);
    }
    item.classList.toggle("own", id === ownId);
    main.classList.toggle("chosen", id === this.chosen);
    if (name.ariaCurrent !== String(id === this.chosen))
      name.ariaCurrent = String(id === this.chosen);
    const actions = id === this.chosen ? this.#actionsFor(id) : [];
    fill(buttons, actions, () =>
      actions.map(([label, action]) => {
        const made = Object.assign(button(label, action, "small"), { disabled: true });
        setTimeout(() => made.removeAttribute("disabled"), ACTION_DELAY_MS);
        return made;
      }),
    );
  }
}
