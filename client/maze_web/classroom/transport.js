// Play, pause, step and scrub, over a run of numbered steps.

import { reducedMotion } from "../drawing/palette.js";
import { byId, inputById, setText } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";

export class Transport {
  /** The page is never closed, so nothing aborts this. */
  signal = new AbortController().signal;
  #frames = new Frames((nowMs) => this.#frame(nowMs), this.signal);
  #draw;
  #last = 0;
  #at = 0;
  /** @type {number | null} When `at` was last right. Null is paused. */
  #movedMs = null;

  /** @param {(at: number, nowMs: number) => boolean} draw Returns whether another frame is needed. */
  constructor(draw) {
    this.#draw = draw;
    byId("play").onclick = () => {
      if (this.#at >= this.#last) this.#at = 0;
      this.#movedMs = this.#movedMs === null ? performance.now() : null;
      this.redraw();
    };
    byId("back").onclick = () => this.#seek(Math.floor(this.#at) - 1);
    byId("step").onclick = () => this.#seek(Math.floor(this.#at) + 1);
    inputById("scrub").oninput = () => this.#seek(inputById("scrub").valueAsNumber);
  }

  redraw = () => this.#frames.request();

  /** @param {number} last @param {"play" | "end" | "stay"} how */
  load(last, how) {
    const wasAtTheEnd = this.#at >= this.#last;
    this.#last = last;
    inputById("scrub").max = String(last);
    if (how === "play" && !reducedMotion.matches)
      [this.#at, this.#movedMs] = [0, performance.now()];
    else if (how !== "stay" || wasAtTheEnd) this.#seek(last);
    this.redraw();
  }

  /** @param {number} to */
  #seek(to) {
    [this.#at, this.#movedMs] = [Math.max(to, 0), null];
    this.redraw();
  }

  /** @param {number} nowMs */
  #frame(nowMs) {
    if (this.#movedMs !== null) {
      this.#at += (Math.max(nowMs - this.#movedMs, 0) * Number(inputById("speed").value)) / 1000;
      this.#movedMs = this.#at < this.#last ? nowMs : null;
    }
    this.#at = Math.min(this.#at, this.#last);
    inputById("scrub").valueAsNumber = Math.floor(this.#at);
    setText(byId("play"), this.#movedMs === null ? "Play" : "Pause");
    return this.#draw(Math.floor(this.#at), nowMs) || this.#movedMs !== null ? 0 : null;
  }
}
