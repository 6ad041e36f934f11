// The first screen: a name, and the way into a room.

import { count, wellFormed } from "../core/formatting.js";
import { fetchJson } from "../net/api.js";
import { playerSecret, shownName, typedName } from "../net/identity.js";
import { device, lastRoom, tab } from "../net/storage.js";
import { labPath, roomPath, urlOf } from "../net/urls.js";
import { avatar } from "../parts/avatar.js";
import {
  box,
  button,
  checkbox,
  element,
  fill,
  labelled,
  mount,
  setShown,
  setText,
} from "../parts/dom.js";
import { monthCard } from "./month.js";

/** @import { ListedRoom, Settings } from "../core/messages.js" */

const PARADE = [3, 2, 0, 1, 4, 11];
const TAGLINE = "One maze. Everyone at once. First to the star wins.";
const REFRESH_MS = 5000;

/** It leads with Race, or with the way back to a seat if there is one. */
export class HomeScreen {
  path = "";
  #app;
  #name = element("input", {
    autocomplete: "nickname",
    autocapitalize: "words",
    spellcheck: false,
    maxLength: 64,
    enterKeyHint: "go",
    placeholder: "What the others see",
  });
  #password = element("input", { type: "password", autocomplete: "current-password" });
  #code = element("input", {
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: false,
  });
  #hostKey = element("input", { type: "password", autocomplete: "off" });
  #passwordRow = labelled("Password", this.#password);
  #tagline = element("p");
  #complaint = element("p", { className: "error", role: "alert" });
  #status = element("p", { className: "muted", role: "status" });
  #wayBack = box("row");
  #race = element("button", {}, "Race");
  #rooms = box("home-rooms");
  #secret = ""; // of the player whose name is in the field
  #isNameTyped = false;
  /** @type {{retry: () => void, raceToo: boolean} | null} What a password was needed for. */
  #refused = null;

  /** @param {import("./app.js").App} app @param {AbortSignal} signal */
  constructor(app, signal) {
    this.#app = app;
    this.#passwordRow.hidden = true;
    const faces = PARADE.map((n) => avatar({ id: n }, n % 2 ? "happy" : "calm", 160));
    const title = element("h1", {}, "Maze Race");
    const hero = box("home-hero", box("home-parade", ...faces), title, this.#tagline);
    const parts = [hero, this.#form(), this.#otherWays(), monthCard(signal), this.#rooms];
    mount(element("main", { className: "home" }, ...parts), signal);
    this.#followPlayer();
    addEventListener("storage", () => this.#followPlayer(), { signal });
    addEventListener("playerchange", () => this.#followPlayer(), { signal });
    const timer = setInterval(() => document.hidden || this.#listRooms(), REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    if (!matchMedia("(pointer: coarse)").matches) this.#name.focus();
  }

  /** @param {string} path @param {string} complaint */
  show(path, complaint) {
    const last = path ? null : lastRoom();
    this.path = path;
    this.#refused = null;
    this.sayBusy("");
    setText(this.#complaint, complaint);
    setShown(this.#complaint, complaint);
    this.#invite([]);
    this.#listRooms();
    if (last) this.leadWith(`Back to room ${last.replace("room/", "")}`, () => this.#join(last));
    else this.leadWith("");
  }

  /** Put another button before Race, or with no label, none. @param {string} label @param {() => void} [action] */
  leadWith(label, action) {
    this.#wayBack.replaceChildren(action ? button(label, action, "primary wide") : "");
    setShown(this.#wayBack, action);
    this.#race.className = action ? "wide" : "primary wide";
  }

  /** It takes the place of any complaint. @param {string} words */
  sayBusy(words) {
    this.#complaint.hidden = true;
    setText(this.#status, words);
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
    this.#passwordRow.hidden = false;
    this.#password.focus();
  }

  /** The name in the field. It is empty unless it was typed. */
  get typedName() {
    this.#followPlayer();
    return this.#isNameTyped ? wellFormed(this.#name.value) : "";
  }

  /** This tab or another may have made the browser a different player. */
  #followPlayer() {
    if (this.#secret === playerSecret()) return;
    this.#secret = playerSecret();
    this.#name.value = shownName();
    this.#isNameTyped = Boolean(typedName());
  }

  #form() {
    const more = element(
      "details",
      {},
      element("summary", {}, "I have a code or a host key"),
      labelled("Room code", this.#code),
      labelled("Host key", this.#hostKey),
    );
    const watch = button("Watch", () => this.#join(this.#typedPath(), "watcher"), "quiet");
    const form = element(
      "form",
      { className: "card" },
      labelled("Name", this.#name),
      this.#passwordRow,
      this.#complaint,
      this.#wayBack,
      box("row", this.#race, watch),
      this.#status,
      more,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.#refused?.raceToo) this.#go(this.#refused.retry);
      else this.#join(this.#typedPath());
    };
    this.#name.oninput = () => {
      this.#isNameTyped = true;
    };
    this.#password.onkeydown = (event) => {
      if (event.key !== "Enter" || !this.#refused) return;
      event.preventDefault();
      this.#go(this.#refused.retry);
    };
    return form;
  }

  #otherWays() {
    const app = this.#app;
    /** @param {Settings} settings */
    const make = (settings) => this.#go((ways) => ways.makeRoom(app, settings));
    const showTables = () => this.#go(async (ways) => (await ways.tables()).showTables());
    const sound = checkbox("Sound", device.get("sound") === "on", async (on) => {
      (await import("../parts/sound.js")).setSound(on);
    });
    const starts = box(
      "home-starts",
      button("Start a party", () => make({ party: true })),
      button("Party in teams", () => this.#go((ways) => ways.offerTeams(app))),
      button("Daily maze", () => this.#go((ways) => ways.raceAlone(app, { daily: true }))),
      button("Make a room", () => this.#go((ways) => ways.offerNewRoom(app))),
    );
    const lab = element("a", { className: "button quiet", href: urlOf(labPath) }, "Lab");
    const links = box("row", button("Leaderboard", showTables, "quiet"), lab, sound);
    return element("nav", { ariaLabel: "More" }, starts, links);
  }

  #typedPath() {
    const code = wellFormed(this.#code.value).trim();
    return code ? roomPath(code) : this.path;
  }

  /** @param {string} path @param {"racer" | "watcher"} role */
  #join(path, role = "racer") {
    const host_key = wellFormed(this.#hostKey.value).trim() || undefined;
    const wish = { role, name: this.typedName, secret: this.#secret, host_key };
    this.#go((ways) => ways.enter(this.#app, path, wish));
  }

  /** @param {Parameters<import("./app.js").App["load"]>[0]} action */
  #go(action) {
    if (this.#password.value) tab.set("password", wellFormed(this.#password.value));
    this.#refused = null;
    this.#app.load(action);
  }

  /** @param {ListedRoom[]} rooms */
  #invite(rooms) {
    const code = this.path.replace("room/", "").toUpperCase();
    const isParty = rooms.some((room) => room.code === "main" && room.settings.party);
    let words = TAGLINE;
    if (isParty) words = "A party is on here. Type your name, and press Race to join it.";
    if (code) words = `You are invited to room ${code}.`;
    setText(this.#tagline, words);
  }

  async #listRooms() {
    // On a server with a password there is no list until it has been given.
    const rooms = /** @type {ListedRoom[]} */ (await fetchJson("api/rooms").catch(() => []));
    this.#invite(rooms);
    fill(this.#rooms, rooms, () => {
      const list = element("ul", {}, ...rooms.map((room) => this.#roomItem(room)));
      return rooms.length ? [box("card", element("h2", {}, "Rooms"), list)] : [];
    });
  }

  /** @param {ListedRoom} room */
  #roomItem({ code, url, racers, phase, description }) {
    const link = element(
      "a",
      { href: url },
      element("b", {}, code === "main" ? "Main room" : `Room ${code}`),
      `${count(racers, "racer")}, ${phase === "lobby" ? "in the lobby" : "racing"}`,
      element("small", { className: "muted" }, description),
    );
    link.onclick = (event) => {
      event.preventDefault();
      this.#app.showHome(roomPath(code));
      if (this.#name.value) this.#join(this.path);
      else this.#name.focus();
    };
    return element("li", {}, link);
  }
}
