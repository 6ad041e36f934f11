// The help dialog.

import { openDialog } from "./dialog.js";
import { checkbox, element } from "./dom.js";
import { setSound, soundIsOn } from "./sound.js";

const RACER = [
  ["Swipe", "Run to the next junction. Swipe early, and it is kept for that junction."],
  ["Arrows, WASD", "Step one tile. Hold to keep going."],
  ["Shift", "Run to the next junction."],
  ["R", "Swap the two: plain keys run."],
  ["Space", "Stop running."],
  ["U", "Undo a step."],
  ["Enter", "Ready, or not."],
  ["T", "Chat, between races."],
  ["Tap a racer", "Once you are home, follow them."],
];
const WATCHER = [["Tap a racer", "Follow them, from the list or the maze. Esc shows everyone."]];
const HOST = [["Tap a racer", "Then assist them with a head start, or kick them."]];
const REPLAY = [
  ["Space", "Pause."],
  ["← →", "Seek by 1 s, or with Shift by 10 s."],
  ["+ −", "Change speed."],
];

/** @param {"racer" | "watcher" | "replay"} role @param {boolean} [host] @param {Node[]} switches */
export function showHelp(role, host = false, ...switches) {
  const rows = { racer: [...RACER], watcher: [...WATCHER], replay: [...REPLAY, ...WATCHER] }[role];
  if (host) rows.push(...HOST);
  if (role !== "replay") rows.push(["1 to 4", "React, when you are not running."]);
  rows.push(["Z", "Zoom in or out."]);
  const list = rows.flatMap(([key, does]) => [
    element("dt", {}, element("kbd", {}, key)),
    element("dd", {}, does),
  ]);
  openDialog(
    "How to play",
    element(
      "p",
      {},
      "The first to the star wins. If there are gems, collect them all first. With no star, take the most gems. Everyone is held to the same pace.",
    ),
    checkbox("Sound", soundIsOn(), setSound),
    ...switches,
    element("dl", { className: "keys" }, ...list),
  );
}
