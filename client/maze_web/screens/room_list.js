// The rooms that can be joined from the first screen.

import { count } from "../core/formatting.js";
import { describeSettings } from "../core/lobby_text.js";
import { fetchJson } from "../net/api.js";
import { byId, element, fill, show } from "../parts/dom.js";

/**
 * @typedef {object} ListedRoom
 * @property {string} code
 * @property {string} url
 * @property {number} racers
 * @property {string} phase
 * @property {import("../core/messages.js").Settings} settings
 */

const REFRESH_MS = 5000;
let timer = 0;

/** List them for as long as the first screen shows. @param {(code: string) => void} join */
export async function listRooms(join) {
  clearTimeout(timer);
  if (byId("home").hidden) return;
  timer = setTimeout(() => listRooms(join), REFRESH_MS);
  if (document.hidden) return;
  // On a server with a password there is no list until it has been given.
  const rooms = /** @type {ListedRoom[]} */ (await fetchJson("api/rooms").catch(() => []));
  show({ rooms: rooms.length });
  fill(byId("room-list"), rooms, () => rooms.map((room) => item(room, join)));
}

/** @param {ListedRoom} room @param {(code: string) => void} join */
function item({ code, url, racers, phase, settings }, join) {
  const words = describeSettings(settings);
  if (settings.match) words.push(`matches of ${settings.match}`);
  const link = element(
    "a",
    { href: url },
    element("b", {}, code === "main" ? "Main room" : `Room ${code}`),
    `${count(racers, "racer")}, ${phase === "lobby" ? "in the lobby" : "racing"}`,
    element("small", { className: "muted" }, words.join(", ")),
  );
  link.onclick = (event) => {
    event.preventDefault();
    join(code);
  };
  return element("li", {}, link);
}
