// What the page knows of a mode's gems and catches.

export class GemsOut {
  /** @type {Map<number, {tile: number, liveMs: number}>} By number. */
  out = new Map();
  /** @type {Map<number, {tile: number, clockMs: number}>} The one that each racer last took. */
  taken = new Map();
  /** @type {Map<number, import("./messages.js").Caught>} Each racer's latest. */
  catches = new Map();
  #maze;

  /** @param {import("../rules/maze.js").Maze} maze */
  constructor(maze) {
    this.#maze = maze;
  }

  /** @param {import("./messages.js").Gems} message @param {number} clockMs */
  hear({ added, taken, hidden }, clockMs) {
    for (const [number, x, y, liveMs] of added) {
      this.out.set(number, { tile: this.#maze.tileAt([x, y]), liveMs });
    }
    for (const [number, ids] of taken) {
      const gem = this.out.get(number);
      for (const id of ids) if (gem) this.taken.set(id, { tile: gem.tile, clockMs });
      this.out.delete(number);
    }
    for (const number of hidden ?? []) this.out.delete(number);
  }

  /** @param {number} id @param {number} clockMs */
  isSafe(id, clockMs) {
    return clockMs < (this.catches.get(id)?.safe_until_ms ?? -Infinity);
  }
}
