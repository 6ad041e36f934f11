// The racers on the board: their characters, what marks one out, and their name tags.

import { isNear, pixels } from "./camera.js";
import { MINOTAUR } from "./characters.js";
import { circle } from "./marks.js";
import { palette } from "./palette.js";
import { stampCharacter } from "./sprites.js";
import { drawTags } from "./tags.js";
import { drawTeamShape } from "./teams.js";

/**
 * @typedef {object} Figure A racer, as the board needs it.
 * @property {number} id
 * @property {string} name
 * @property {number} tile
 * @property {string} colour
 * @property {number} character
 * @property {import("./characters.js").Mood} [mood]
 * @property {string} [facing] If it is not the way that it last ran.
 * @property {number} [team]
 * @property {boolean} [faint]
 * @property {boolean} [leads]
 *
 * @typedef {Figure & import("./glide.js").Gliding} Placed
 */

const TEAM_REACH = 1.75; // of the shape under a racer, as a multiple of its radius
const CROWN = new Path2D("M-.6 0-.75-.75-.3-.4 0-.9.3-.4.75-.75.6 0z");

/** @param {import("./camera.js").View} view */
export function racerRadius({ scale, unit }) {
  return Math.max(scale * 0.66, 7 * unit);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./camera.js").View} view
 * @param {Placed[]} racers The most important first.
 * @param {{focusId: number | null, tags: boolean}} scene
 */
export function drawRacers(context, view, racers, { focusId, tags }) {
  const radius = racerRadius(view) * (racers.length > 12 && view.scale > 30 ? 0.7 : 1);
  const covered = new Set(); // in a crowd, most would be hidden under another
  const shown = racers
    .filter((racer) => isNear(view, racer))
    .map((racer) => {
      const [x, y] = pixels(view, racer);
      const cell = Math.round((2 * y) / radius) * 8192 + Math.round((2 * x) / radius);
      const hidden = covered.has(cell);
      covered.add(cell);
      return { ...racer, x, y, hidden };
    });
  const reach = racers[0]?.team === undefined ? 1.2 : TEAM_REACH;
  if (tags) drawTags(context, palette(), shown, radius * reach, 13 * view.unit);
  for (const racer of shown.reverse()) {
    if (racer.hidden) continue;
    const { x, y } = racer;
    const followed = racer.id === focusId;
    const size = radius * (racer.character === MINOTAUR ? 1.35 : followed ? 1.15 : 1);
    if (racer.team !== undefined) {
      // It stands on its team's shape. A halo would look like a circle, so a bold edge stands in.
      drawTeamShape(
        context,
        x,
        y,
        size * TEAM_REACH,
        racer.team,
        palette().ink,
        followed ? 0.2 : 0.08,
      );
    } else if (followed) {
      drawHalo(context, x, y, size);
    }
    context.globalAlpha = racer.faint ? 0.5 : 1;
    stampCharacter(context, x, y, size, racer);
    context.globalAlpha = 1;
    if (racer.leads) drawCrown(context, x, y - size * 1.15, size * 0.8);
  }
}

/** A ring, so that colour is not the only sign.
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} size */
function drawHalo(context, x, y, size) {
  circle(context, x, y, size * 1.6);
  context.fillStyle = `${palette().halo}99`;
  context.fill();
  context.strokeStyle = palette().ink;
  context.lineWidth = size * 0.14;
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} size */
function drawCrown(context, x, y, size) {
  context.save();
  context.translate(x, y);
  context.scale(size, size);
  context.fillStyle = palette().accent;
  context.strokeStyle = palette().onRacer;
  context.lineWidth = 0.14;
  context.fill(CROWN);
  context.stroke(CROWN);
  context.restore();
}
