// Which part of a maze is in view, and how large.

const SMALLEST_WHOLE_PX = 7.5; // a tile, for a racer to be shown the whole maze
const CLOSE_PX = [14, 22]; // a tile, when the camera follows: as large as still shows 21 rows
const LARGEST_PX = 72;

/**
 * Tile (a, b) has its top left corner at pixel (x + a * scale, y + b * scale).
 * @typedef {object} View
 * @property {number} x
 * @property {number} y
 * @property {number} scale
 * @property {number} left The first column in view, and so on.
 * @property {number} top
 * @property {number} right
 * @property {number} bottom
 * @property {boolean} whole Whether all of the maze is in view.
 * @property {boolean} zoomable Whether zooming would change anything.
 */

/**
 * @param {import("../rules/maze.js").Maze} maze
 * @param {{width: number, height: number, unit: number}} canvas `unit` is its pixels to a CSS one.
 * @param {{x: number, y: number} | undefined} focus
 * @param {boolean} swapped Whether to give the other of the two zooms.
 * @returns {View}
 */
export function viewOf(maze, { width, height, unit }, focus, swapped) {
  const fit = Math.min(width / maze.width, height / maze.height, LARGEST_PX * unit);
  const close = Math.round(
    Math.min(Math.max(Math.min(width, height) / 21, CLOSE_PX[0] * unit), CLOSE_PX[1] * unit),
  );
  const zoomable = focus !== undefined && fit < 0.8 * close;
  const whole = !zoomable || fit >= SMALLEST_WHOLE_PX * unit !== swapped;
  const scale = whole ? (fit >= 4 ? Math.floor(fit) : fit) : close;
  const x = offset(width, maze.width * scale, ((focus?.x ?? 0) + 0.5) * scale);
  const y = offset(height, maze.height * scale, ((focus?.y ?? 0) + 0.5) * scale);
  return {
    ...{ x, y, scale, whole, zoomable },
    left: Math.max(Math.floor(-x / scale), 0),
    top: Math.max(Math.floor(-y / scale), 0),
    right: Math.min(Math.floor((width - x) / scale), maze.width - 1),
    bottom: Math.min(Math.floor((height - y) / scale), maze.height - 1),
  };
}

/** @param {number} window @param {number} length @param {number} focus */
function offset(window, length, focus) {
  if (length <= window) return Math.round((window - length) / 2);
  return Math.round(Math.min(Math.max(window / 2 - focus, window - length), 0));
}
