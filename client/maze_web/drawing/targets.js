// Gems and goals, on the board and on the minimap.

import { circle, star } from "./marks.js";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./palette.js").Palette} colours
 * @param {import("../rules/maze.js").Maze} maze
 * @param {number | null} held The gems to leave out. The goals are shut while any are left.
 * @param {(tile: number) => [number, number]} place
 * @param {number} radius
 */
export function drawTargets(context, colours, maze, held, place, radius) {
  const gems = maze.gemsLeft(held ?? 0);
  context.strokeStyle = colours.floor;
  context.lineWidth = radius * 0.3;
  for (const goal of maze.goals) {
    if (gems.includes(goal)) continue;
    context.fillStyle = colours.goal;
    if (gems.length && held !== null) {
      padlock(context, ...place(goal), radius * 0.9, colours.goal);
      continue;
    }
    star(context, ...place(goal), radius);
    context.stroke();
    context.fill();
  }
  for (const tile of gems) gem(context, ...place(tile), radius * 0.9, colours);
}

const GEM = new Path2D("M-.55-.7h1.1L1-.15 0 .95-1-.15z");
const FACETS = new Path2D("M-1-.15H1M-.35-.15 0 .95.35-.15 0-.7z");

/**
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {number} radius @param {import("./palette.js").Palette} colours
 */
function gem(context, x, y, radius, colours) {
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  context.lineWidth = 0.3;
  context.stroke(GEM);
  context.fillStyle = colours.gem;
  context.fill(GEM);
  context.lineWidth = 0.1;
  context.stroke(FACETS);
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {number} radius @param {string} colour
 */
function padlock(context, x, y, radius, colour) {
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  context.fill(new Path2D("M-.75-.15H.75V.9H-.75zM-.14.15v.45h.28V.15z"), "evenodd");
  context.strokeStyle = colour;
  context.lineWidth = 0.24;
  context.stroke(new Path2D("M-.42-.15v-.25a.42.42 0 0 1 .84 0v.25"));
  context.restore();
}

/**
 * The burst where a gem was picked up.
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {number} reach @param {number} fraction From 0 to 1, as it fades.
 */
export function drawBurst(context, x, y, reach, fraction) {
  const out = reach * (1 - (1 - fraction) ** 3);
  for (let spark = 0; spark < 10; spark++) {
    const angle = (spark * Math.PI) / 5;
    circle(
      context,
      x + out * Math.cos(angle),
      y + out * Math.sin(angle),
      0.14 * reach * (1 - fraction),
    );
    context.fill();
  }
}
