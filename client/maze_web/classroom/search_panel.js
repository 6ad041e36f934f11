// One search beside the others: its maze, its frontier and its counts, at any step.

import { count } from "../core/formatting.js";
import { Board } from "../drawing/board.js";
import { palette } from "../drawing/palette.js";
import { poseOf } from "../parts/avatar.js";
import { element, fill, setText } from "../parts/dom.js";
import { fillTile, labelTile } from "./tiles.js";

/** @import { SearchTrace, SetUp } from "../core/messages.js" */

const FRONTIERS = {
  queue: "Queue, front first",
  stack: "Stack, top first",
  heap: "Heap, least f first",
};
const MOST_LISTED = 12;

export class SearchPanel {
  /** @type {SearchTrace | null} */
  trace = null;
  canvas = element("canvas", { tabIndex: 0, role: "application" });
  #counts = element("p");
  #about = element("p", { className: "about" });
  #heading = element("small");
  #list = element("ol");
  #board;

  /** @param {string} title @param {() => void} redraw @param {AbortSignal} signal */
  constructor(title, redraw, signal) {
    this.canvas.ariaLabel = `The maze, as ${title} searches it`;
    this.canvas.setAttribute("aria-describedby", "drawing-keys");
    this.#board = new Board(this.canvas, redraw, signal);
    const top = element("div", { className: "row" }, element("h2", {}, title), this.#counts);
    const picture = element("div", { className: "picture" }, this.canvas);
    this.element = element(
      "div",
      { className: "card" },
      top,
      picture,
      this.#about,
      this.#heading,
      this.#list,
    );
  }

  /** @param {PointerEvent} event */
  tileAt({ offsetX, offsetY }) {
    const { view } = this.#board;
    if (!view) return null;
    const ratio = this.canvas.width / this.canvas.clientWidth;
    const [x, y] = [offsetX * ratio - view.x, offsetY * ratio - view.y].map((at) =>
      Math.floor(at / view.scale),
    );
    return view.plan.kind(x, y) === undefined ? null : view.plan.maze.tileAt([x, y]);
  }

  /**
   * @param {import("../core/race.js").Race} race @param {SetUp} setUp @param {number} index
   * @param {number | null} cursor The tile that is pointed at. @param {number} nowMs
   */
  draw(race, setUp, index, cursor, nowMs) {
    const { frontier, known, visited, step } = this.#at(index);
    const over = this.trace && index >= this.trace.steps.length - 1 ? this.trace : null;
    /** @param {number} tile */
    const point = (tile) => race.maze.point(tile).join(",");
    const route = over?.route.length
      ? `${count(over.route.length - 1, "step")}, cost ${over.cost}`
      : "no route";
    setText(
      this.#counts,
      step ? `${step[3]} expanded · ${over ? route : `${frontier.length} in the frontier`}` : "",
    );
    const asked = cursor ?? step?.[0] ?? setUp.start;
    const [, g, h, f] = known.get(asked) ?? [];
    const figures =
      this.trace?.frontier === "heap" ? `g ${g}, h ${h}, f ${+f?.toFixed(2)}` : `g ${g}`;
    setText(this.#about, `Tile ${point(asked)}${g === undefined ? "" : `: ${figures}`}`);
    setText(this.#heading, this.trace ? FRONTIERS[this.trace.frontier] : "");
    const listed = frontier
      .slice(0, MOST_LISTED)
      .map(([tile, , , total]) =>
        this.trace?.frontier === "heap" ? `${point(tile)} f ${+total.toFixed(1)}` : point(tile),
      );
    fill(this.#list, listed, () => listed.map((words) => element("li", {}, words)));
    /** @type {import("../drawing/board.js").Scene} */
    const scene = {
      ...{ race, clockMs: 0, ownId: 1, focusId: null, whole: true, upright: true },
      racers: [{ id: 1, name: "", tile: setUp.start, ...poseOf({ colour: 3, character: 0 }) }],
      trails: over ? [{ id: 0, tiles: over.route, colour: palette().goal }] : [],
      paint: (context, view) => {
        const style = getComputedStyle(this.canvas);
        /** @param {string} kind @param {Iterable<number>} tiles @param {number} share */
        const paint = (kind, tiles, share) => {
          context.fillStyle = style.getPropertyValue(`--${kind}`);
          for (const tile of tiles) fillTile(context, view, tile, share);
        };
        paint(
          "mud",
          [...setUp.tiles.matchAll(/~/g)].map((found) => found.index),
          1,
        );
        paint("expanded", visited, 0.62);
        paint(
          "frontier",
          frontier.map(([tile]) => tile),
          0.86,
        );
        if (step && !over) paint("accent", [step[0]], 1);
        if (cursor !== null) paint("cursor", [cursor], 1);
        if (this.trace?.frontier !== "heap") return;
        for (const [tile, , , total] of frontier)
          labelTile(context, view, tile, String(Math.round(total)));
      },
    };
    return this.#board.draw(scene, nowMs);
  }

  /** The frontier is in the order in which it would be taken. @param {number} index */
  #at(index) {
    const steps = this.trace?.steps.slice(0, index + 1) ?? [];
    /** @type {Map<number, number[]>[]} Each entry is a tile, and its g, h and f. */
    const [waiting, known] = [new Map(), new Map()];
    for (const [, added, dropped] of steps) {
      for (const tile of dropped) waiting.delete(tile);
      for (const entry of added) for (const map of [waiting, known]) map.set(entry[0], entry);
    }
    const frontier = [...waiting.values()];
    if (this.trace?.frontier === "stack") frontier.reverse();
    if (this.trace?.frontier === "heap")
      frontier.sort((a, b) => a[3] - b[3] || a[2] - b[2] || a[0] - b[0]);
    return {
      frontier,
      known,
      visited: new Set(steps.flatMap((step) => step[2])),
      step: steps.at(-1),
    };
  }
}
