// The first screen: a name, and the way into a room.

import { wellFormed } from "../core/formatting.js";
import { Connection, savedSeat } from "../net/connection.js";
import { adoptSecret, playerSecret } from "../net/identity.js";
import { device, tab } from "../net/storage.js";
import { roomPath, showPath } from "../net/urls.js";
import { byId, inputById, setText, show } from "../parts/dom.js";
import { closeDialog, notify, openDialog } from "../parts/notices.js";
import { loadForm, settingsForm, withLabels } from "../parts/settings_form.js";
import { showBoard, showPlayer } from "./boards.js";
import { RoomScreen } from "./room.js";
import { listRooms } from "./room_list.js";

/** @import { Failure, Hello, Settings } from "../core/messages.js" */

/** @type {Record<string, string | undefined>} */
const REMEDIES = {
  bad_password: "Ask the host for it, and type it here.",
  bad_host_key: "Check the key, or clear it to join without.",
  bad_protocol: "Reload the page.",
  replaced: "Carry on there, or join again here.",
  shutting_down: "Try again when it is back.",
  server_error: "Join again.",
  unreachable: "Check your connection, and try again.",
};
const TAGLINE = byId("tagline").textContent ?? "";

/** @param {string} id */
const typed = (id) => wellFormed(inputById(id).value);

export class HomeScreen {
  #path = "";
  /** @type {Connection | null} */
  #joining = null;

  constructor() {
    inputById("name").value = device.get("name") ?? "";
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      this.#join("racer");
    };
    byId("watch").onclick = () => this.#join("watcher");
    byId("daily").onclick = () => {
      if (typed("name").trim()) return this.raceAlone({ daily: true });
      this.show(this.#path, "Type a name first, for the daily table.");
      byId("name").focus();
    };
    byId("leaders").onclick = () => showBoard("People");
    addEventListener("hashchange", () => location.reload());
    byId("make").onclick = () => this.#offerSettings();
  }

  /** Resume this tab's seat, or go on with what another server sent it here for, or else ask.
   * @param {string} path */
  open(path) {
    const { hash } = location;
    const fragment = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));
    const carried = fragment.get("join");
    if (adoptSecret(fragment.get("player"), !carried) && !carried) {
      device.set("player", null);
      notify("This device now races as that player.");
    }
    const query = location.search;
    const seat = savedSeat(path);
    this.show(path);
    if (hash.startsWith("#players/")) {
      showPlayer(hash.replace("#players/", ""));
    } else if (carried) {
      const { role, name, settings } = JSON.parse(carried);
      inputById("name").value = name;
      this.#enter(settings ? `new${query}` : path, { role, name, settings });
    } else if (seat) {
      this.#enter(path, seat);
    }
  }

  /** @param {string} path @param {string} [complaint] */
  show(path, complaint = "") {
    this.#path = path;
    showPath(path);
    show({ home: true, room: false, "join-error": complaint });
    setText(byId("join-error"), complaint);
    const code = path.replace("room/", "").toUpperCase();
    setText(byId("tagline"), code ? `You are invited to room ${code}.` : TAGLINE);
    listRooms((chosen) => {
      this.show(roomPath(chosen));
      if (typed("name")) this.#join("racer");
      else byId("name").focus();
    });
    if (!matchMedia("(pointer: coarse)").matches) byId("name").focus();
  }

  /** In a room of one's own, at once. @param {Settings} settings */
  raceAlone(settings) {
    this.show("");
    this.#enter("new", { role: "racer", name: typed("name"), settings });
  }

  /** @param {Hello["role"]} role */
  #join(role) {
    const code = typed("code").trim();
    const host_key = typed("host-key").trim() || undefined;
    this.#enter(code ? roomPath(code) : this.#path, { role, name: typed("name"), host_key });
  }

  async #offerSettings() {
    try {
      const form = settingsForm(await loadForm(), {}, "Make the room", (settings, complain) => {
        this.#enter("new", { role: "racer", name: typed("name"), settings }, complain);
      });
      openDialog("Make a room", form);
    } catch (error) {
      notify(/** @type {Error} */ (error).message);
    }
  }

  /** @param {string} path @param {Hello} hello @param {(sentence: string) => void} [complain] */
  #enter(path, hello, complain) {
    if (hello.name) device.set("name", hello.name);
    if (typed("password")) tab.set("password", typed("password"));
    this.#joining?.leave();
    const connection = new Connection(path, hello);
    this.#joining = connection;
    /** @type {RoomScreen | null} */
    let room = null;
    connection.onChange = () => {
      if (!connection.online) return;
      this.#joining = null;
      inputById("code").value = "";
      closeDialog();
      showPath(connection.path);
      room = new RoomScreen(connection, (ghost) =>
        ghost ? this.raceAlone({ ghost }) : this.show(""),
      );
      const atOnce = !complain && (hello.settings?.daily || hello.settings?.ghost);
      if (atOnce) connection.send({ type: "ready", ready: true });
    };
    connection.onNotice = (sentence) => notify(withLabels(sentence));
    connection.onEnd = (failure) => {
      room?.close();
      if (failure.url) return follow(failure.url, hello);
      if (failure.code === "bad_settings" && complain) return complain(failure.message);
      this.#refused(room ? connection.path : this.#path, failure);
    };
  }

  /** @param {string} path @param {Failure} failure */
  #refused(path, { code, message }) {
    closeDialog();
    this.show(code === "no_such_room" ? "" : path, `${message} ${REMEDIES[code] ?? ""}`.trim());
    if (code !== "bad_password") return;
    tab.set("password", null);
    show({ "password-row": true });
    byId("password").focus();
  }
}

/** Go to the server that has the room. Passwords and keys stay behind. @param {string} url @param {Hello} hello */
function follow(url, { role, name, settings }) {
  const target = new URL(url);
  const join = encodeURIComponent(JSON.stringify({ role, name, settings }));
  const secret =
    target.origin === location.origin ? "" : `player=${encodeURIComponent(playerSecret())}&`;
  target.hash = `${secret}join=${join}`;
  if (target.protocol.startsWith("http")) location.replace(target);
}
