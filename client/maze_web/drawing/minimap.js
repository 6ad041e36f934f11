// For a maze that does not fit: where the view is in it, and which way the goal lies.

import { circle } from "./marks.js";
import { palette } from "./palette.js";
import { drawTargets } from "./targets.js";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement} picture The maze, at one pixel to a tile.
 * @param {import("./camera.js").View} view
 * @param {import("./targets.js").Targets} targets
 * @param {{x: number, y: number, colour: string}[]} racers In tiles, the one followed first.
 */
export function drawMinimap(context, picture, view, targets, racers) {
  const { plan, unit } = view;
  const colours = palette();
  const { width, height } = context.canvas;
  const scale = Math.min((0.3 * width) / plan.width, (0.28 * height) / plan.height);
  const [across, down] = [plan.width * scale, plan.height * scale];
  // It keeps out of the way of the racer, who reaches a corner only at the maze's own.
  const nearRight = view.x + racers[0].x * view.scale > width * 0.6;
  const nearTop = view.y + racers[0].y * view.scale < height * 0.4;
  context.save();
  context.translate(nearRight && nearTop ? 6 * unit : width - across - 6 * unit, 6 * unit);
  context.fillStyle = colours.floor;
  context.fillRect(0, 0, across, down);
  context.globalAlpha = scale < 0.7 ? 0.15 : 0.45; // walls much finer than pixels only shimmer
  context.imageSmoothingEnabled = scale < 2;
  context.drawImage(picture, 0, 0, across, down);
  context.globalAlpha = 1;
  context.strokeStyle = colours.ink;
  context.lineWidth = 1.5 * unit;
  context.strokeRect(0, 0, across, down);
  const [columns, rows] = [view.right - view.left + 1, view.bottom - view.top + 1];
  context.strokeRect(view.left * scale, view.top * scale, columns * scale, rows * scale);
  /** @param {number} tile @returns {[number, number]} */
  const place = (tile) => {
    const { x, y } = plan.spot(tile);
    return [(x + 0.5) * scale, (y + 0.5) * scale];
  };
  drawTargets(context, targets, place, 6 * unit);
  context.strokeStyle = colours.ink;
  context.lineWidth = 1.5 * unit;
  for (let index = racers.length - 1; index >= 0; index--) {
    const { x, y, colour } = racers[index];
    context.fillStyle = colour;
    circle(context, (x + 0.5) * scale, (y + 0.5) * scale, (index ? 2 : 4) * unit);
    context.fill();
  }
  context.stroke();
  context.restore();
}

/**
 * An arrow at the edge of the view, towards a tile that is outside it.
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number}} from In pixels, as is `to`.
 * @param {{x: number, y: number}} to
 * @param {number} unit
 */
export function drawPointer(context, from, to, unit) {
  const { width, height } = context.canvas;
  const [dx, dy, margin] = [to.x - from.x, to.y - from.y, 16 * unit];
  const fraction = Math.min(
    Math.abs(((dx > 0 ? width - margin : margin) - from.x) / (dx || 1e-9)),
    Math.abs(((dy > 0 ? height - margin : margin) - from.y) / (dy || 1e-9)),
  );
  if (fraction >= 1) return;
  context.save();
  context.translate(from.x + dx * fraction, from.y + dy * fraction);
  context.rotate(Math.atan2(dy, dx));
  context.scale(unit, unit);
  const arrow = new Path2D("M13 0-9-11-4 0-9 11z");
  context.lineWidth = 4;
  context.stroke(arrow);
  context.fill(arrow);
  context.restore();
}
