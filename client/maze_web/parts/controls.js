// The pad and the buttons share a place. Neither takes it while a finger may be on its way there.

import { byId, show } from "./dom.js";

/** How long after its last press each of them stays. A racer taps the pad once too often. */
const STAYS_MS = { pad: 1000, actions: 500 };

export class Controls {
  /** @type {"pad" | "actions"} */
  #shown = "actions";
  #staysUntilMs = 0;

  /** @param {() => void} redraw @param {AbortSignal} signal */
  constructor(redraw, signal) {
    const press = () => {
      this.#staysUntilMs = Infinity;
    };
    const release = () => {
      if (this.#staysUntilMs !== Infinity) return;
      this.#staysUntilMs = performance.now() + STAYS_MS[this.#shown];
      setTimeout(redraw, STAYS_MS[this.#shown] + 1);
    };
    for (const id of ["pad", "actions"])
      byId(id).addEventListener("pointerdown", press, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, release, { signal });
    addEventListener("blur", release, { signal });
  }

  /** @param {boolean} steering */
  draw(steering) {
    if (performance.now() >= this.#staysUntilMs) this.#shown = steering ? "pad" : "actions";
    show({ pad: this.#shown === "pad", actions: this.#shown === "actions" });
  }
}
