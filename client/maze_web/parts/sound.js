// Sound, which is off until someone turns it on.

import { device } from "../net/storage.js";

/** @type {AudioContext | null} */
let audio = null;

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

/** @param {number[]} notes In hertz. */
export function play(notes) {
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
