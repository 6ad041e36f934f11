// How others can join: the link, its QR code, and the room's code.

import { fetchJson } from "../net/api.js";
import { button, element } from "./dom.js";
import { notify } from "./notices.js";

/** @param {string} link @param {string} label */
export function qrCode(link, label) {
  const canvas = element("canvas", { className: "qr", role: "img", ariaLabel: label });
  fetchJson("api/qr", { "Maze-Link": link }).then(
    (answer) => {
      const rows = /** @type {string[]} */ (answer);
      canvas.width = canvas.height = rows.length;
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      rows.forEach((row, y) => {
        for (const run of row.matchAll(/1+/g)) context.fillRect(run.index, y, run[0].length, 1);
      });
    },
    () => canvas.remove(),
  );
  return canvas;
}

/** @param {string} label @param {string} text */
export function copyButton(label, text) {
  const made = button(label, () => copy(text, made), "small");
  return made;
}

/** @param {string} text @param {HTMLElement} beside */
function copy(text, beside) {
  // On plain http:// there is no navigator.clipboard, but this works everywhere.
  const field = element("textarea", { value: text, readOnly: true, className: "unseen" });
  beside.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  beside.focus();
  if (copied) beside.textContent = "Copied";
  else notify("This browser would not copy it. Select the text, and copy it yourself.");
}

/** @param {string} link @param {string} code @param {string} [hostKey] */
export function invitation(link, code, hostKey) {
  const parts = [
    qrCode(link, "QR code of the link"),
    element("p", { className: "link" }, link.replace(/\/$/, "")),
    copyButton("Copy link", link),
  ];
  if (code !== "main") {
    parts.unshift(element("p", {}, "Room code ", element("b", { className: "room-code" }, code)));
  }
  const box = element("div", { className: "invitation" }, ...parts);
  if (hostKey) {
    const use = " lets another screen host, and watch through fog. Keep it secret.";
    const key = element("p", {}, element("code", {}, hostKey), use);
    box.append(element("details", {}, element("summary", {}, "Your host key"), key));
  }
  return box;
}
