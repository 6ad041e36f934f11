// Where this racer is: what the server has confirmed, plus the steps still on their way.

import { Pace } from "../rules/pace.js";
import { Racer } from "../rules/step.js";

const MAX_PENDING = 512; // half of what the server lets wait

export class Prediction {
  /** @type {string[]} */
  pending = [];
  /** @type {{tile: number, clockMs: number} | null} Where and when it last gained a gem. */
  pickup = null;
  #confirmed;
  /** @type {Set<number>} */
  #refused = new Set();
  #pace;
  #speed;

  /** @param {Racer} confirmed @param {number} seq @param {number} speed */
  constructor(confirmed, seq, speed) {
    this.#confirmed = confirmed;
    this.racer = confirmed.copy();
    this.seq = seq;
    this.#speed = speed;
    this.#pace = new Pace(speed);
  }

  /** @param {import("../rules/maze.js").Maze} maze @param {string} trail @param {number[]} gems */
  static walked(maze, trail, gems) {
    const racer = new Racer(maze);
    for (const step of trail) racer.take(step);
    for (const gem of gems) racer.held |= 1 << gem;
    return racer;
  }

  get canStep() {
    return !this.racer.finished && this.pending.length < MAX_PENDING;
  }

  /** The race clock from which the pace allows another step. */
  get dueMs() {
    return Math.ceil(this.#pace.when(0) / this.#speed);
  }

  /** @param {string} step @param {number} clockMs */
  take(step, clockMs) {
    this.#pace.spend(this.#pace.when(Math.max(Math.floor(clockMs), 0) * this.#speed));
    this.pending.push(step);
    if (!this.racer.take(step) && this.racer.pickedUp)
      this.pickup = { tile: this.racer.tile, clockMs };
  }

  /** @param {number} seq */
  refuse(seq) {
    if (this.seq < seq && seq <= this.seq + this.pending.length) this.#refused.add(seq);
  }

  /**
   * The server has applied the steps up to `seq`. Returns whether it agrees on where they led.
   * @param {number} seq @param {number} tile
   */
  confirm(seq, tile) {
    if (seq < this.seq) return true;
    let corrected = false;
    for (const step of this.pending.splice(0, seq - this.seq)) {
      if (this.#refused.delete(++this.seq)) corrected = true;
      else this.#confirmed.take(step);
    }
    if (this.#confirmed.finished) this.settle();
    else if (corrected) this.#predictAgain();
    return this.seq === seq && this.#confirmed.tile === tile;
  }

  /** A teammate has taken these. @param {number} gems */
  gain(gems) {
    this.racer.held |= gems;
    this.#confirmed.held |= gems;
    if (this.#confirmed.finished) this.settle();
  }

  /** A teammate has finished for this racer. */
  stop() {
    this.racer.stopped = true;
    this.#confirmed.stopped = true;
  }

  /** No pending step will count any more. */
  settle() {
    this.pending = [];
    this.#predictAgain();
  }

  #predictAgain() {
    this.racer = this.#confirmed.copy();
    this.pending.forEach((step, index) => {
      if (!this.#refused.has(this.seq + 1 + index)) this.racer.take(step);
    });
  }
}
