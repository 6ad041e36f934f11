// Walls, floor and fog. They are drawn once, in square patches, and copied to each frame.

import { UNSEEN, WALL } from "../rules/maze.js";
import { roundedRect } from "./marks.js";

const PATCH_PX = 256;
const MOST_PATCHES = 400;

/** @typedef {import("./camera.js").View} View */

export class Ground {
  /** @type {Map<number, HTMLCanvasElement>} */
  #patches = new Map();
  #race;
  #plan;
  #colours;
  #fog;
  #scale;
  #side; // of a patch, in tiles
  #revealed;

  /**
   * @param {import("../core/race.js").Race} race
   * @param {View} view With whole pixels to a tile.
   * @param {import("./palette.js").Palette} colours
   */
  constructor(race, { plan, scale }, colours) {
    this.#plan = plan;
    this.#race = race;
    this.#scale = scale;
    this.#colours = colours;
    this.#fog = race.fog;
    this.#side = Math.max(Math.floor(PATCH_PX / scale), 2);
    this.#revealed = race.revealed.length;
  }

  /** @param {import("../core/race.js").Race} race @param {View} view @param {object} colours */
  suits(race, { plan, scale }, colours) {
    const same = race === this.#race && race.fog === this.#fog && plan.turned === this.#plan.turned;
    return same && scale === this.#scale && colours === this.#colours;
  }

  /** @param {CanvasRenderingContext2D} context @param {View} view */
  draw(context, view) {
    this.#forgetRevealed();
    const side = this.#side;
    for (let row = Math.floor(view.top / side); row * side <= view.bottom; row++) {
      for (let column = Math.floor(view.left / side); column * side <= view.right; column++) {
        const size = side * this.#scale;
        context.drawImage(this.#patch(column, row), view.x + column * size, view.y + row * size);
      }
    }
  }

  #forgetRevealed() {
    const { revealed } = this.#race;
    for (; this.#revealed < revealed.length; this.#revealed++) {
      const { x, y } = this.#plan.spot(revealed[this.#revealed]);
      // A wall joins up with those beside it, which may be in the next patch.
      for (const column of [x - 1, x + 1]) {
        for (const row of [y - 1, y + 1]) {
          this.#patches.delete(key(Math.floor(column / this.#side), Math.floor(row / this.#side)));
        }
      }
    }
  }

  /** @param {number} column @param {number} row */
  #patch(column, row) {
    let patch = this.#patches.get(key(column, row));
    if (patch) return patch;
    if (this.#patches.size >= MOST_PATCHES) this.#patches.clear();
    patch = document.createElement("canvas");
    patch.width = patch.height = this.#side * this.#scale;
    const context = /** @type {CanvasRenderingContext2D} */ (patch.getContext("2d"));
    context.scale(this.#scale, this.#scale);
    context.translate(-column * this.#side, -row * this.#side);
    this.#paint(context, column * this.#side, row * this.#side);
    this.#patches.set(key(column, row), patch);
    return patch;
  }

  /** @param {CanvasRenderingContext2D} context @param {number} left @param {number} top */
  #paint(context, left, top) {
    const plan = this.#plan;
    const { width, height } = plan;
    /** @param {number} x @param {number} y */
    const wall = (x, y) => plan.kind(x, y) === WALL;
    const [lines, solid, fog] = [new Path2D(), new Path2D(), new Path2D()];
    for (let y = Math.max(top - 1, 0); y < Math.min(top + this.#side, height); y++) {
      for (let x = Math.max(left - 1, 0); x < Math.min(left + this.#side, width); x++) {
        if (plan.kind(x, y) === UNSEEN) fog.rect(x, y, 1, 1);
        if (!wall(x, y)) continue;
        lines.moveTo(x + 0.5, y + 0.5);
        lines.lineTo(x + (wall(x + 1, y) ? 1.5 : 0.501), y + 0.5);
        if (!wall(x, y + 1)) continue;
        lines.moveTo(x + 0.5, y + 0.5);
        lines.lineTo(x + 0.5, y + 1.5);
        if (wall(x + 1, y) && wall(x + 1, y + 1)) solid.rect(x + 0.5, y + 0.5, 1, 1);
      }
    }
    context.beginPath();
    roundedRect(context, 0, 0, width, height, 0.5);
    context.clip();
    context.fillStyle = this.#colours.floor;
    context.fill();
    context.fillStyle = this.#colours.fog;
    context.fill(fog);
    context.lineCap = "round";
    const { wallShade, wall: wallTop, wallShine } = this.#colours;
    // The same lines three times make a wall with a side, a top and a shine, if there is room.
    /** @type {[string, number, number][]} */
    const coats = [
      [wallShade, 0.56, 0.07],
      [wallTop, 0.5, -0.04],
      [wallShine, 0.12, -0.13],
    ];
    for (const [colour, thickness, lower] of this.#scale < 9 ? [coats[0]] : coats) {
      context.save();
      context.translate(0, lower);
      context.fillStyle = context.strokeStyle = colour;
      context.lineWidth = thickness;
      if (colour !== wallShine) context.fill(solid);
      context.stroke(lines);
      context.restore();
    }
  }
}

/** @param {number} column @param {number} row */
function key(column, row) {
  return row * 2048 + column;
}
