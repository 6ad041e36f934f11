// The month's table, the ratings, the daily table and a player's page, each in the dialog.

import { monthName, raceTime, rating, seasonTitle } from "../core/formatting.js";
import { ApiError, fetchJson, ownQuery } from "../net/api.js";
import { playerSecret } from "../net/identity.js";
import { device } from "../net/storage.js";
import { urlOf } from "../net/urls.js";
import { openDialog } from "../parts/dialog.js";
import { box, button, element } from "../parts/dom.js";
import { playerHistory, replayLink, shareLine } from "../parts/history.js";
import { table } from "../parts/table.js";
import { mergeForm } from "./merge.js";
import { playerLink, waysBack } from "./other_player.js";

/**
 * @import { Daily, Leaderboard, PlayerPage, Season } from "../core/messages.js"
 * @typedef {"Month" | "People" | "Bots" | "Daily" | "You"} Tab
 */

/** @type {Tab[]} */
const TABS = ["Month", "People", "Bots", "Daily", "You"];
/** @type {Tab[]} In the order in which they are tried. */
const PUBLIC_TABS = ["Month", "People", "Daily", "Bots"];
const DAY_MS = 86_400_000;

/** It opens on the first tab that has someone in it. @param {Tab} [first] The one to try first. */
export function showTables(first) {
  new Tables().showFirstFilled(first ? [first, ...PUBLIC_TABS] : PUBLIC_TABS);
}

/** @param {string} id */
export function showPlayer(id) {
  new Tables().showPlayer(id);
}

/** The dialog, with its tabs. What it was asked for last is what it shows. */
class Tables {
  #tabs = TABS.map((tab) => button(tab, () => this.show(tab), "small"));
  #content = box("tables-content form");
  #asked = 0;

  constructor() {
    openDialog("Leaderboard", box("tables", box("tables-tabs", ...this.#tabs), this.#content));
  }

  /** @param {Tab} tab @param {string} [when] A month or a day, if not the present one. */
  show(tab, when) {
    return this.#load(tab, this.#nodes(tab, when));
  }

  /** @param {string} id @param {Node[]} before */
  showPlayer(id, ...before) {
    const page = playerPage(this, id).then((nodes) => [...before, ...nodes]);
    return this.#load(null, page);
  }

  /** @param {Tab[]} tabs */
  async showFirstFilled(tabs) {
    const loading = tabs.map((tab) => this.#nodes(tab));
    this.#content.replaceChildren("Loading…");
    const loaded = await Promise.all(loading.map((nodes) => nodes.catch(() => [])));
    const filled = loaded.findIndex((nodes) =>
      nodes.some((node) => node instanceof HTMLTableElement),
    );
    const index = Math.max(filled, 0);
    if (!this.#asked) this.#load(tabs[index], loading[index]);
  }

  /** @param {Tab} tab @param {string} [when] @returns {Promise<Node[]>} */
  #nodes(tab, when) {
    if (tab === "You") return ownPage(this);
    if (tab === "Month") return monthTable(this, when);
    if (tab === "Daily") return dailyTable(this, when);
    return leaders(this, tab);
  }

  /** @param {Tab | null} chosen @param {Promise<Node[]>} loading */
  async #load(chosen, loading) {
    this.#asked += 1;
    const asked = this.#asked;
    for (const [index, tab] of this.#tabs.entries())
      tab.ariaPressed = String(TABS[index] === chosen);
    this.#tabs[TABS.indexOf(chosen ?? "Month")].focus();
    this.#content.replaceChildren("Loading…");
    const nodes = await loading.catch(complaint);
    if (asked === this.#asked) this.#content.replaceChildren(...nodes);
  }
}

/** @param {unknown} error */
function complaint(error) {
  if (!(error instanceof ApiError)) throw error;
  return [error.status === 401 ? "Join with the password first." : error.message];
}

/** @param {Tables} tables @param {{player: string, name: string}} named */
function playerAnchor(tables, { player, name }) {
  const link = element("a", { href: urlOf(`#players/${player}`), dir: "auto" }, name);
  link.onclick = (event) => {
    event.preventDefault();
    tables.showPlayer(player);
  };
  return link;
}

/**
 * @param {Tables} tables @param {{player: string, name: string}} named
 * @param {number} place @param {(Node | string | number)[]} figures
 */
function playerRow(tables, named, place, ...figures) {
  const own = named.player === device.get("player");
  return { cells: [place, playerAnchor(tables, named), ...figures], own };
}

/** @param {Tables} tables @param {string} [month] */
async function monthTable(tables, month) {
  const path = `api/season?${ownQuery()}${month ? `&month=${month}` : ""}`;
  const season = /** @type {Season} */ (await fetchJson(path));
  const rows = season.table.map((each) =>
    playerRow(tables, each, each.place, each.points, each.days),
  );
  const champions = season.champions.map((each) => {
    const open = button(monthName(each.month), () => tables.show("Month", each.month), "small");
    return { cells: [open, playerAnchor(tables, each)] };
  });
  const note =
    "Your first match of a day in the main room gives up to 10 points, and finishing the daily maze gives 1. Your best 12 days count.";
  return [
    element("h3", {}, seasonTitle(season)),
    table(["#", "Player", "Points", "Days"], rows),
    element("p", { className: "muted" }, note),
    ...(champions.length ? [table(["Month", "Champion"], champions)] : []),
  ];
}

/** @param {Tables} tables @param {"People" | "Bots"} tab */
async function leaders(tables, tab) {
  const pools = /** @type {Leaderboard} */ (await fetchJson(`api/leaderboard?${ownQuery()}`));
  const rows = (tab === "People" ? pools.people : pools.bots).map((each) =>
    playerRow(
      tables,
      each,
      each.place,
      rating(each.rating, each.provisional),
      each.races,
      each.wins,
    ),
  );
  const note = "Races in the main room are rated. A ? marks a provisional rating.";
  return [
    table(["#", "Player", "Rating", "Races", "Wins"], rows),
    element("p", { className: "muted" }, note),
  ];
}

/** With the secret, the answer has this player's own replay of today's maze.
 * @param {string} path */
function fetchAsPlayer(path) {
  return fetchJson(path, { "Maze-Secret": playerSecret() });
}

/** @param {Tables} tables @param {string} label @param {string} date @param {number} days */
function otherDayButton(tables, label, date, days) {
  const day = new Date(Date.parse(date) + days * DAY_MS);
  const made = button(label, () => tables.show("Daily", day.toISOString().split("T")[0]), "small");
  made.disabled = day > new Date();
  made.dataset.repeats = "";
  return made;
}

/** @param {Tables} tables @param {string} [date] */
async function dailyTable(tables, date) {
  const path = date ? `api/daily?date=${date}` : "api/daily";
  const daily = /** @type {Daily} */ (await fetchAsPlayer(path));
  const times = daily.table.map((each) => each.time_ms);
  const rows = daily.table.map((each) => {
    const place = times.indexOf(each.time_ms) + 1;
    const time = each.time_ms ? raceTime(each.time_ms) : "–";
    return playerRow(tables, each, place, replayLink(time, each.replay), each.moves);
  });
  const own = daily.table.find((each) => each.player === device.get("player"));
  const before = otherDayButton(tables, "Day before", daily.date, -1);
  const after = otherDayButton(tables, "Day after", daily.date, 1);
  const note = `First attempts on ${daily.date}. A new maze comes at midnight UTC, and then everyone's replay can be watched.`;
  return [
    element("div", { className: "row" }, before, after),
    ...(own?.share ? [shareLine(own.share)] : []),
    table(["#", "Player", "Time", "Moves"], rows),
    element("p", { className: "muted" }, note),
  ];
}

/** @param {Tables} tables */
async function ownPage(tables) {
  const own = device.get("player");
  const page = own ? await playerPage(tables, own).catch(complaint) : [];
  return [element("div", { className: "form" }, ...page), playerLink(), waysBack()];
}

/** @param {Tables} tables @param {string} id @returns {Promise<Node[]>} */
async function playerPage(tables, id) {
  const path = `api/players/${encodeURIComponent(id)}`;
  const page = /** @type {PlayerPage} */ (await fetchAsPlayer(path));
  const done = element("b", { role: "status" }, "They are one player now.");
  const showMerged = () => tables.showPlayer(page.player, done);
  return [
    element("h3", { dir: "auto" }, page.name),
    ...playerHistory(page),
    mergeForm(page, showMerged),
  ];
}
