// How far each tile is from the goal, for progress bars and the shortest route.

import { FLOOR, HEADINGS } from "../rules/maze.js";

/** @typedef {import("../rules/maze.js").Maze} Maze */

/**
 * The steps from each tile to the nearest of some others, or -1.
 * @param {Maze} maze @param {Iterable<number>} targets
 */
export function distancesTo({ width, tiles }, targets) {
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
export function downhill(maze, distances, from) {
  const tiles = [from];
  for (let tile = from; distances[tile] > 0; tiles.push(tile)) {
    const here = tile;
    const beside = HEADINGS.map((heading) => maze.beside(here, heading));
    tile = beside.find((next) => distances[next] === distances[here] - 1) ?? here;
  }
  return tiles;
}
