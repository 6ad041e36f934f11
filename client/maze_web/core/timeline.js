// Where one racer of a replay stood at any time, indexed once so that a seek costs nothing.

import { Racer, UNDO } from "../rules/step.js";

export class Timeline {
  #beats;
  #before; // for each step, the one after which the racer last stood one tile back on its trail
  #speed;

  /**
   * Index 0 is the start, and index n is after n steps.
   * @param {import("./messages.js").Run} run
   * @param {import("../rules/maze.js").Maze} maze
   * @param {number} speed
   */
  constructor(run, maze, speed) {
    const size = run.steps.length + 1;
    this.run = run;
    this.#speed = speed;
    this.#beats = new Float64Array(size);
    this.#before = new Int32Array(size).fill(-1);
    const racer = new Racer(maze, run.start && maze.tileAt(run.start));
    for (const gem of run.held ?? []) racer.held |= 1 << gem;
    this.tiles = new Int32Array(size).fill(racer.tile);
    this.moves = new Int32Array(size);
    this.held = new Uint16Array(size).fill(racer.held);
    for (let index = 1; index < size; index++) {
      const step = run.steps[index - 1];
      const back = this.#before[index - 1];
      if (racer.take(step)) this.#before[index] = back;
      else this.#before[index] = step === UNDO ? this.#before[back] : index - 1;
      this.#beats[index] = this.#beats[index - 1] + run.waits[index - 1];
      this.tiles[index] = racer.tile;
      this.held[index] = racer.held;
      this.moves[index] = racer.trail.length;
    }
  }

  /** @param {number} nowMs */
  stepsBy(nowMs) {
    let [low, high] = [0, this.#beats.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#beats[middle] <= nowMs * this.#speed) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The last tiles of the trail after this many steps. @param {number} steps @param {number} most */
  trail(steps, most) {
    const tiles = [];
    for (let at = this.#before[steps]; at >= 0 && tiles.length < most; at = this.#before[at]) {
      tiles.push(this.tiles[at]);
    }
    return tiles.reverse();
  }
}
