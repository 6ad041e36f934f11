// The maze on its canvas, with room for what is laid over it.

import { SHOW_MS } from "../core/trails.js";
import { Board } from "../drawing/board.js";
import { reducedMotion } from "../drawing/palette.js";
import { box, element } from "./dom.js";
import { showScene } from "./scenes.js";

let isZoomSwapped = false; // it holds from race to race

/** It fills the box that it is given. */
export class Stage {
  #canvas = element("canvas", { role: "img", ariaLabel: "The maze" });
  element = box("stage", this.#canvas);
  #redraw;

  /**
   * @param {() => void} redraw @param {AbortSignal} signal
   * @param {(id: number | null) => void} tapped With the racer that is nearest to the tap.
   */
  constructor(redraw, signal, tapped) {
    this.#redraw = redraw;
    this.board = new Board(this.#canvas, redraw, signal);
    this.board.swapped = isZoomSwapped;
    this.#canvas.onclick = (click) => tapped(this.board.racerAt(click));
  }

  swapZoom = () => {
    isZoomSwapped = !isZoomSwapped;
    this.board.swapped = isZoomSwapped;
    this.#redraw();
  };

  /**
   * Play everyone's trails of a race that is over. Returns whether another frame is needed.
   * @param {import("../core/state.js").State} state @param {import("../core/race.js").Race} race
   * @param {number | null} chosen @param {number} nowMs
   */
  drawShow(state, race, chosen, nowMs) {
    const shownMs = reducedMotion.matches ? SHOW_MS : nowMs - race.resultsMs;
    return this.board.draw(showScene(state, race, shownMs, chosen), nowMs) || shownMs < SHOW_MS;
  }
}
