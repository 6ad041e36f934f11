// Saving the tangle of trails as a picture, with everyone's names.

import { Board } from "../drawing/board.js";
import { drawCharacter } from "../drawing/characters.js";
import { palette } from "../drawing/palette.js";
import { element } from "./dom.js";

const ROW_PX = 44;
const NAME_PX = 230;
const MARGIN_PX = 20;
const BOARD_PX = 1400;

/** @param {import("../drawing/board.js").Scene} scene @param {string} title */
export function savePicture(scene, title) {
  const board = element("canvas", { width: BOARD_PX, height: BOARD_PX });
  const drawn = new AbortController();
  const drawer = new Board(board, () => {}, drawn.signal);
  drawer.draw(scene, 0);
  drawn.abort();
  if (!drawer.view) return;
  const { plan, x, y, scale } = drawer.view;
  const { racers } = scene;
  const [across, down] = [plan.width * scale, plan.height * scale];
  const zoom = Math.max(940 / across, 1);
  const width = across * zoom + 2 * MARGIN_PX;
  const columns = Math.floor(width / NAME_PX);
  const namesTop = down * zoom + 2 * ROW_PX;
  const height = namesTop + Math.ceil(racers.length / columns) * ROW_PX + MARGIN_PX;
  const picture = element("canvas", { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  context.fillStyle = palette().card;
  context.fillRect(0, 0, width, height);
  context.drawImage(board, x, y, across, down, MARGIN_PX, 1.5 * ROW_PX, across * zoom, down * zoom);
  context.fillStyle = palette().ink;
  context.textBaseline = "middle";
  context.font = `800 28px ${palette().font}`;
  context.fillText(title, MARGIN_PX, 0.8 * ROW_PX, width - 2 * MARGIN_PX);
  context.font = `700 20px ${palette().font}`;
  racers.forEach((racer, index) => {
    const left = MARGIN_PX + (index % columns) * NAME_PX;
    const middle = namesTop + (Math.floor(index / columns) + 0.5) * ROW_PX;
    drawCharacter(context, left + 18, middle, 13, racer);
    context.fillText(racer.name, left + ROW_PX, middle, NAME_PX - ROW_PX - 6);
  });
  element("a", { href: picture.toDataURL("image/png"), download: "maze-race.png" }).click();
}
