// Where the others have been: as the ticks show it, and in the show after a race.

import { HEADINGS, WALL } from "../rules/maze.js";
import { Racer } from "../rules/step.js";

export const SHOW_MS = 6000;
const MOST_TILES = 3000; // of one live trail
const LONGEST_GAP = 8; // steps that one tick may have left out

/** @typedef {import("../rules/maze.js").Maze} Maze */

/**
 * Add a tile to a live trail, with those that the racer must have crossed to reach it.
 * @param {Maze} maze @param {number[]} trail @param {number} tile
 */
export function extend(maze, trail, tile) {
  const last = trail.at(-1);
  if (last === tile) return;
  let ways = last === undefined ? [] : [[last]];
  for (let steps = 0; steps < LONGEST_GAP && ways.length; steps++) {
    const seen = new Set(ways.flat());
    ways = ways.flatMap((way) =>
      HEADINGS.filter((heading) => maze.ahead(way[0], heading) !== WALL)
        .map((heading) => [maze.beside(way[0], heading), ...way])
        .filter(([next]) => !seen.has(next) && seen.add(next)),
    );
    const found = ways.find(([end]) => end === tile);
    if (!found) continue;
    trail.push(...found.reverse().slice(1));
    if (trail.length > MOST_TILES) trail.splice(0, MOST_TILES / 3);
    return;
  }
  trail.splice(0, Infinity, tile);
}

/** @type {WeakMap<object, number[]>} */
const walked = new WeakMap();

/**
 * Every tile that a racer has stood on, this far into the show.
 * @param {Maze} maze @param {import("./messages.js").TrailShown} trail @param {number} ms
 */
export function trailAt(maze, trail, ms) {
  let tiles = walked.get(trail);
  if (!tiles) {
    const racer = new Racer(maze, maze.tileAt(trail.start));
    tiles = [racer.tile];
    for (const step of trail.steps) {
      racer.take(step);
      tiles.push(racer.tile);
    }
    walked.set(trail, tiles);
  }
  const { counts } = trail;
  const at = (Math.min(ms, SHOW_MS) * counts.length) / SHOW_MS;
  const part = Math.floor(at);
  const before = counts[part - 1] ?? 0;
  return tiles.slice(0, 1 + Math.floor(before + ((counts[part] ?? before) - before) * (at - part)));
}
