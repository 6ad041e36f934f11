// The best route from any tile, through the gems that are left, for progress bars and the results.

import { FLOOR, HEADINGS } from "../rules/maze.js";

/** @typedef {import("../rules/maze.js").Maze} Maze */

/**
 * The steps from each tile to the nearest of some others, or -1.
 * @param {Maze} maze @param {Iterable<number>} targets
 */
function distancesTo({ width, tiles }, targets) {
  const distances = new Int32Array(tiles.length).fill(-1);
  const queue = new Int32Array(tiles.length);
  let end = 0;
  /** @param {number} tile @param {number} distance */
  const reach = (tile, distance) => {
    if (tiles[tile] !== FLOOR || distances[tile] >= 0) return;
    distances[tile] = distance;
    queue[end++] = tile;
  };
  for (const target of targets) reach(target, 0);
  for (let next = 0; next < end; next++) {
    const tile = queue[next];
    const onward = distances[tile] + 1;
    if ((tile + 1) % width) reach(tile + 1, onward);
    if (tile % width) reach(tile - 1, onward);
    if (tile >= width) reach(tile - width, onward);
    if (tile + width < tiles.length) reach(tile + width, onward);
  }
  return distances;
}

/**
 * The tiles of a shortest way from a tile to where the distances are 0, both included.
 * @param {Maze} maze @param {Int32Array} distances @param {number} from
 */
function downhill(maze, distances, from) {
  const tiles = [from];
  for (let tile = from; distances[tile] > 0; tiles.push(tile)) {
    const here = tile;
    const beside = HEADINGS.map((heading) => maze.beside(here, heading));
    tile = beside.find((next) => distances[next] === distances[here] - 1) ?? here;
  }
  return tiles;
}

const NEVER = 2 ** 24;

export class Routes {
  #maze;
  #toGoal;
  #toGem;
  /** For each set of gems still to collect and each gem in it, the steps from there to the end. */
  #through;

  /** @param {Maze} maze */
  constructor(maze) {
    const { gems } = maze;
    this.#maze = maze;
    this.#toGoal = distancesTo(maze, maze.goals);
    this.#toGem = gems.map((gem) => distancesTo(maze, [gem]));
    this.#through = new Int32Array(gems.length << gems.length).fill(NEVER);
    for (let wanted = 1; wanted < 1 << gems.length; wanted++) {
      gems.forEach((gem, index) => {
        if (!((wanted >> index) & 1)) return;
        this.#through[wanted * gems.length + index] = this.#best(gem, wanted ^ (1 << index)).steps;
      });
    }
  }

  /** @param {number} tile @param {number} held */
  stepsLeft(tile, held) {
    return this.#best(tile, ~held & ((1 << this.#toGem.length) - 1)).steps;
  }

  /** The tiles of a best route from the start. @param {number} held */
  route(held = 0) {
    let tiles = [this.#maze.start];
    for (let wanted = ~held & ((1 << this.#toGem.length) - 1); ; ) {
      const here = /** @type {number} */ (tiles.pop());
      const { gem } = this.#best(here, wanted);
      tiles = tiles.concat(downhill(this.#maze, this.#toGem[gem] ?? this.#toGoal, here));
      if (gem < 0) return tiles;
      wanted ^= 1 << gem;
    }
  }

  /** The steps of the best route, and its first gem. @param {number} tile @param {number} wanted */
  #best(tile, wanted) {
    const count = this.#toGem.length;
    const best = { steps: wanted ? NEVER : this.#toGoal[tile], gem: -1 };
    for (let gem = 0; gem < count; gem++) {
      const steps = this.#toGem[gem][tile] + this.#through[wanted * count + gem];
      if ((wanted >> gem) & 1 && steps < best.steps) [best.steps, best.gem] = [steps, gem];
    }
    return best;
  }
}
