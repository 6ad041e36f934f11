// A character as an element of the page.

import { drawCharacter, MINOTAUR } from "../drawing/characters.js";
import { palette } from "../drawing/palette.js";
import { drawTeamShape } from "../drawing/teams.js";
import { element } from "./dom.js";

/** @typedef {{id?: number, colour?: number, character?: number, minotaur?: boolean, team?: number}} Looks */

/** An old replay has no looks, so its ids stand in. @param {Looks} looks */
export function poseOf({ id = 0, colour = id, character = id, minotaur, team }) {
  const { racers } = palette();
  return {
    colour: racers[Math.abs(colour) % racers.length],
    character: minotaur ? MINOTAUR : Math.abs(character) % racers.length,
    team,
  };
}

/** @param {Looks} looks @param {import("../drawing/characters.js").Mood} [mood] */
export function avatar(looks, mood, pixels = 96) {
  const { canvas, context } = square(pixels);
  drawCharacter(context, pixels / 2, pixels * 0.575, pixels * 0.3, { ...poseOf(looks), mood });
  if (looks.team !== undefined) {
    drawTeamShape(context, pixels * 0.24, pixels * 0.76, pixels * 0.2, looks.team);
  }
  return canvas;
}

/** A team's shape, in the place of a face. @param {number} team */
export function teamMark(team, pixels = 96) {
  const { canvas, context } = square(pixels);
  drawTeamShape(context, pixels / 2, pixels * 0.52, pixels * 0.38, team);
  return canvas;
}

/** @param {number} pixels */
function square(pixels) {
  const size = { width: pixels, height: pixels };
  const canvas = element("canvas", { className: "avatar", ariaHidden: "true", ...size });
  return { canvas, context: /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")) };
}
