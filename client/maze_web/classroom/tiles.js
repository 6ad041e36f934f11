// Colouring and labelling single tiles.

import { pixels } from "../drawing/camera.js";
import { palette } from "../drawing/palette.js";

/** @typedef {import("../drawing/camera.js").View} View */

const LEAST_LABELLED_PX = 15;

/** @param {CanvasRenderingContext2D} context @param {View} view @param {number} tile @param {number} share Of the tile's side. */
export function fillTile(context, view, tile, share = 1) {
  const [x, y] = pixels(view, view.plan.spot(tile));
  const side = view.scale * share;
  context.fillRect(x - side / 2, y - side / 2, side, side);
}

/** @param {CanvasRenderingContext2D} context @param {View} view @param {number} tile @param {string} text */
export function labelTile(context, view, tile, text) {
  if (view.scale < LEAST_LABELLED_PX * view.unit) return;
  context.fillStyle = palette().ink;
  context.font = `700 ${Math.min(view.scale * 0.5, 16 * view.unit)}px ${palette().font}`;
  context.fillText(text, ...pixels(view, view.plan.spot(tile)), view.scale);
}
