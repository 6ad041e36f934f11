// A line chart of a rating over its races.

import { svg } from "./dom.js";

const WIDTH = 280; // so that its text is not scaled down on the narrowest phone
const HEIGHT = 90;
const MARGIN = 40;

/** @param {number[]} ratings At least two. */
export function ratingChart(ratings) {
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  /** @param {number} rating */
  const y = (rating) => 8 + ((high - rating) / (high - low || 1)) * (HEIGHT - 16);
  const step = (WIDTH - MARGIN) / (ratings.length - 1);
  const points = ratings.map((rating, index) => `${MARGIN + index * step},${y(rating)}`).join(" ");
  const rules = [...new Set([low, high])].flatMap((rating) => [
    svg("line", { x1: MARGIN, x2: WIDTH, y1: y(rating), y2: y(rating) }),
    svg("text", { x: 0, y: y(rating) + 4 }, String(rating)),
  ]);
  const label = `The rating went from ${ratings[0]} to ${ratings.at(-1)}, between ${low} and ${high}.`;
  const frame = {
    class: "chart",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": label,
  };
  return svg("svg", frame, ...rules, svg("polyline", { points }));
}
