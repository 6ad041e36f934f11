// A double tap acts once: its second half is dropped, whatever has come to lie under it.

const DOUBLE_MS = 450;
const DOUBLE_PX = 24;
const ACTS_ON_A_TAP = "button, a, summary, li";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

/** @type {{area: Area, untilMs: number} | null} */
let guard = null;
let enteredMs = -Infinity;

/** Drop taps on this part of the window for a while. @param {Area} area @param {number} untilMs */
export function guardArea(area, untilMs) {
  guard = { area, untilMs };
}

/** A control within an element that has `data-repeats` is meant to be pressed again and again. */
export function ignoreSecondPresses() {
  addEventListener("mousedown", dropIfGuarded, { capture: true }); // it would move the focus
  addEventListener("click", noteClick, { capture: true });
  addEventListener("keydown", dropSecondEnter, { capture: true });
  addEventListener("pointermove", endGuardIfLeft, { passive: true });
  addEventListener("input", () => {
    enteredMs = -Infinity;
  });
}

/** Returns whether it was dropped. @param {MouseEvent} event */
function dropIfGuarded(event) {
  if (!guard || event.timeStamp >= guard.untilMs || !isByPointer(event)) return false;
  if (!isInside(event, guard.area) || isOn(event, "[data-repeats]")) return false;
  drop(event);
  return true;
}

/** A mouse that goes away and comes back means its click. @param {PointerEvent} event */
function endGuardIfLeft(event) {
  if (guard && event.pointerType === "mouse" && !isInside(event, guard.area)) guard = null;
}

/** @param {MouseEvent} event @param {Area} area */
function isInside({ clientX: x, clientY: y }, { left, top, right, bottom }) {
  return left <= x && x <= right && top <= y && y <= bottom;
}

/** @param {MouseEvent} event */
function noteClick(event) {
  if (dropIfGuarded(event) || !isByPointer(event)) return;
  if (!isOn(event, ACTS_ON_A_TAP) || isOn(event, "[data-repeats]")) return;
  const { clientX: x, clientY: y } = event;
  const area = {
    left: x - DOUBLE_PX,
    top: y - DOUBLE_PX,
    right: x + DOUBLE_PX,
    bottom: y + DOUBLE_PX,
  };
  guardArea(area, event.timeStamp + DOUBLE_MS);
}

/** @param {KeyboardEvent} event */
function dropSecondEnter(event) {
  if (event.key !== "Enter") enteredMs = -Infinity;
  else if (isOn(event, "[data-repeats]")) return;
  else if (event.repeat || event.timeStamp < enteredMs + DOUBLE_MS) drop(event);
  else enteredMs = event.timeStamp;
}

/** A click that a key or a screen reader makes has no count. @param {MouseEvent} event */
function isByPointer(event) {
  return event.detail > 0;
}

/** @param {Event} event @param {string} selector */
function isOn({ target }, selector) {
  return target instanceof Element && target.closest(selector) !== null;
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
