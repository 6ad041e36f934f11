// The first screen: a name, and the way into a room. The rest of the page loads when it is needed.

import { wellFormed } from "../core/formatting.js";
import { device, lastRoom, seatKey, tab } from "../net/storage.js";
import { inCluster, openedTv, openedUrl, roomPath, showPath, tvPath } from "../net/urls.js";
import { avatar } from "../parts/avatar.js";
import { byId, inputById, setText, show } from "../parts/dom.js";
import { showMonth } from "./month.js";
import { listRooms } from "./room_list.js";

/** @import { Settings } from "../core/messages.js" */

const PARADE = [3, 2, 0, 1, 4, 11];
const TAGLINE = byId("tagline").textContent ?? "";

/** @param {string} id */
const typed = (id) => wellFormed(inputById(id).value);

/** Ask for all the other modules at once, so that no import waits for another. */
function preload() {
  const { content } = /** @type {HTMLTemplateElement} */ (byId("later"));
  for (const link of content.querySelectorAll("link")) {
    link.href = new URL(link.getAttribute("href") ?? "", openedUrl).href;
  }
  document.head.append(content);
}

/**
 * Someone who has come to join others must not be drawn to the button that makes a new room.
 * @param {string} path @param {import("../core/messages.js").ListedRoom[]} rooms
 */
function showInvitation(path, rooms) {
  const code = path.replace("room/", "").toUpperCase();
  const isParty = rooms.some((room) => room.code === "main" && room.settings.party);
  const party = isParty ? "A party is on here. Type your name, and press Race to join it." : "";
  const invitation = code ? `You are invited to room ${code}.` : party;
  setText(byId("tagline"), invitation || TAGLINE);
  byId("party").classList.toggle("inviting", !invitation);
}

export class HomeScreen {
  path = "";
  /** @type {{retry: () => void, raceToo: boolean} | null} What a password was needed for. */
  #refused = null;

  constructor() {
    inputById("name").value = device.get("name") ?? "";
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      if (this.#refused?.raceToo) this.#retry();
      else this.#join("racer");
    };
    byId("password").onkeydown = (event) => {
      if (event.key !== "Enter" || !this.#refused) return;
      event.preventDefault();
      this.#retry();
    };
    byId("watch").onclick = () => this.#join("watcher");
    byId("daily").onclick = () => this.raceAlone({ daily: true });
    byId("party").onclick = () => {
      const wish = {
        role: /** @type {const} */ ("racer"),
        name: this.name,
        settings: { party: true },
      };
      this.#then((ways) => ways.enter(this, "new", wish));
    };
    inputById("sound").checked = device.get("sound") === "on";
    inputById("sound").onchange = async () => {
      (await import("../parts/sound.js")).setSound(inputById("sound").checked);
    };
    byId("parade").append(
      ...PARADE.map((n) => avatar({ colour: n, character: n }, n % 2 ? "happy" : "calm", 160)),
    );
    byId("leaders").onclick = () =>
      this.#then(async (ways) => (await ways.leaderboard()).showLeaderboard("Month"));
    byId("make").onclick = () => this.#then((ways) => ways.offerNewRoom(this));
    addEventListener("hashchange", () => location.reload());
    for (const press of ["pointerdown", "keydown"])
      addEventListener(press, preload, { once: true });
  }

  get name() {
    return typed("name");
  }

  /** Go on with what the address asks for, or else with this tab's seat. @param {string} path */
  open(path) {
    const { hash, search } = location;
    const fragment = new URLSearchParams(hash.slice(1).replaceAll("+", "%2B"));
    const [carried, secret] = [inCluster && fragment.get("join"), fragment.get("player")];
    const seat = tab.get(seatKey(path));
    if (fragment.get("password")) tab.set("password", fragment.get("password"));
    if (openedTv) {
      this.#then(async (ways) => (await ways.tv()).watchOnTv(this, path));
      return;
    }
    if (path.startsWith("replay/")) {
      this.#then((ways) => ways.openReplay(this, path.replace("replay/", "")));
      return;
    }
    this.show(path);
    if (hash.startsWith("#players/")) {
      this.#then(async (ways) =>
        (await ways.leaderboard()).showPlayer(hash.replace("#players/", "")),
      );
    } else if (carried) {
      this.#then((ways) => ways.enterAsCarried(this, JSON.parse(carried), secret, search));
    } else if (secret !== null) {
      this.#then(async (ways) => (await ways.otherPlayer()).offerPlayer(this, secret));
    } else if (seat) {
      this.#then((ways) => ways.enter(this, path, JSON.parse(seat)));
    }
  }

  /** @param {string} path @param {string} [complaint] */
  show(path, complaint = "") {
    this.path = path;
    this.#refused = null;
    showPath(openedTv ? tvPath(path) : path);
    show({ home: true, room: false, "join-error": complaint });
    setText(byId("join-error"), complaint);
    showInvitation(path, []);
    const last = path ? null : lastRoom();
    show({ back: last });
    setText(byId("back"), `Back to room ${last?.replace("room/", "")}`);
    byId("back").onclick = () => {
      this.show(last ?? "");
      this.#join("racer");
    };
    showMonth();
    const choose = (/** @type {string} */ code) => {
      this.show(roomPath(code));
      if (this.name) this.#join("racer");
      else byId("name").focus();
    };
    listRooms(choose, (rooms) => showInvitation(this.path, rooms));
    if (!matchMedia("(pointer: coarse)").matches) byId("name").focus();
  }

  /**
   * @param {string} sentence
   * @param {() => void} retry What to go on with once it has been typed.
   * @param {boolean} raceToo Whether Race goes on with that as well, as Enter does.
   */
  askForPassword(sentence, retry, raceToo) {
    this.show(this.path, `${sentence} Ask the host for it, and type it here.`);
    this.#refused = { retry, raceToo };
    tab.set("password", null);
    show({ "password-row": true });
    byId("password").focus();
  }

  /** In a room of one's own, at once. @param {Settings} settings */
  raceAlone(settings) {
    this.show("");
    const wish = { role: /** @type {const} */ ("racer"), name: this.name, settings };
    this.#then((ways) => ways.enter(this, "new", wish, { readyAtOnce: true }));
  }

  /** @param {"racer" | "watcher"} role */
  #join(role) {
    const code = typed("code").trim();
    const wish = { role, name: this.name, host_key: typed("host-key").trim() || undefined };
    this.#then((ways) => ways.enter(this, code ? roomPath(code) : this.path, wish));
  }

  #retry() {
    const retry = this.#refused?.retry;
    if (retry) this.#then(retry);
  }

  /** @param {(ways: typeof import("./ways_in.js")) => unknown} action */
  async #then(action) {
    if (typed("password")) tab.set("password", typed("password"));
    this.#refused = null;
    preload();
    try {
      await action(await import("./ways_in.js"));
    } catch (error) {
      this.show(this.path, "The rest of the page did not load. Check your connection, and reload.");
      if (!(error instanceof TypeError)) throw error;
    }
  }
}
