// The list of racers. Tapping one follows it, and shows what a host can do to it.

import { splitNames } from "../core/names.js";
import { TEAMS } from "../drawing/teams.js";
import { avatar, poseOf } from "./avatar.js";
import { box, button, element, fill, setShown, setText } from "./dom.js";

const MOST_LIVE_ROWS = 60;
const STILL_MS = 2500; // after a touch or a key, the rows stay in their order for this long
const POINTED_AT_MS = 15_000; // likewise under a mouse, which may only have been left there

/**
 * @typedef {import("./rows.js").Row} Row
 * @typedef {[label: string, action: () => void]} Action
 */

/** It keeps one element for each racer, so that the focus and a finger stay with that racer. */
export class Standings {
  element = element("ol", { className: "standings", ariaLabel: "Standings" });
  /** @type {number | null} Who is followed, and whom the actions are for. */
  chosen = null;
  /** @type {Map<number, Item>} In the order shown. */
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
    for (const kind of ["pointerdown", "touchmove", "wheel", "keydown"]) {
      this.element.addEventListener(kind, use, { signal, passive: true });
    }
    /** @param {PointerEvent} event */
    const point = ({ pointerType }) => {
      if (pointerType === "mouse") this.#pointedAtUntilMs = performance.now() + POINTED_AT_MS;
    };
    this.element.addEventListener("pointermove", point, { signal });
    /** @param {KeyboardEvent} event */
    const press = ({ key }) => key === "Escape" && this.choose(null);
    addEventListener("keydown", press, { signal });
  }

  /** @param {number | null} id */
  choose = (id) => {
    this.chosen = this.chosen === id ? null : id;
    this.#changed();
  };

  /** For a race under way, whose places still change. @param {Row[]} rows @param {number | null} ownId */
  drawLive(rows, ownId) {
    const order = new Map([...this.#items.keys()].map((id, index) => [id, index]));
    const isStill = this.#isInUse();
    const shown = rows.filter(({ id, looks }, index) => {
      const isListed = isStill ? order.has(id) : index < MOST_LIVE_ROWS;
      return isListed || !looks || id === ownId || id === this.chosen;
    });
    /** @param {Row} row */
    const before = ({ id }) => order.get(id) ?? order.size;
    if (isStill) shown.sort((one, other) => before(one) - before(other));
    this.draw(shown, ownId);
  }

  /** @param {Row[]} rows @param {number | null} ownId */
  draw(rows, ownId) {
    const list = this.element;
    const focused = /** @type {HTMLElement | null} */ (list.querySelector(":focus"));
    const names = splitNames(rows.map(({ name }) => name));
    const before = this.#items;
    this.#items = new Map();
    rows.forEach((row, index) => {
      const item = before.get(row.id) ?? new Item(() => this.choose(row.id));
      const isChosen = row.id === this.chosen;
      this.#items.set(row.id, item);
      item.draw(row, names.get(row.name) ?? [], row.id === ownId, isChosen);
      item.offer(isChosen ? this.#actionsFor(row.id) : []);
      const there = list.children[index] ?? null;
      if (there !== item.element) list.insertBefore(item.element, there);
    });
    while (list.children.length > rows.length) list.lastElementChild?.remove();
    if (focused && focused !== document.activeElement) focused.focus({ preventScroll: true });
  }

  #isInUse() {
    const nowMs = performance.now();
    const isPointedAt = nowMs < this.#pointedAtUntilMs && this.element.matches(":hover");
    return isPointedAt || nowMs < this.#stillUntilMs;
  }
}

/** One racer's row. */
class Item {
  #place = element("span", { className: "racer-place" });
  #face = element("span", { className: "racer-face" });
  #name = element("button", { type: "button", className: "racer-name", dir: "auto" });
  #note = element("span", { className: "racer-note" });
  #gain = element("span", { className: "racer-gain" });
  #figure = element("span", { className: "racer-figure" });
  #ready = element("span", { className: "racer-ready", role: "img", ariaLabel: "ready" });
  #award = element("p", { className: "racer-award" });
  #actions = box("racer-actions");
  #drawn = "";

  /** @param {() => void} choose */
  constructor(choose) {
    const who = box("racer-who", this.#name, this.#note);
    const face = box("racer-look", this.#face, this.#ready);
    const line = box("racer-line", this.#place, face, who, this.#gain, this.#figure);
    line.onclick = choose;
    this.element = element("li", { className: "racer" }, line, this.#award, this.#actions);
  }

  /** @param {Row} row @param {string[]} nameParts @param {boolean} isOwn @param {boolean} isChosen */
  draw(row, nameParts, isOwn, isChosen) {
    const drawn = JSON.stringify([row, nameParts, isOwn, isChosen]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const { looks, award } = row;
    const pose = looks && poseOf(looks);
    setText(this.#place, row.place ?? "");
    setText(this.#note, row.note ?? "");
    setText(this.#gain, row.gain ?? "");
    fill(this.#figure, [row.figure, row.unit], () =>
      row.figure ? [row.figure, element("small", {}, row.unit ? ` ${row.unit}` : "")] : [],
    );
    setShown(this.#ready, row.ready);
    fill(this.#face, [pose], () => (looks ? [avatar(looks)] : []));
    fill(this.#name, nameParts, () => nameParts.map((part) => element("span", {}, part)));
    fill(this.#award, [award], () =>
      award ? [element("b", {}, award.title), " ", element("span", {}, award.text)] : [],
    );
    this.#name.ariaLabel = row.name;
    this.#name.ariaCurrent = String(isChosen);
    this.element.style.setProperty("--colour", pose?.colour ?? "transparent");
    this.element.style.setProperty("--progress", `${Math.round((row.progress ?? 0) * 100)}%`);
    this.element.style.setProperty("--team", TEAMS[looks?.team ?? -1]?.colour ?? "transparent");
    this.element.classList.toggle("own", isOwn);
    this.element.classList.toggle("chosen", isChosen);
  }

  /** @param {Action[]} actions */
  offer(actions) {
    fill(this.#actions, actions, () => actions.map(([label, act]) => button(label, act, "small")));
  }
}
