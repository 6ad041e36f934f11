// The buttons that steer on a touch screen.

import { element } from "./dom.js";
import { guardArea } from "./presses.js";

/** A racer taps once too often. That tap must not land on what takes the pad's place. */
const LATE_TAP_MS = 1000;
const ARROWS = { N: "Up", W: "Left", E: "Right", S: "Down" };

let runs = true; // it holds from race to race

/**
 * @param {import("../core/steering.js").Steering} steering
 * @param {() => boolean} active Whether there is a racer to steer.
 * @param {() => void} steered
 * @param {AbortSignal} signal
 */
export function steeringPad(steering, active, steered, signal) {
  /** @param {string} step @param {HTMLButtonElement} key */
  const steerBy = (step, key) => {
    const order = () => ({ step, run: step !== "U" && runs });
    key.onpointerdown = () => {
      if (active()) steering.hold(order(), performance.now());
      steered();
    };
    key.onclick = (click) => {
      const isByKeyOrScreenReader = click.detail === 0;
      if (isByKeyOrScreenReader && active()) steering.press(order());
      steered();
    };
    for (const end of ["pointerup", "pointercancel", "pointerleave"]) {
      key.addEventListener(end, () => steering.release(step), { signal });
    }
    return key;
  };
  const arrows = Object.entries(ARROWS).map(([step, ariaLabel]) =>
    steerBy(step, element("button", { className: `arrow ${step}`, ariaLabel })),
  );
  const undo = steerBy("U", element("button", {}, "Undo"));
  const run = element("button", { ariaPressed: String(runs) }, "Run");
  run.onclick = () => {
    runs = !runs;
    run.ariaPressed = String(runs);
  };
  const properties = { className: "pad", role: "group", ariaLabel: "Steering" };
  const pad = element("div", properties, ...arrows, undo, run);
  pad.dataset.repeats = "";
  pad.oncontextmenu = (event) => event.preventDefault();
  pad.onpointerdown = (event) => {
    event.stopPropagation(); // it is not the start of a swipe
    guardArea(pad.getBoundingClientRect(), event.timeStamp + LATE_TAP_MS);
  };
  return pad;
}
