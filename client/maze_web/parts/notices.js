// Passing notices, which show one at a time, word of a lost link, and words for a screen reader.

import { box, element, mount, setText } from "./dom.js";

const LEAST_MS = 3000;
const MS_A_LETTER = 60;

const notice = element("p", { className: "notice", role: "status" });
const announcer = element("p", { className: "announcer unseen", role: "status" });
const notices = box("notices", notice, announcer);
/** @type {string[]} The first is on show. */
const queue = [];

showNoticesIn(document.body);

/** All that is outside an open dialog lies behind it, and is not read out. @param {Element} parent */
export function showNoticesIn(parent) {
  parent.append(notices);
}

/** @param {string} sentence */
export function notify(sentence) {
  if (queue.includes(sentence)) return;
  queue.push(sentence);
  if (queue.length === 1) showFirst();
}

function showFirst() {
  const sentence = queue.at(0);
  setText(notice, sentence ?? "");
  if (sentence === undefined) return;
  setTimeout(moveOn, Math.max(LEAST_MS, MS_A_LETTER * sentence.length));
}

/** A notice waits for someone who is in another tab. */
function moveOn() {
  if (document.hidden) {
    document.addEventListener("visibilitychange", showFirst, { once: true });
    return;
  }
  queue.shift();
  showFirst();
}

/** @param {string} sentence */
export function announce(sentence) {
  setText(announcer, sentence);
}

/** Returns a function that shows it or hides it. @param {AbortSignal} signal */
export function offlineBanner(signal) {
  const banner = element("p", { className: "notice lost", role: "alert" });
  mount(box("notices", banner), signal);
  /** @param {boolean} isOffline */
  return (isOffline) => setText(banner, isOffline ? "Connection lost. Reconnecting…" : "");
}
