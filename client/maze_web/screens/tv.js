// A shared screen. It watches one room for good, and needs no clicks, even after a restart.

import { Connection } from "../net/connection.js";
import { showPath, tvPath } from "../net/urls.js";
import { byId, fill, setText, show } from "../parts/dom.js";
import { tvInvitation } from "../parts/invitation.js";
import { notify } from "../parts/notices.js";
import { RoomScreen } from "./room.js";

const RETRY_MS = 3000;

/** @param {import("./home.js").HomeScreen} home @param {string} path */
export function watchOnTv(home, path) {
  const connection = new Connection(path, { role: "watcher", name: "TV" });
  /** @type {RoomScreen | null} */
  let room = null;
  document.documentElement.classList.add("tv");
  showPath(tvPath(path));
  connection.onChange = () => {
    if (!connection.online) return;
    show({ "tv-waiting": false });
    room = new RoomScreen(connection, () => {});
    fill(byId("corner"), connection.link, () => tvInvitation(connection.link));
    keepAwake();
  };
  connection.onNotice = notify;
  connection.onEnd = ({ code, message, url }) => {
    room?.close();
    const again = () => watchOnTv(home, path);
    if (url?.startsWith("http")) return location.replace(`${url.replace(/\/$/, "")}/tv`);
    if (code === "bad_password") return home.askForPassword(message, again, true);
    if (code === "kicked") return home.show(path, message);
    show({ home: false, room: false, "tv-waiting": true });
    setText(byId("tv-waiting"), `${message} This screen keeps trying.`);
    setTimeout(again, RETRY_MS);
  };
}

/** Only a secure page may ask, and a browser may refuse. */
function keepAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.onvisibilitychange = ask;
  ask();
}
