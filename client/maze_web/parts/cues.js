// The moments that have a sound: the start, a gem, a catch, the finish and the last seconds.

import { secondsLeft } from "../core/formatting.js";
import { hunterIsNear, recentCatch } from "../core/hunt.js";
import { play, soundIsOn } from "./sound.js";

/** @type {string[]} */
let played = [];

/** @param {import("../core/state.js").State} state @param {number} nowMs */
export function soundCues(state, nowMs) {
  const [name, notes] = cue(state, nowMs);
  const key = `${state.welcome?.token} ${state.race?.number} ${name}`;
  if (!notes.length || played.includes(key)) return;
  played = [...played.slice(-30), key];
  if (name.startsWith("gem")) navigator.vibrate?.(25);
  if (name.startsWith("catch") && state.id !== null) navigator.vibrate?.([90, 40, 90]);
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
  const { own, race } = state;
  const caught = state.racing && recentCatch(state, clockMs);
  if (caught && (!own || own.minotaur || own.id === caught.id)) {
    return [`catch ${caught.at_ms}`, own?.minotaur ? [196, 262, 392] : [392, 262, 131]];
  }
  const pickup = race?.gems.taken.get(state.id ?? -1) ?? state.me?.pickup;
  if (pickup && clockMs < pickup.clockMs + 200) return [`gem ${pickup.clockMs}`, [988, 1319]];
  const fetch = race?.fetches.at(-1);
  if (race && fetch && clockMs < fetch.atMs + 1000) {
    const hasOpened = race.me && !race.maze.gemsLeft(race.me.racer.held).length;
    return [`gem ${fetch.atMs} of a team`, hasOpened ? [659, 784, 988, 1319] : [784]];
  }
  if (hunterIsNear(state, clockMs)) return [`near ${Math.floor(clockMs / 600)}`, [98, 98]];
  if (own?.time_ms !== undefined && own.place !== 1) return ["home", [523, 784, 1047]];
  return ["win", state.race?.win && !state.race.win.ghost_won ? [523, 659, 784, 1047] : []];
}
