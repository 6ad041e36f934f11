// The frame that a room and a replay share: its bar, its headline, and which parts are shown.

import { byId, element, fill, setText, show } from "./dom.js";

const PARTS = ["stage", "welcome", "player", "invite", "podium", "awards", "leaderboard", "twin"];

/** @param {string} view @param {string} title @param {Record<string, unknown>} parts By id. */
export function showView(view, title, parts) {
  show({ home: false, room: true, ...Object.fromEntries(PARTS.map((id) => [id, parts[id]])) });
  if (byId("room").dataset.view !== view) {
    byId("room").dataset.view = view;
    show({ moment: false, alarm: false, blind: false });
  }
  setText(byId("title-text"), title);
  if (!parts.stage) show({ zoom: false });
  const label = view === "replay" ? "Back" : "Leave";
  if (byId("leave").ariaLabel !== label) byId("leave").ariaLabel = label;
}

/** @typedef {"" | "count" | "win" | "hurry" | "hint"} Tone */

/** A red edge round the maze. @param {boolean} on */
export function setAlarm(on) {
  show({ alarm: on });
}

/** @param {string} text @param {Tone} tone */
export function setHeadline(text, tone = "") {
  if (byId("headline").textContent !== text)
    byId("headline").style.setProperty("--letters", String(text.length || 1));
  setText(byId("headline"), text);
  if (byId("headline").dataset.tone !== tone) byId("headline").dataset.tone = tone;
}

/** @param {string[]} facts @param {string} [extra] It is left out where the window is narrow. */
export function setFacts(facts, extra) {
  fill(byId("facts"), [facts, extra], () => [
    ...facts.map((fact) => element("span", {}, `${fact} `)),
    ...(extra ? [element("span", { className: "muted roomy" }, extra)] : []),
  ]);
}

/**
 * Draw a scene, and fit the controls to it. Returns whether another frame is needed.
 * @param {import("../drawing/board.js").Board} board
 * @param {import("../drawing/board.js").Scene} scene
 * @param {number} nowMs
 */
export function drawScene(board, scene, nowMs) {
  const moving = board.draw(scene, nowMs);
  show({ zoom: board.view?.zoomable });
  return moving;
}

/** @param {import("../drawing/board.js").Board} board */
export function swapZoom(board) {
  board.swapped = !board.swapped;
}
