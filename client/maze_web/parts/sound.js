// An optional beep at the start, the win and the last seconds.

import { secondsLeft } from "../core/formatting.js";
import { device } from "../net/storage.js";

/** @type {AudioContext | null} */
let audio = null;
/** @type {string[]} */
let played = [];

export const soundIsOn = () => device.get("sound") === "on";

// Safari starts sound only just after a touch or a key, and a race's first beep follows neither.
for (const press of ["pointerup", "touchend", "keydown"]) {
  addEventListener(press, () => soundIsOn() && startAudio());
}

function startAudio() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
  return audio;
}

/** @param {boolean} on */
export function setSound(on) {
  device.set("sound", on ? "on" : null);
  if (on) play([660]);
}

/** @param {import("../core/state.js").State} state @param {number} nowMs */
export function soundCues(state, nowMs) {
  const [name, notes] = cue(state, nowMs);
  const key = `${state.welcome?.token} ${state.race?.number} ${name}`;
  if (!notes.length || played.includes(key)) return;
  played = [...played.slice(-30), key];
  if (name.startsWith("gem")) navigator.vibrate?.(25);
  if (soundIsOn()) play(notes);
}

/** @param {import("../core/state.js").State} state @param {number} nowMs @returns {[string, number[]]} */
function cue(state, nowMs) {
  const clockMs = state.clockMs(nowMs);
  const left = secondsLeft((state.race?.endsMs ?? Infinity) - clockMs);
  if (state.racing && clockMs >= -3000 && clockMs < 1000) {
    return [`start ${secondsLeft(-clockMs)}`, [clockMs < 0 ? 440 : 880]];
  }
  if (state.me?.canStep && left > 0 && left <= 5) return [`end ${left}`, [330]];
  const pickup = state.me?.pickup;
  if (pickup && clockMs < pickup.clockMs + 200) return [`gem ${pickup.tile}`, [988, 1319]];
  return ["win", state.race?.win && !state.race.win.ghost_won ? [523, 659, 784, 1047] : []];
}

/** @param {number[]} notes In hertz. */
function play(notes) {
  const context = startAudio();
  notes.forEach((frequency, index) => {
    const at = context.currentTime + index * 0.11;
    const tone = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.2, at).exponentialRampToValueAtTime(0.001, at + 0.25);
    tone.connect(volume).connect(context.destination);
    tone.start(at);
    tone.stop(at + 0.25);
  });
}
