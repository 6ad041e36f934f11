// The rooms that can be joined from the first screen.

import { count } from "../core/formatting.js";
import { fetchJson } from "../net/api.js";
import { byId, element, fill, show } from "../parts/dom.js";

/** @import { ListedRoom } from "../core/messages.js" */

const REFRESH_MS = 5000;
let timer = 0;

/**
 * List them for as long as the first screen shows.
 * @param {(code: string) => void} join @param {(rooms: ListedRoom[]) => void} listed
 */
export async function listRooms(join, listed) {
  clearTimeout(timer);
  if (byId("home").hidden) return;
  timer = setTimeout(() => listRooms(join, listed), REFRESH_MS);
  if (document.hidden) return;
  // On a server with a password there is no list until it has been given.
  const rooms = /** @type {ListedRoom[]} */ (await fetchJson("api/rooms").catch(() => []));
  show({ rooms: rooms.length });
  listed(rooms);
  fill(byId("room-list"), rooms, () => rooms.map((room) => item(room, join)));
}

/** @param {ListedRoom} room @param {(code: string) => void} join */
function item({ code, url, racers, phase, description }, join) {
  const link = element(
    "a",
    { href: url },
    element("b", {}, code === "main" ? "Main room" : `Room ${code}`),
    `${count(racers, "racer")}, ${phase === "lobby" ? "in the lobby" : "racing"}`,
    element("small", { className: "muted" }, description),
  );
  link.onclick = (event) => {
    event.preventDefault();
    join(code);
  };
  return element("li", {}, link);
}
