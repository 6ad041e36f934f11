// Name tags, each in the nearest place that hides no other.

import { roundedRect } from "./marks.js";

/** @typedef {{x: number, y: number, name: string, colour: string}} Named */

const MOST_TAGS = 14;
const ROWS = [-1, 1, 0, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -7, 7, -8, 8];

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./palette.js").Palette} colours
 * @param {Named[]} racers The most important first.
 * @param {number} radius Of a racer's mark.
 * @param {number} size Of the type.
 */
export function drawTags(context, colours, racers, radius, size) {
  const { canvas } = context;
  const height = size * 1.4;
  const named = racers.slice(0, MOST_TAGS);
  const taken = named.map(({ x, y }) => [x - radius, y - radius, 2 * radius, 2 * radius]);
  /** @param {number[]} box */
  const free = ([x, y, width]) =>
    x >= 0 &&
    y >= 0 &&
    x + width <= canvas.width &&
    y + height <= canvas.height &&
    taken.every(([a, b, w, h]) => x >= a + w || a >= x + width || y >= b + h || b >= y + height);
  context.font = `700 ${size}px ${colours.font}`;
  const tags = [];
  for (const racer of named) {
    const width = context.measureText(racer.name).width + size * 0.8;
    const box = places(racer, width, height, radius).find(free);
    if (!box) continue;
    taken.push(box);
    tags.push({ racer, box });
  }
  context.lineWidth = size * 0.1;
  for (const { racer, box } of tags) {
    context.strokeStyle = racer.colour;
    context.beginPath();
    context.moveTo(racer.x, racer.y);
    context.lineTo(
      Math.min(Math.max(racer.x, box[0] + 4), box[0] + box[2] - 4),
      box[1] + height / 2,
    );
    context.stroke();
  }
  for (const { racer, box } of tags) {
    context.fillStyle = racer.colour;
    context.beginPath();
    roundedRect(context, box[0], box[1], box[2], height, size * 0.4);
    context.fill();
    context.fillStyle = colours.onRacer;
    context.fillText(racer.name, box[0] + box[2] / 2, box[1] + height * 0.54);
  }
}

/** @param {Named} racer @param {number} width @param {number} height @param {number} radius */
function places({ x, y }, width, height, radius) {
  const gap = radius + 2;
  return [0, 1.2, 2.4].flatMap((far) =>
    ROWS.flatMap((row) =>
      [x + gap + far * width, x - gap - (far + 1) * width].map((left) => [
        left,
        y - height / 2 + row * (height + 1),
        width,
        height,
      ]),
    ),
  );
}
