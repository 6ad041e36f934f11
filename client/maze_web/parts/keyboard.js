// Steering by keyboard. Keys are known by where they are, so any layout steers alike.

/** @type {Record<string, string | undefined>} */
const STEPS = {
  ...{ ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" },
  ...{ KeyW: "N", KeyD: "E", KeyS: "S", KeyA: "W" },
  ...{ KeyK: "N", KeyL: "E", KeyJ: "S", KeyH: "W" },
  ...{ Numpad8: "N", Numpad6: "E", Numpad2: "S", Numpad4: "W" },
  KeyU: "U",
};

const TYPING_MS = 800;
let typedMs = -Infinity;
let runByDefault = false; // it holds from race to race

// A race can start in the middle of a word. Its letters stay text until there is a pause.
addEventListener(
  "keydown",
  (event) => {
    const inField = event.target instanceof HTMLInputElement && event.target.type === "text";
    const goesOn = inField || performance.now() - typedMs < TYPING_MS;
    const ends = /^(Arrow|Enter|Escape)/.test(event.key);
    typedMs = goesOn && !ends ? performance.now() : -Infinity;
  },
  { capture: true },
);
addEventListener("pointerdown", () => {
  typedMs = -Infinity;
});

/** Whether a key is meant for the game, and not a field, a dialog or the browser.
 * @param {KeyboardEvent} event */
export function isForGame(event) {
  const taken = "input:not([type=range]), select, dialog";
  const inControl = event.target instanceof Element && event.target.closest(taken);
  const typing = inControl || performance.now() - typedMs < TYPING_MS;
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
}

/** Whether Enter or Space would press a control. @param {KeyboardEvent} event */
export function isOnControl(event) {
  return event.target instanceof Element && event.target.closest("button, a, summary") !== null;
}

/**
 * @param {import("../core/steering.js").Steering} steering
 * @param {() => boolean} active Whether there is a racer to steer.
 * @param {() => void} steered
 * @param {AbortSignal} signal
 */
export function steerByKeyboard(steering, active, steered, signal) {
  /** @param {KeyboardEvent} event */
  const down = (event) => {
    const step = STEPS[event.code];
    const known = step || event.code === "Space" || event.code === "KeyR";
    if (!known || !active() || !isForGame(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (step) {
      const run = step !== "U" && event.shiftKey !== runByDefault;
      steering.hold({ step, run }, performance.now());
    } else if (event.code === "Space") {
      steering.halt();
    } else {
      runByDefault = !runByDefault;
    }
    steered();
  };
  addEventListener("keydown", down, { signal });
  addEventListener("keyup", (event) => steering.release(STEPS[event.code] ?? "none"), { signal });
  addEventListener("blur", () => steering.release(), { signal });
}
