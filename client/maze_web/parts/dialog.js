// The dialog. There is one at a time, and opening another takes its place.

import { box, button, element } from "./dom.js";
import { showNoticesIn } from "./notices.js";

/** @type {{dialog: HTMLDialogElement, open: AbortController} | null} */
let shown = null;

/** Returns a signal that is aborted when it closes. @param {string} title @param {Node[]} content */
export function openDialog(title, ...content) {
  closeDialog();
  const head = box("dialog-head", element("h2", {}, title), button("Close", closeDialog, "small"));
  const body = element("div", { className: "dialog-body", tabIndex: 0 }, ...content);
  const dialog = element("dialog", { className: "dialog", ariaLabel: title }, head, body);
  const open = new AbortController();
  dialog.addEventListener("close", closeDialog, { signal: open.signal });
  shown = { dialog, open };
  showNoticesIn(dialog);
  document.body.append(dialog);
  dialog.showModal();
  return open.signal;
}

/** Returns whether one was open. */
export function closeDialog() {
  if (!shown) return false;
  const { dialog, open } = shown;
  shown = null;
  open.abort();
  showNoticesIn(document.body);
  dialog.close(); // this gives the focus back
  dialog.remove();
  return true;
}

/** A button that closes the dialog, and then acts. @param {string} label @param {() => void} [action] */
export function answer(label, action, className = "") {
  const choose = () => {
    closeDialog();
    action?.();
  };
  return button(label, choose, className);
}

/** The first answer has the focus. @param {string} title @param {string} words @param {HTMLElement[]} answers */
export function ask(title, words, ...answers) {
  openDialog(title, element("p", {}, words), box("dialog-answers", ...answers));
  answers[0].focus();
}
