// The step rule. The tests hold it to the server's.

import { WALL } from "./maze.js";

export const UNDO = "U";

export class Racer {
  /** @param {import("./maze.js").Maze} maze @param {number} [start] */
  constructor(maze, start = maze.start) {
    this.maze = maze;
    this.tile = start;
    /** @type {number[]} The tiles from the start to the one before this. */
    this.trail = [];
    this.held = 0;
    this.pickedUp = false; // whether its last move gained a gem
    this.stopped = false; // whether a teammate has finished for it
  }

  get finished() {
    if (this.stopped) return true;
    return this.maze.goals.has(this.tile) && this.held === 2 ** this.maze.gems.length - 1;
  }

  /** Take a step, or return why it is refused. @param {string} step */
  take(step) {
    if (step === UNDO) {
      const back = this.trail.pop();
      if (back === undefined) return "no_trail";
      this.tile = back;
      this.pickedUp = false;
      return null;
    }
    if (this.maze.ahead(this.tile, step) === WALL) return "wall";
    this.trail.push(this.tile);
    this.tile = this.maze.beside(this.tile, step);
    const gem = this.maze.gems.indexOf(this.tile);
    this.pickedUp = gem >= 0 && !((this.held >> gem) & 1);
    if (this.pickedUp) this.held |= 1 << gem;
    return null;
  }

  copy() {
    const twin = new Racer(this.maze);
    twin.tile = this.tile;
    twin.held = this.held;
    twin.stopped = this.stopped;
    twin.trail = this.trail.slice();
    return twin;
  }
}
