// A character as an element of the page.

import { drawCharacter, MINOTAUR } from "../drawing/characters.js";
import { palette } from "../drawing/palette.js";
import { element } from "./dom.js";

/** @typedef {{id?: number, colour?: number, character?: number, minotaur?: boolean}} Looks */

/** An old replay has no looks, so its ids stand in. @param {Looks} looks */
export function poseOf({ id = 0, colour = id, character = id, minotaur }) {
  const { racers } = palette();
  return {
    colour: racers[Math.abs(colour) % racers.length],
    character: minotaur ? MINOTAUR : Math.abs(character) % racers.length,
  };
}

/** @param {Looks} looks @param {import("../drawing/characters.js").Mood} [mood] */
export function avatar(looks, mood, pixels = 96) {
  const size = { width: pixels, height: pixels };
  const canvas = element("canvas", { className: "avatar", ariaHidden: "true", ...size });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  drawCharacter(context, pixels / 2, pixels * 0.575, pixels * 0.3, { ...poseOf(looks), mood });
  return canvas;
}
