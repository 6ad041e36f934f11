// Where the first screen leads: into a room, to a new one, or to a replay.

import { TEAMS } from "../drawing/teams.js";
import { Connection } from "../net/connection.js";
import { carrySecret, keepName, playerSecret } from "../net/identity.js";
import { showPath } from "../net/urls.js";
import { teamMark } from "../parts/avatar.js";
import { answer, ask, closeDialog, openDialog } from "../parts/dialog.js";
import { notify } from "../parts/notices.js";
import { loadForm, SettingsForm } from "../parts/settings_form.js";
import { loadReplay, ReplayScreen } from "./replay.js";
import { RoomScreen } from "./room.js";

// Many who race never need these.
export const tables = () => import("./tables.js");
export const otherPlayer = () => import("./other_player.js");
export const tv = () => import("./tv.js");

/**
 * @import { Failure, Settings } from "../core/messages.js"
 * @import { Wish } from "../net/connection.js"
 * @import { App } from "./app.js"
 * @typedef {{readyAtOnce?: boolean, form?: SettingsForm}} How The form shows a refusal itself.
 */

/** @type {Record<string, string | undefined>} */
const REMEDIES = {
  bad_host_key: "Check the key, or clear it to join without.",
  bad_protocol: "Reload the page.",
  shutting_down: "Try again when it is back.",
  server_error: "Join again.",
};

/** @type {{connection: Connection, path: string, wish: Wish} | null} The way in that is under way. */
let joining = null;

/** Whether this asks for nothing more than is under way. @param {string} path @param {Wish} wish */
function isUnderWay(path, wish) {
  if (joining?.path.toUpperCase() !== path.toUpperCase()) return false;
  const isResuming = Boolean(joining.wish.run) && joining.wish.role === wish.role;
  return isResuming || JSON.stringify(joining.wish) === JSON.stringify(wish);
}

/** @param {App} app @param {string} path @param {Wish} wish @param {How} [how] */
export function enter(app, path, wish, how = {}) {
  if (isUnderWay(path, wish)) return;
  joining?.connection.abandon();
  const connection = new Connection(path, wish);
  joining = { connection, path, wish };
  app.home.sayBusy(wish.run ? "Reconnecting…" : "Joining…");
  let wasIn = false;
  connection.onChange = () => {
    if (!connection.online) return;
    joining = null;
    wasIn = true;
    closeDialog();
    const signal = app.nextScreen();
    showPath(connection.path);
    const room = new RoomScreen(connection, (ghost) => leave(app, ghost), signal);
    if (how.readyAtOnce) room.skipLobby(Boolean(wish.settings?.daily));
  };
  connection.onNotice = notify;
  connection.onEnd = (failure) => {
    joining = null;
    const { code, message, url } = failure;
    if (url) return follow(url, { ...wish, secret: connection.wish.secret }, how.readyAtOnce);
    if (code === "bad_settings" && how.form?.isOpen) {
      app.home.sayBusy("");
      return how.form.showRefusal(failure);
    }
    closeDialog();
    const roomNow = wasIn ? connection.path : undefined;
    const complaint = `${message} ${REMEDIES[code] ?? ""}`.trim();
    const home = app.showHome(code === "no_such_room" ? "" : roomNow, complaint);
    if (code === "replaced") {
      home.leadWith("Take it back", () => enter(app, connection.path, connection.wish));
    } else if (code === "bad_password") {
      const asked = wasIn ? connection.wish : wish;
      const again = () => enter(app, roomNow ?? path, { ...asked, ...whoAmI(app) }, how);
      home.askForPassword(message, again, !wasIn && Boolean(wish.settings));
    }
  };
}

/** A name and the secret that it goes with. @param {App} app */
function whoAmI(app) {
  return { name: app.home.typedName, secret: playerSecret() };
}

/** @param {App} app @param {Settings} settings @param {How} [how] */
export function makeRoom(app, settings, how) {
  enter(app, "new", { role: "racer", ...whoAmI(app), settings }, how);
}

/** In a room of one's own, at once. @param {App} app @param {Settings} settings */
export function raceAlone(app, settings) {
  makeRoom(app, settings, { readyAtOnce: true });
}

/** @param {App} app @param {string} [ghost] A replay to race against next. */
function leave(app, ghost) {
  app.showHome("");
  if (ghost) raceAlone(app, { ghost });
}

/** Go to the server that has the room. Passwords and keys stay behind.
 * @param {string} url @param {Wish} wish @param {boolean} [readyAtOnce] */
function follow(url, { role, name, settings, secret = "" }, readyAtOnce) {
  const target = new URL(url);
  const join = encodeURIComponent(JSON.stringify({ role, name, settings, readyAtOnce }));
  const player = target.origin === location.origin ? "" : `player=${encodeURIComponent(secret)}&`;
  target.hash = `${player}join=${join}`;
  if (target.protocol.startsWith("http")) location.replace(target);
}

/**
 * Go on with what another server sent this tab here for.
 * @param {App} app @param {string} path @param {Wish & {readyAtOnce?: boolean}} carried
 * @param {string | null} secret @param {string} query
 */
export function enterAsCarried(app, path, { role, name, settings, readyAtOnce }, secret, query) {
  carrySecret(secret);
  if (name) keepName(playerSecret(), "name", name);
  dispatchEvent(new Event("playerchange"));
  enter(app, settings ? `new${query}` : path, { role, name, settings }, { readyAtOnce });
}

/** @param {App} app */
export async function offerNewRoom(app) {
  try {
    const form = new SettingsForm(await loadForm(), {}, "Make the room", (settings) => {
      makeRoom(app, settings, { form });
    });
    openDialog("Make a room", form.element);
  } catch (error) {
    notify(/** @type {Error} */ (error).message);
  }
}

/** @param {App} app */
export function offerTeams(app) {
  const answers = [2, 3, 4].map((teams) => {
    const choice = answer(`${teams} teams`, () => makeRoom(app, { party: true, teams }));
    choice.append(...TEAMS.slice(0, teams).map((_, team) => teamMark(team)));
    return choice;
  });
  ask(
    "A party in teams",
    "Everyone is put in a team, and can change before it starts.",
    ...answers,
  );
}

/** @param {App} app @param {string} id */
export async function openReplay(app, id) {
  try {
    const replay = await loadReplay(id);
    new ReplayScreen(id, replay, null, (ghost) => leave(app, ghost), app.nextScreen());
  } catch (error) {
    app.showHome("", `${/** @type {Error} */ (error).message} Check the link, or race instead.`);
  }
}
