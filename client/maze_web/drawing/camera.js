// Which part of a maze is in view, which way up, and how large.

import { Plan } from "./plan.js";

// The least size of a tile at which a racer is shown the whole maze.
const WIDE_WHOLE_PX = 7.5;
const PHONE = { widthPx: 520, wholePx: 14, rows: 39.2 }; // a short one still shows this many rows
const CLOSE_PX = [14, 22]; // a tile, when the camera follows: as large as still shows 21 rows
const LARGEST_PX = 96;
const WORTH_TURNING = 1.15;

/**
 * Tile (a, b) of the plan has its top left corner at pixel (x + a * scale, y + b * scale).
 * @typedef {object} View
 * @property {Plan} plan
 * @property {number} x
 * @property {number} y
 * @property {number} scale
 * @property {number} unit The canvas's pixels to a CSS one.
 * @property {number} left The first column in view, and so on.
 * @property {number} top
 * @property {number} right
 * @property {number} bottom
 * @property {boolean} whole Whether all of the maze is in view.
 * @property {boolean} zoomable Whether zooming would change anything.
 *
 * @typedef {{width: number, height: number, unit: number}} Size
 * @typedef {{x: number, y: number}} Spot
 */

/** @param {import("../rules/maze.js").Maze} maze @param {Size} size */
export function planFor(maze, { width, height }) {
  const upright = Math.min(width / maze.width, height / maze.height);
  const turned = Math.min(width / maze.height, height / maze.width);
  return new Plan(maze, height > width && turned > WORTH_TURNING * upright);
}

/**
 * @param {Plan} plan
 * @param {Size} size
 * @param {Spot | undefined} focus
 * @param {boolean} swapped Whether to give the other of the two zooms.
 * @returns {View}
 */
export function viewOf(plan, { width, height, unit }, focus, swapped) {
  const fit = Math.min(width / plan.width, height / plan.height, LARGEST_PX * unit);
  const close = Math.round(
    Math.min(Math.max(Math.min(width, height) / 21, CLOSE_PX[0] * unit), CLOSE_PX[1] * unit),
  );
  const onPhone = width < PHONE.widthPx * unit && height > width;
  const least = onPhone
    ? Math.min(PHONE.wholePx * unit, height / PHONE.rows)
    : WIDE_WHOLE_PX * unit;
  const zoomable = focus !== undefined && fit < 0.8 * close;
  const whole = !zoomable || fit >= least !== swapped;
  const scale = whole ? (fit >= 4 ? Math.floor(fit) : fit) : close;
  const x = offset(width, plan.width * scale, ((focus?.x ?? 0) + 0.5) * scale);
  const y = offset(height, plan.height * scale, ((focus?.y ?? 0) + 0.5) * scale);
  return {
    ...{ plan, x, y, scale, unit, whole, zoomable },
    left: Math.max(Math.floor(-x / scale), 0),
    top: Math.max(Math.floor(-y / scale), 0),
    right: Math.min(Math.floor((width - x) / scale), plan.width - 1),
    bottom: Math.min(Math.floor((height - y) / scale), plan.height - 1),
  };
}

/** The middle of a tile. @param {View} view @param {Spot} spot @returns {[number, number]} */
export function pixels(view, { x, y }) {
  return [view.x + (x + 0.5) * view.scale, view.y + (y + 0.5) * view.scale];
}

/** @param {View} view @param {Spot} spot */
export function isNear(view, { x, y }) {
  return x >= view.left - 1 && x <= view.right + 1 && y >= view.top - 1 && y <= view.bottom + 1;
}

/** @param {number} window @param {number} length @param {number} focus */
function offset(window, length, focus) {
  if (length <= window) return Math.round((window - length) / 2);
  return Math.round(Math.min(Math.max(window / 2 - focus, window - length), 0));
}
