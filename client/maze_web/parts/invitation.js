// How others can join: the link, its QR code, and the room's code.

import { fetchJson } from "../net/api.js";
import { tab } from "../net/storage.js";
import { copyButton } from "./copy.js";
import { element } from "./dom.js";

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

/** What follows the # never reaches a server or its logs. @param {string} link */
function withPassword(link) {
  const password = tab.get("password");
  return password ? `${link}#password=${encodeURIComponent(password)}` : link;
}

/** @param {string} link */
export function tvInvitation(link) {
  const address = link.replace(/^https?:\/\/|\/$/g, "");
  return [
    qrCode(withPassword(link), "QR code of the link"),
    element("p", {}, element("b", {}, "Scan to play"), address),
  ];
}

/** @param {string} link @param {string} code @param {string} [hostKey] */
export function invitation(link, code, hostKey) {
  const onTv = element(
    "a",
    { href: withPassword(`${link.replace(/\/$/, "")}/tv`), target: "_blank" },
    "Open on a TV",
  );
  const parts = [
    qrCode(withPassword(link), "QR code of the link"),
    element("p", { className: "link" }, link.replace(/\/$/, "")),
    element("p", { className: "row" }, copyButton("Copy link", withPassword(link)), onTv),
  ];
  if (tab.get("password"))
    parts.push(element("p", {}, "The code and the copied link have the password in them."));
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
