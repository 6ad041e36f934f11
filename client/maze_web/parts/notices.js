// Saying things: a passing notice, a dialog, and words for a screen reader.

import { byId, setText } from "./dom.js";

const [NOTICE_MS, MS_A_LETTER] = [5000, 80];
const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
let noticeTimer = 0;

byId("dialog-close").onclick = closeDialog;

/** @param {string} sentence */
export function notify(sentence) {
  setText(byId("notice"), sentence);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(
    () => setText(byId("notice"), ""),
    Math.max(NOTICE_MS, MS_A_LETTER * sentence.length),
  );
}

/** @param {string} sentence */
export function announce(sentence) {
  setText(byId("announcer"), sentence);
}

/** @param {string} title @param {(Node | string)[]} content */
export function openDialog(title, ...content) {
  setText(byId("dialog-title"), title);
  byId("dialog-body").replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
}

export function closeDialog() {
  dialog.close();
  byId("dialog-body").replaceChildren();
}
