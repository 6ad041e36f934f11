// The bar across the top of a screen, and its tools: buttons with an icon and a word.

import { box, element, svg } from "./dom.js";

/** Each is a path on a square of 24. */
const ICONS = {
  Leave: "M6 6l12 12M18 6 6 18",
  Back: "M15 5l-7 7 7 7",
  Invite: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM17 14v6M14 17h6",
  Chat: "M4 5h16v11H11l-4 4v-4H4z",
  Replay: "M8 5l11 7-11 7z",
  Options: "M4 7h16M4 17h16M9 4v6M15 14v6",
  Leaderboard: "M3 20v-8h6v8M9 20V5h6v15M15 20v-5h6v5z M3 20h18",
  Help: "M8 9a4 4 0 1 1 6 3.4c-1.3.8-2 1.3-2 2.6M12 19v.1",
  Zoom: "M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M15 15l5 5M8 10h4M10 8v4",
  More: "M4 7h16M4 12h16M4 17h16",
};

/** A `spare` tool shows only where there is room. @param {keyof typeof ICONS} name @param {() => void} action */
export function tool(name, action, className = "") {
  const icon = svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: ICONS[name] }));
  icon.ariaHidden = "true";
  const properties = { type: "button", className, ariaLabel: name, onclick: action };
  return element("button", properties, icon, element("span", {}, name));
}

/**
 * @param {HTMLElement} leave @param {string} title @param {HTMLElement[]} tools
 * @param {HTMLElement} [facts] With these, the tools have no words and the title may be hidden.
 */
export function bar(leave, title, tools, facts) {
  const middle = box("bar-middle", element("h1", {}, title), facts ?? "");
  return box(facts ? "bar with-facts" : "bar", leave, middle, ...tools);
}
