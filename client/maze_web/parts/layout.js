// The frame that a room and a replay share: its bar, its headline, and which parts are shown.

import { byId, element, fill, setText, show } from "./dom.js";

const PARTS = ["stage", "welcome", "player", "invite", "podium", "leaderboard", "twin"];

/** @param {string} view @param {string} title @param {Record<string, unknown>} parts By id. */
export function showView(view, title, parts) {
  show({ home: false, room: true, ...Object.fromEntries(PARTS.map((id) => [id, parts[id]])) });
  if (byId("room").dataset.view !== view) byId("room").dataset.view = view;
  setText(byId("title-text"), title);
  if (!parts.stage) show({ zoom: false });
  byId("leave").ariaLabel = view === "replay" ? "Back" : "Leave";
}

/** @param {string} text @param {"" | "count" | "win" | "hurry" | "hint"} tone */
export function setHeadline(text, tone = "") {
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
  const { width, height } = scene.race.maze;
  // An upright phone gives a wide maze only the height that it needs.
  const ratio = width > 41 || board.swapped ? "9" : String(height / width);
  const { style } = byId("body");
  if (style.getPropertyValue("--maze-height") !== ratio) style.setProperty("--maze-height", ratio);
  show({ zoom: board.zoomable });
  return moving;
}

/** @param {import("../drawing/board.js").Board} board */
export function swapZoom(board) {
  board.swapped = !board.swapped;
}
