// How others can join: the link, its QR code, and the room's code.

import { fetchJson } from "../net/api.js";
import { tab } from "../net/storage.js";
import { copyButton } from "./copy.js";
import { box, element } from "./dom.js";

const SSH_PORT = 22;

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

/** @param {string} link @param {number} port @param {string} code */
function sshCommand(link, port, code) {
  const host = new URL(link).hostname.replace(/[[\]]/g, "");
  const to = port === SSH_PORT ? host : `-p ${port} ${host}`;
  return code === "main" ? `ssh ${to}` : `ssh -t ${to} ${code}`;
}

/**
 * The QR code beside the words. Its size is `--qr`.
 * @param {import("../net/connection.js").Connection} connection
 */
export function invitation({ link, state }) {
  const code = state.welcome?.room ?? "main";
  const words = box("invitation-words", element("b", {}, "Scan to play"));
  if (code !== "main") words.append(element("p", {}, "Room code ", element("strong", {}, code)));
  const address = element(
    "p",
    { className: "invitation-link" },
    link.replace(/^https?:\/\/|\/$/g, ""),
  );
  words.append(address);
  const port = state.welcome?.ssh_port;
  if (port)
    words.append(element("p", { className: "invitation-link" }, sshCommand(link, port, code)));
  return box("invitation", qrCode(withPassword(link), "QR code of the link"), words);
}

/** @param {string} link */
export function invitationButtons(link) {
  const href = withPassword(`${link.replace(/\/$/, "")}/tv`);
  const onTv = element("a", { href, target: "_blank", className: "button small" }, "Open on a TV");
  return box("row centred", copyButton("Copy link", withPassword(link)), onTv);
}

/** What only the Invite dialog says. @param {import("../net/connection.js").Connection} connection */
export function invitationSecrets({ link, state, wish }) {
  /** @type {HTMLElement[]} */
  const said = [element("p", {}, "In a terminal: ", element("code", {}, `maze-client ${link}`))];
  if (tab.get("password")) {
    said.push(element("p", {}, "The code and the copied link have the password in them."));
  }
  if (wish.host_key && state.welcome?.room !== "main") {
    const use = " lets another screen host, and watch through fog. Keep it secret.";
    const key = element("p", {}, element("code", {}, wish.host_key), use);
    said.push(element("details", {}, element("summary", {}, "Your host key"), key));
  }
  return said;
}
