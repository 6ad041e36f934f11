// The month's table, the ratings, the daily table and a player's page, each in the dialog.

import { monthName, raceTime, rating, seasonTitle } from "../core/formatting.js";
import { ApiError, fetchJson, ownQuery } from "../net/api.js";
import { playerSecret } from "../net/identity.js";
import { device } from "../net/storage.js";
import { urlOf } from "../net/urls.js";
import { button, element } from "../parts/dom.js";
import { playerHistory, replayLink, shareLine } from "../parts/history.js";
import { openDialog } from "../parts/notices.js";
import { table } from "../parts/table.js";
import { mergeForm } from "./merge.js";
import { playerLink, waysBack } from "./other_player.js";

/**
 * @import { Daily, Leaderboard, PlayerPage, Season } from "../core/messages.js"
 * @typedef {"Month" | "People" | "Bots" | "Daily" | "You"} Tab
 */

/** @type {Tab[]} */
const TABS = ["Month", "People", "Bots", "Daily", "You"];
const DAY_MS = 86_400_000;

/** @param {Tab} tab @param {string} [when] A month or a day, if not the present one. */
export function showLeaderboard(tab, when) {
  if (tab === "You") return showIn(tab, ownPage, playerLink(), waysBack());
  if (tab === "Month") return showIn(tab, () => monthTable(when));
  if (tab === "Daily") return showIn(tab, () => dailyTable(when));
  return showIn(tab, () => leaders(tab));
}

/** @param {string} id */
export function showPlayer(id) {
  return showIn(null, () => playerPage(id));
}

/** @param {Tab | null} chosen @param {() => Promise<Node[]>} load @param {Node[]} after */
async function showIn(chosen, load, ...after) {
  const tabs = TABS.map((tab) => {
    const made = button(tab, () => showLeaderboard(tab), "small");
    made.ariaPressed = String(tab === chosen);
    return made;
  });
  const content = element("div", { className: "form" }, "Loading…");
  openDialog("Leaderboard", element("div", { className: "row" }, ...tabs), content, ...after);
  tabs[TABS.indexOf(chosen ?? "Month")].focus();
  try {
    content.replaceChildren(...(await load()));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    content.replaceChildren(error.status === 401 ? "Join with the password first." : error.message);
  }
}

/** @param {{player: string, name: string}} named */
function playerAnchor({ player, name }) {
  const link = element("a", { href: urlOf(`#players/${player}`), dir: "auto" }, name);
  link.onclick = (event) => {
    event.preventDefault();
    showPlayer(player);
  };
  return link;
}

/** @param {{player: string, name: string}} named @param {number} place @param {(Node | string | number)[]} figures */
function playerRow(named, place, ...figures) {
  const own = named.player === device.get("player");
  return { cells: [place, playerAnchor(named), ...figures], own };
}

/** @param {string} [month] */
async function monthTable(month) {
  const path = `api/season?${ownQuery()}${month ? `&month=${month}` : ""}`;
  const season = /** @type {Season} */ (await fetchJson(path));
  const rows = season.table.map((each) => playerRow(each, each.place, each.points, each.days));
  const champions = season.champions.map((each) => {
    const open = button(monthName(each.month), () => showLeaderboard("Month", each.month), "small");
    return { cells: [open, playerAnchor(each)] };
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

/** @param {"People" | "Bots"} tab */
async function leaders(tab) {
  const pools = /** @type {Leaderboard} */ (await fetchJson(`api/leaderboard?${ownQuery()}`));
  const rows = (tab === "People" ? pools.people : pools.bots).map((each) =>
    playerRow(each, each.place, rating(each.rating, each.provisional), each.races, each.wins),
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

/** @param {string} label @param {string} date @param {number} days */
function otherDayButton(label, date, days) {
  const day = new Date(Date.parse(date) + days * DAY_MS);
  const id = `day${days}`;
  const open = async () => {
    await showLeaderboard("Daily", day.toISOString().split("T")[0]);
    document.getElementById(id)?.focus();
  };
  const made = button(label, open, "small");
  made.id = id;
  made.disabled = day > new Date();
  return made;
}

/** @param {string} [date] */
async function dailyTable(date) {
  const path = date ? `api/daily?date=${date}` : "api/daily";
  const daily = /** @type {Daily} */ (await fetchAsPlayer(path));
  const times = daily.table.map((each) => each.time_ms);
  const rows = daily.table.map((each) => {
    const place = times.indexOf(each.time_ms) + 1;
    const time = each.time_ms ? raceTime(each.time_ms) : "–";
    return playerRow(each, place, replayLink(time, each.replay), each.moves);
  });
  const own = daily.table.find((each) => each.player === device.get("player"));
  const before = otherDayButton("Day before", daily.date, -1);
  const after = otherDayButton("Day after", daily.date, 1);
  const note = `First attempts on ${daily.date}. A new maze comes at midnight UTC, and then others' times lead to their replays.`;
  return [
    element("div", { className: "row" }, before, after),
    ...(own?.share ? [shareLine(own.share)] : []),
    table(["#", "Player", "Time", "Moves"], rows),
    element("p", { className: "muted" }, note),
  ];
}

async function ownPage() {
  const own = device.get("player");
  return own ? playerPage(own) : [];
}

/** @param {string} id @returns {Promise<Node[]>} */
async function playerPage(id) {
  const path = `api/players/${encodeURIComponent(id)}`;
  const page = /** @type {PlayerPage} */ (await fetchAsPlayer(path));
  const done = element("b", { role: "status" }, "They are one player now.");
  const showMerged = () => showIn(null, async () => [done, ...(await playerPage(page.player))]);
  return [
    element("h3", { dir: "auto" }, page.name),
    ...playerHistory(page),
    mergeForm(page, showMerged),
  ];
}
