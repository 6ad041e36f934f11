// Gems, goals and flags, on the board and on the minimap.

import { circle, star } from "./marks.js";
import { palette } from "./palette.js";

/**
 * @typedef {object} Targets
 * @property {import("../core/race.js").Race} race
 * @property {number | null} held The gems to leave out. The goals are shut while any are left.
 * @property {number} clockMs
 */

const GEM_WARNING_MS = 2000;

/**
 * @param {CanvasRenderingContext2D} context @param {Targets} targets
 * @param {(tile: number) => [number, number]} place @param {number} radius
 */
export function drawTargets(context, { race, held, clockMs }, place, radius) {
  const [colours, gems] = [palette(), race.maze.gemsLeft(held ?? 0)];
  context.strokeStyle = colours.floor;
  context.lineWidth = radius * 0.3;
  for (const goal of race.maze.goals) {
    if (gems.includes(goal)) continue;
    context.fillStyle = colours.goal;
    if (gems.length && held !== null) {
      padlock(context, ...place(goal), radius * 0.9, colours.goal);
      continue;
    }
    star(context, ...place(goal), radius * 1.15);
    context.stroke();
    context.fill();
  }
  for (const tile of gems) gem(context, ...place(tile), radius * 0.9, colours);
  for (const { tile, liveMs } of race.results ? [] : race.gems.shown(clockMs)) {
    const waiting = Math.min(Math.max(liveMs - clockMs, 0) / GEM_WARNING_MS, 1);
    context.strokeStyle = colours.floor;
    gem(context, ...place(tile), radius * (waiting ? 0.5 : 0.9), colours);
    if (!waiting) continue;
    // A ring runs out, and then the gem can be taken.
    context.beginPath();
    context.arc(...place(tile), radius * 0.85, -Math.PI / 2, Math.PI * (2 * waiting - 0.5));
    context.strokeStyle = colours.gem;
    context.lineWidth = radius * 0.16;
    context.stroke();
  }
}

const FLAG = new Path2D("M-.35.7V-1l1.2.45-1.2.45");

/**
 * Where a racer started.
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {number} radius @param {string} colour
 */
export function drawFlag(context, x, y, radius, colour) {
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  context.fillStyle = colour;
  context.strokeStyle = palette().ink;
  context.lineWidth = 0.14;
  context.fill(FLAG);
  context.stroke(FLAG);
  context.restore();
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
