// The running rule: a run follows its corridor to a junction, a dead end or a gem.

import { HEADINGS, OPPOSITE, UNSEEN, WALL } from "./maze.js";

export const STOP = "stop";
export const WAIT = "wait";

/**
 * The next step of a run, or STOP, or WAIT while fog hides a tile beside the racer.
 * @param {import("./step.js").Racer} racer
 * @param {string} lastStep
 */
export function runOn({ maze, tile, pickedUp }, lastStep) {
  if (pickedUp) return STOP;
  if (HEADINGS.some((way) => maze.ahead(tile, way) === UNSEEN)) return WAIT;
  const back = OPPOSITE[lastStep];
  const ways = HEADINGS.filter((way) => way !== back && maze.ahead(tile, way) !== WALL);
  return ways.length === 1 ? ways[0] : STOP;
}
