// Where each racer is drawn: on its way from the tile where it was to the one where it is.

import { reducedMotion } from "./palette.js";

const OWN_MS = 26; // to cover most of the way. Others move a tick at a time, so they take longer
const PEER_MS = 60;
const JUMP_TILES = 9;

export class Glide {
  moving = false;
  /** @type {Map<number, {x: number, y: number}>} */
  #spots = new Map();
  #drawnMs = 0;

  /**
   * @param {import("../rules/maze.js").Maze} maze
   * @param {import("../core/ranking.js").Rank[]} ranks
   * @param {number | null} ownId
   * @param {number} nowMs
   */
  advance(maze, ranks, ownId, nowMs) {
    // After a rest, the first frame of a step must already show it.
    const elapsedMs = this.moving ? Math.max(nowMs - this.#drawnMs, 1) : 17;
    const before = this.#spots;
    this.#spots = new Map();
    this.#drawnMs = nowMs;
    this.moving = false;
    for (const { player, tile } of ranks) {
      if (tile === undefined) continue;
      const [x, y] = maze.point(tile);
      const from = before.get(player.id) ?? { x, y };
      const gap = Math.hypot(x - from.x, y - from.y);
      const glides = gap > 0.02 && gap < JUMP_TILES && !reducedMotion.matches;
      const left = glides ? Math.exp(-elapsedMs / (player.id === ownId ? OWN_MS : PEER_MS)) : 0;
      this.#spots.set(player.id, { x: x + (from.x - x) * left, y: y + (from.y - y) * left });
      this.moving ||= glides;
    }
    return this.#spots;
  }
}
