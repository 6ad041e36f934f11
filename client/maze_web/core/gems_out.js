// What the page knows of a mode's gems and catches.

const CONFIRMED_WITHIN_MS = 1000;

export class GemsOut {
  /** @type {Map<number, {tile: number, liveMs: number, reachedMs?: number}>} By number. */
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

  /** This racer stands here, so a live gem here is its own or has already gone.
   * @param {number} tile @param {number} clockMs */
  reach(tile, clockMs) {
    for (const gem of this.out.values()) {
      if (gem.tile === tile && gem.liveMs <= clockMs) gem.reachedMs = clockMs;
    }
  }

  /** One that was reached goes at once, and comes back if the server does not confirm it.
   * @param {number} clockMs */
  shown(clockMs) {
    const all = [...this.out.values()];
    return all.filter(({ reachedMs = -Infinity }) => clockMs >= reachedMs + CONFIRMED_WITHIN_MS);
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
