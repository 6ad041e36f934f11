// One redraw to an animation frame, and none while nothing changes.

export class Frames {
  #draw;
  #signal;
  #asked = false;
  #timer = 0;

  /**
   * @param {(nowMs: number) => number | null} draw Returns in how many ms it is next needed.
   * @param {AbortSignal} signal
   */
  constructor(draw, signal) {
    this.#draw = draw;
    this.#signal = signal;
  }

  request = () => {
    if (this.#asked) return;
    this.#asked = true;
    requestAnimationFrame(() => {
      this.#asked = false;
      clearTimeout(this.#timer);
      if (this.#signal.aborted) return;
      const waitMs = this.#draw(performance.now());
      if (waitMs === 0) this.request();
      else if (waitMs !== null) this.#timer = setTimeout(this.request, waitMs);
    });
  };
}
