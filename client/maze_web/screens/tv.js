// A shared screen. It watches one room for good, and needs no clicks, even after a restart.

import { count, isolated } from "../core/formatting.js";
import { screenDue } from "../core/screen_due.js";
import { Connection } from "../net/connection.js";
import { seatKey, tab } from "../net/storage.js";
import { showPath, tvPath } from "../net/urls.js";
import { keepAwake } from "../parts/browser.js";
import { Chat } from "../parts/chat.js";
import { soundCues } from "../parts/cues.js";
import { box, button, element, mount, setShown, setText, within } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";
import { askForHostKey } from "../parts/host_key.js";
import { invitation } from "../parts/invitation.js";
import { NextRace } from "../parts/next_race.js";
import { notify, offlineBanner } from "../parts/notices.js";
import { Podium } from "../parts/podium.js";
import { RaceView } from "../parts/race_view.js";
import { lobbyRows, resultRows } from "../parts/rows.js";
import { Stage } from "../parts/stage.js";
import { Standings } from "../parts/standings.js";
import { TeamTable } from "../parts/teams.js";
import { Verdict } from "../parts/verdict.js";

/**
 * @typedef {import("../core/race.js").Race} Race
 * @typedef {import("../parts/rows.js").Row} Row
 * @typedef {(race: Race | null, nowMs: number) => number} Draw Returns when it is next needed, in ms.
 */

const RETRY_MS = 3000;
const CLOCK_MS = 250;
const PAGE_ROWS = 30;
const PAGE_MS = 6000;
const REASON_MS = 4000;
const COLUMN_ROWS = 12; // any more take two columns
const ROOMY_ROWS = 10; // in a column of any more, rows are small and have no notes

/** It is kept apart from a seat's, so that a host's tab never brings its key to a TV.
 * @param {string} path */
const tvKey = (path) => `tv ${seatKey(path)}`;

/** @param {import("./app.js").App} app @param {string} path @param {string | null} [key] */
export function watchOnTv(app, path, key) {
  const kept = JSON.parse(tab.get(tvKey(path)) ?? "{}");
  const wish = { ...kept, role: "watcher", name: "TV", host_key: key ?? kept.host_key };
  const connection = new Connection(path, wish, tvKey);
  showPath(tvPath(path));
  connection.onChange = () => {
    if (connection.online) new TvScreen(connection, openTv(app));
  };
  connection.onNotice = notify;
  connection.onEnd = ({ code, message, url }) => {
    const again = () => watchOnTv(app, path, key);
    if (url?.startsWith("http")) {
      location.replace(`${url.replace(/\/$/, "")}/tv`);
    } else if (code === "bad_password") {
      app.showHome(path).askForPassword(message, again, true);
    } else if (code === "kicked") {
      app.showHome(path, message);
    } else if (code === "bad_host_key") {
      notify(message);
      watchOnTv(app, path);
    } else {
      const words = element("h1", {}, `${message} This screen keeps trying.`);
      mount(element("main", { className: "tv screen is-waiting" }, words), openTv(app));
      setTimeout(again, RETRY_MS);
    }
  };
}

/** Returns the screen's signal. @param {import("./app.js").App} app */
function openTv(app) {
  const signal = app.nextScreen();
  const { classList } = document.documentElement;
  classList.add("across-a-room");
  signal.addEventListener("abort", () => classList.remove("across-a-room"));
  keepAwake(signal);
  return signal;
}

/** The table fills its box with up to 30 rows. Any more are shown a page at a time. */
class TvTable extends Standings {
  /** In a race, the leaders stay in view. @param {Row[]} rows */
  drawLive(rows) {
    super.drawLive(rows.slice(0, PAGE_ROWS), null);
  }

  /** @param {Row[]} rows */
  draw(rows) {
    const racers = rows.filter(({ looks }) => looks);
    const pages = Math.ceil(racers.length / PAGE_ROWS) || 1;
    const first = (Math.floor(performance.now() / PAGE_MS) % pages) * PAGE_ROWS;
    const shown = Math.min(racers.length, PAGE_ROWS) || 1;
    const hasTwoColumns = shown > COLUMN_ROWS;
    const down = hasTwoColumns ? Math.ceil(shown / 2) : shown;
    this.element.style.setProperty("--rows", String(down));
    this.element.classList.toggle("in-columns", hasTwoColumns);
    this.element.classList.toggle("dense", down > ROOMY_ROWS);
    super.draw(racers.slice(first, first + PAGE_ROWS), null);
  }
}

/** The way in stays in its corner, and the rest changes with the room's phase. */
class TvScreen {
  #connection;
  #state;
  #signal;
  #redraw;
  #table;
  #element;
  #teams = new TeamTable();
  #aboveTable = box("tv-above-table");
  #reason = element("p", { className: "tv-reason" });
  #heading = box("tv-heading");
  #middle = box("tv-middle");
  #foot = box("tv-foot");
  #corner = box("tv-corner");
  #key;
  #invitation;
  /** @type {{key: string, draw: Draw, open: AbortController} | null} */
  #shown = null;

  /** @param {Connection} connection @param {AbortSignal} signal */
  constructor(connection, signal) {
    this.#connection = connection;
    this.#state = connection.state;
    this.#signal = signal;
    this.#redraw = new Frames((nowMs) => this.#draw(nowMs), signal).request;
    this.#table = new TvTable(this.#redraw, signal);
    this.#invitation = invitation(connection);
    this.#key = button("Show the maze", () => askForHostKey(connection), "small");
    this.#element = element(
      "main",
      { className: "tv screen" },
      box("tv-top", element("h1", {}, "Maze Race"), this.#heading, this.#key),
      this.#middle,
      box("tv-table", this.#aboveTable, this.#table.element, this.#reason),
      this.#foot,
      this.#corner,
    );
    mount(this.#element, signal);
    const chat = new Chat(connection, signal);
    const showOffline = offlineBanner(signal);
    connection.onChange = (message) => {
      if (message) chat.hear(message);
      showOffline(!connection.online);
      this.#redraw();
    };
    this.#redraw();
  }

  /** @param {number} nowMs */
  #draw(nowMs) {
    const state = this.#state;
    if (!state.phase) return null;
    const { screen, race } = screenDue(state, nowMs);
    const key = `${screen} ${race?.number}`;
    if (key !== this.#shown?.key) {
      this.#shown?.open.abort();
      const open = within(this.#signal);
      this.#element.className = `tv screen is-${screen}`;
      this.#corner.replaceChildren(this.#invitation);
      this.#shown = { key, open, draw: this.#open(screen, open.signal) };
    }
    const hasFog = race ? race.fog : state.lobby.settings.fog;
    setShown(this.#key, hasFog && !this.#connection.wish.host_key);
    soundCues(state, nowMs);
    this.#drawReason(nowMs);
    return this.#shown.draw(race, nowMs);
  }

  /** Why each bot that has stopped did so, in turn. A row has no room for it.
   * @param {number} nowMs */
  #drawReason(nowMs) {
    const stopped = [...this.#state.players.values()].filter(({ out }) => out);
    const player = stopped.at(Math.floor(nowMs / REASON_MS) % stopped.length);
    setShown(this.#reason, player);
    if (player) setText(this.#reason, `${isolated(player.name)} ${player.out}`);
  }

  /** @param {import("../core/screen_due.js").Due["screen"]} screen @param {AbortSignal} signal @returns {Draw} */
  #open(screen, signal) {
    if (screen === "race") return this.#openRace(signal);
    const next = new NextRace(screen === "podium");
    this.#foot.replaceChildren(next.element);
    this.#aboveTable.replaceChildren(this.#teams.element);
    const draw = screen === "lobby" ? this.#openLobby() : this.#openOutcome(screen, signal);
    return (race, nowMs) => {
      next.draw(this.#state, nowMs);
      this.#teams.draw(this.#state, race ? race.results?.teams : this.#state.lobby.teams);
      return draw(race, nowMs);
    };
  }

  /** @returns {Draw} */
  #openLobby() {
    const here = element("h2");
    this.#heading.replaceChildren(here);
    this.#middle.replaceChildren(this.#invitation);
    return () => {
      setText(here, `${count(this.#state.players.size, "racer")} here`);
      this.#table.draw(lobbyRows(this.#state));
      return CLOCK_MS;
    };
  }

  /** @param {AbortSignal} signal @returns {Draw} */
  #openRace(signal) {
    const view = new RaceView(this.#state, this.#table, this.#redraw, signal);
    this.#heading.replaceChildren(view.headline.element, view.facts.element);
    this.#middle.replaceChildren(view.stage.element);
    this.#foot.replaceChildren();
    this.#aboveTable.replaceChildren(view.trays.element);
    return (race, nowMs) => (race ? view.draw(race, nowMs) : CLOCK_MS);
  }

  /** @param {"results" | "podium"} screen @param {AbortSignal} signal @returns {Draw} */
  #openOutcome(screen, signal) {
    const state = this.#state;
    const verdict = new Verdict();
    const middle =
      screen === "podium" ? new Podium() : new Stage(this.#redraw, signal, this.#table.choose);
    this.#heading.replaceChildren(verdict.heading);
    this.#middle.replaceChildren(middle.element);
    let listedMs = -Infinity;
    return (race, nowMs) => {
      if (!race?.results) return CLOCK_MS;
      const isPlaying =
        middle instanceof Stage && middle.drawShow(state, race, this.#table.chosen, nowMs);
      if (isPlaying && nowMs - listedMs < CLOCK_MS) return 0;
      listedMs = nowMs;
      verdict.draw(state, race, race.results);
      this.#table.draw(resultRows(state, race.results));
      if (middle instanceof Podium) middle.draw(state, race.results);
      return isPlaying ? 0 : CLOCK_MS;
    };
  }
}
