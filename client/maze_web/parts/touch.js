// Steering by swipes.

const SWIPE_PX = 22;
const TURN_PX = 36; // to change direction without lifting the finger

/** @typedef {import("../core/steering.js").Steering} Steering */

/**
 * @param {HTMLElement} area
 * @param {Steering} steering
 * @param {() => boolean} active Whether there is a racer to steer.
 * @param {() => void} steered
 * @param {AbortSignal} signal
 */
export function steerBySwipes(area, steering, active, steered, signal) {
  /** @type {Map<number, {x: number, y: number, step: string}>} */
  const fingers = new Map();
  /** @param {PointerEvent} event */
  const down = ({ pointerId, clientX, clientY }) => {
    fingers.set(pointerId, { x: clientX, y: clientY, step: "" });
  };
  /** @param {PointerEvent} event */
  const move = ({ pointerId, clientX, clientY }) => {
    const finger = fingers.get(pointerId);
    if (!finger || !active()) return;
    const [dx, dy] = [clientX - finger.x, clientY - finger.y];
    const across = dx > 0 ? "E" : "W";
    const step = Math.abs(dx) > Math.abs(dy) ? across : dy > 0 ? "S" : "N";
    const turning = finger.step !== "" && step !== finger.step;
    if (Math.max(Math.abs(dx), Math.abs(dy)) < (turning ? TURN_PX : SWIPE_PX)) return;
    fingers.set(pointerId, { x: clientX, y: clientY, step });
    if (step === finger.step) return;
    steering.press({ step, run: true });
    steered();
  };
  /** @param {PointerEvent} event */
  const up = (event) => fingers.delete(event.pointerId);
  area.addEventListener("pointerdown", down, { signal });
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", up, { signal });
  addEventListener("pointercancel", up, { signal });
}
