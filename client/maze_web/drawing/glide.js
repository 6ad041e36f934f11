// Where each racer is drawn: on its way from the tile where it was to the one where it is.

import { reducedMotion } from "./palette.js";

const OWN_MS = 26; // to cover most of the way. Others move a tick at a time, so they take longer
const PEER_MS = 60;
const JUMP_TILES = 9;
const STRIDE_MS = 90;

/** @typedef {{x: number, y: number, facing: string, stride: number}} Gliding */

export class Glide {
  moving = false;
  /** @type {Map<number, Gliding>} */
  #spots = new Map();
  #drawnMs = 0;

  /**
   * @param {import("./plan.js").Plan} plan
   * @param {{id: number, tile: number}[]} racers
   * @param {number | null} ownId
   * @param {number} nowMs
   */
  advance(plan, racers, ownId, nowMs) {
    // After a rest, the first frame of a step must already show it.
    const elapsedMs = this.moving ? Math.max(nowMs - this.#drawnMs, 1) : 17;
    const before = this.#spots;
    this.#spots = new Map();
    this.#drawnMs = nowMs;
    this.moving = false;
    for (const { id, tile } of racers) {
      const { x, y } = plan.spot(tile);
      const from = before.get(id) ?? { x, y, facing: "" };
      const [dx, dy] = [x - from.x, y - from.y];
      const gap = Math.hypot(dx, dy);
      const glides = gap > 0.04 && gap < JUMP_TILES && !reducedMotion.matches;
      const left = glides ? Math.exp(-elapsedMs / (id === ownId ? OWN_MS : PEER_MS)) : 0;
      const across = dx > 0 ? "E" : "W";
      const way = Math.abs(dx) > Math.abs(dy) ? across : dy > 0 ? "S" : "N";
      this.#spots.set(id, {
        ...{ x: x - dx * left, y: y - dy * left },
        facing: gap > 0.3 && gap < JUMP_TILES ? way : from.facing,
        stride: glides ? (Math.floor(nowMs / STRIDE_MS) % 2) * 2 - 1 : 0,
      });
      this.moving ||= glides;
    }
    return this.#spots;
  }
}
