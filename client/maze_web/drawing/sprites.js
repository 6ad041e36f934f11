// Characters drawn once at each size and in each pose, since copying one is far faster.

import { drawCharacter, REACH } from "./characters.js";

const MOST_SPRITES = 600;
/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x @param {number} y @param {number} radius
 * @param {import("./characters.js").Pose} pose
 */
export function stampCharacter(context, x, y, radius, pose) {
  const half = Math.ceil(radius * REACH);
  const key = [half, pose.character, pose.colour, pose.facing, pose.mood, pose.stride].join();
  let sprite = sprites.get(key);
  if (!sprite) {
    if (sprites.size >= MOST_SPRITES) sprites.clear();
    sprite = Object.assign(document.createElement("canvas"), { width: 2 * half, height: 2 * half });
    const own = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
    drawCharacter(own, half, half, half / REACH, pose);
    sprites.set(key, sprite);
  }
  context.drawImage(sprite, Math.round(x) - half, Math.round(y) - half);
}
