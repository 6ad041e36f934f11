// Where the first screen leads: into a room, to a new one, or to a replay.

import { Connection } from "../net/connection.js";
import { carrySecret, playerSecret } from "../net/identity.js";
import { device } from "../net/storage.js";
import { showPath } from "../net/urls.js";
import { inputById } from "../parts/dom.js";
import { closeDialog, notify, openDialog } from "../parts/notices.js";
import { loadForm, SettingsForm } from "../parts/settings_form.js";
import { loadReplay, ReplayScreen } from "./replay.js";
import { RoomScreen } from "./room.js";

// Many who race never need these.
export const leaderboard = () => import("./leaderboard.js");
export const otherPlayer = () => import("./other_player.js");
export const tv = () => import("./tv.js");

/**
 * @import { Failure } from "../core/messages.js"
 * @import { Wish } from "../net/connection.js"
 * @import { HomeScreen } from "./home.js"
 */

/** @type {Record<string, string | undefined>} */
const REMEDIES = {
  bad_host_key: "Check the key, or clear it to join without.",
  bad_protocol: "Reload the page.",
  replaced: "Carry on there, or join again here.",
  shutting_down: "Try again when it is back.",
  server_error: "Join again.",
};

/** @type {Connection | null} */
let joining = null;

/**
 * @param {HomeScreen} home @param {string} path @param {Wish} wish
 * @param {{readyAtOnce?: boolean, form?: SettingsForm}} [how] The form shows a refusal itself.
 */
export function enter(home, path, wish, how = {}) {
  if (wish.name) device.set("name", wish.name);
  joining?.abandon();
  const connection = new Connection(path, wish);
  joining = connection;
  /** @type {RoomScreen | null} */
  let room = null;
  connection.onChange = () => {
    if (!connection.online) return wish.run && home.show(path, "Reconnecting…");
    joining = null;
    inputById("code").value = "";
    closeDialog();
    showPath(connection.path);
    room = new RoomScreen(connection, (ghost) => {
      keepName(connection);
      if (ghost) home.raceAlone({ ghost });
      else home.show("");
    });
    if (how.readyAtOnce) connection.send({ type: "ready", ready: true });
  };
  connection.onNotice = notify;
  connection.onEnd = (failure) => {
    room?.close();
    if (failure.url) return follow(failure.url, wish, how.readyAtOnce);
    if (failure.code === "bad_settings" && how.form?.isOpen) return how.form.showRefusal(failure);
    closeDialog();
    if (room) home.path = connection.path;
    const again = () => enter(home, path, { ...wish, name: home.name }, how);
    if (failure.code !== "bad_password") refused(home, failure);
    else home.askForPassword(failure.message, again, !room && Boolean(wish.settings));
  };
}

/** @param {HomeScreen} home @param {Failure} failure */
function refused(home, { code, message }) {
  home.show(code === "no_such_room" ? "" : home.path, `${message} ${REMEDIES[code] ?? ""}`.trim());
}

/** @param {Connection} connection */
function keepName({ state: { own } }) {
  if (own?.player && !device.get("name")) device.set("name", own.name); // the server made it up
  if (own) inputById("name").value = device.get("name") ?? "";
}

/** Go to the server that has the room. Passwords and keys stay behind.
 * @param {string} url @param {Wish} wish @param {boolean} [readyAtOnce] */
function follow(url, { role, name, settings }, readyAtOnce) {
  const target = new URL(url);
  const join = encodeURIComponent(JSON.stringify({ role, name, settings, readyAtOnce }));
  const secret =
    target.origin === location.origin ? "" : `player=${encodeURIComponent(playerSecret())}&`;
  target.hash = `${secret}join=${join}`;
  if (target.protocol.startsWith("http")) location.replace(target);
}

/**
 * Go on with what another server sent this tab here for.
 * @param {HomeScreen} home @param {Wish & {readyAtOnce?: boolean}} carried
 * @param {string | null} secret @param {string} query
 */
export function enterAsCarried(home, { role, name, settings, readyAtOnce }, secret, query) {
  carrySecret(secret);
  inputById("name").value = name ?? "";
  enter(home, settings ? `new${query}` : home.path, { role, name, settings }, { readyAtOnce });
}

/** @param {HomeScreen} home */
export async function offerNewRoom(home) {
  try {
    const form = new SettingsForm(await loadForm(), {}, "Make the room", (settings) => {
      enter(home, "new", { role: "racer", name: home.name, settings }, { form });
    });
    openDialog("Make a room", form.element);
  } catch (error) {
    notify(/** @type {Error} */ (error).message);
  }
}

/** @param {HomeScreen} home @param {string} id */
export async function openReplay(home, id) {
  try {
    const screen = new ReplayScreen(id, await loadReplay(id), null, (ghost) => {
      screen.close();
      if (ghost) home.raceAlone({ ghost });
      else home.show("");
    });
  } catch (error) {
    home.show("", `${/** @type {Error} */ (error).message} Check the link, or race instead.`);
  }
}
