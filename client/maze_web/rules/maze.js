// The grid of tiles. A tile is named by its number, y * width + x.

export const FLOOR = 0;
export const WALL = 1;
export const UNSEEN = 2;
export const NOWHERE = -1;
export const HEADINGS = ["N", "E", "S", "W"];
/** @type {Record<string, string | undefined>} */
export const OPPOSITE = { N: "S", E: "W", S: "N", W: "E" };

/**
 * The fields that carry a maze, in a `course` or a replay. Bitmaps are base64.
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number[]} start
 * @property {number[][]} goals
 * @property {number[][]} [gems]
 * @property {string} [walls]
 * @property {string} [known]
 */

export class Maze {
  /** @param {Layout} layout */
  constructor(layout) {
    this.width = layout.width;
    this.height = layout.height;
    this.start = this.tileAt(layout.start);
    this.goals = new Set(layout.goals.map((goal) => this.tileAt(goal)));
    /** A set of them is a mask, with bit i for gem i. */
    this.gems = (layout.gems ?? []).map((gem) => this.tileAt(gem));
    this.tiles = new Uint8Array(this.width * this.height).fill(UNSEEN);
    if (!layout.walls) return;
    const walls = atob(layout.walls);
    const known = layout.known && atob(layout.known);
    for (let tile = 0; tile < this.tiles.length; tile++) {
      if (!known || bit(known, tile)) this.tiles[tile] = bit(walls, tile);
    }
  }

  /** @param {number} held */
  gemsLeft(held) {
    return this.gems.filter((_, index) => !((held >> index) & 1));
  }

  /** @param {number[]} point */
  tileAt([x, y]) {
    return y * this.width + x;
  }

  /** @param {number} tile */
  point(tile) {
    return [tile % this.width, Math.floor(tile / this.width)];
  }

  /** In steps, if there were no walls. @param {number} one @param {number} other */
  apart(one, other) {
    const [[x, y], [a, b]] = [this.point(one), this.point(other)];
    return Math.abs(a - x) + Math.abs(b - y);
  }

  /** @param {number} tile @param {string} heading */
  beside(tile, heading) {
    const { width } = this;
    if (heading === "E") return (tile + 1) % width ? tile + 1 : NOWHERE;
    if (heading === "W") return tile % width ? tile - 1 : NOWHERE;
    if (heading === "N") return tile >= width ? tile - width : NOWHERE;
    return tile + width < this.tiles.length ? tile + width : NOWHERE;
  }

  /** What lies one step from a tile. @param {number} tile @param {string} heading */
  ahead(tile, heading) {
    const next = this.beside(tile, heading);
    return next === NOWHERE ? WALL : this.tiles[next];
  }
}

/** @param {string} bitmap @param {number} index */
function bit(bitmap, index) {
  return (bitmap.charCodeAt(index >> 3) >> (7 - (index & 7))) & 1;
}
