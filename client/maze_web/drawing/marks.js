// What stands on the floor: trails, goals and racers. All positions are in the canvas's pixels.

/** @typedef {CanvasRenderingContext2D} Context */

export const MOST_TRAIL = 20000; // tiles, of the latest part

/**
 * A line through tiles, without the parts that are out of view.
 * @param {Context} context
 * @param {import("./camera.js").View} view
 * @param {number} width Of the maze.
 * @param {number[]} tiles
 * @param {number} first
 */
export function trace(context, view, width, tiles, first = 0) {
  let joined = false;
  context.beginPath();
  for (let index = first; index < tiles.length; index++) {
    const [x, y] = [tiles[index] % width, Math.floor(tiles[index] / width)];
    const near =
      x >= view.left - 1 && x <= view.right + 1 && y >= view.top - 1 && y <= view.bottom + 1;
    const [left, top] = [view.x + (x + 0.5) * view.scale, view.y + (y + 0.5) * view.scale];
    if (near && joined) context.lineTo(left, top);
    else if (near) context.moveTo(left, top);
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
 * A disc with its initial. One's own has a ring and a dot instead, so that colour is not the sign.
 * @param {Context} context
 * @param {import("./palette.js").Palette} colours
 * @param {{x: number, y: number, radius: number, colour: string, letter: string | null}} racer
 */
export function racerMark(context, colours, { x, y, radius, colour, letter }) {
  context.fillStyle = colour;
  context.strokeStyle = letter === null ? colours.ink : colours.floor;
  context.lineWidth = radius * (letter === null ? 0.26 : 0.14);
  circle(context, x, y, radius);
  context.fill();
  context.stroke();
  context.fillStyle = colours.onRacer;
  if (letter !== null) {
    context.fillText(letter, x, y + radius * 0.07);
    return;
  }
  circle(context, x, y, radius * 0.32);
  context.fill();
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
