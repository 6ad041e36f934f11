// Lines and shapes. All positions are in the canvas's pixels.

import { isNear, pixels } from "./camera.js";

/** @typedef {CanvasRenderingContext2D} Context */

export const MOST_TRAIL = 20000; // tiles, of the latest part

/**
 * A line through tiles, without the parts that are out of view.
 * @param {Context} context
 * @param {import("./camera.js").View} view
 * @param {number[]} tiles
 * @param {number} first
 */
export function trace(context, view, tiles, first = 0) {
  let joined = false;
  context.beginPath();
  for (let index = first; index < tiles.length; index++) {
    const spot = view.plan.spot(tiles[index]);
    const near = isNear(view, spot);
    if (near && joined) context.lineTo(...pixels(view, spot));
    else if (near) context.moveTo(...pixels(view, spot));
    joined = near;
  }
}

/** @param {Context} context @param {number} x @param {number} y @param {number} radius */
export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {Context} context @param {number} x @param {number} y @param {number} radius */
export function star(context, x, y, radius) {
  context.beginPath();
  for (let point = 0; point < 10; point++) {
    const reach = point % 2 ? radius * 0.48 : radius;
    const angle = (point * Math.PI) / 5;
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  context.closePath();
}

/**
 * As `roundRect`, which Safari lacks before version 16.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x @param {number} y @param {number} width @param {number} height
 * @param {number} radius
 */
export function roundedRect(context, x, y, width, height, radius) {
  const fitted = Math.min(radius, width / 2, height / 2);
  context.moveTo(x + fitted, y);
  context.arcTo(x + width, y, x + width, y + height, fitted);
  context.arcTo(x + width, y + height, x, y + height, fitted);
  context.arcTo(x, y + height, x, y, fitted);
  context.arcTo(x, y, x + width, y, fitted);
  context.closePath();
}
