// The month's table, the ratings, the daily table and a player's page, each in the dialog.

import {
  count,
  monthName,
  ordinal,
  raceTime,
  rating,
  seasonTitle,
  signed,
} from "../core/formatting.js";
import { ApiError, fetchJson, ownQuery } from "../net/api.js";
import { device } from "../net/storage.js";
import { urlOf } from "../net/urls.js";
import { ratingChart } from "../parts/chart.js";
import { button, element } from "../parts/dom.js";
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
const FIRST_RATING = 1500;
const DAY_MS = 86_400_000;

/** @param {Tab} tab @param {string} [when] A month or a day, if not the present one. */
export function showLeaderboard(tab, when) {
  const own = device.get("player");
  if (tab === "You")
    return showIn(
      tab,
      () => (own ? playerPage(own) : Promise.resolve([])),
      playerLink(),
      waysBack(),
    );
  if (tab === "Month") return showIn(tab, () => monthTable(when));
  return showIn(tab, () => (tab === "Daily" ? dailyTable(when) : leaders(tab)));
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

/** @param {{player: string, name: string}} named @param {number} place @param {(string | number)[]} figures */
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

/** @param {string} [date] */
async function dailyTable(date) {
  const daily = /** @type {Daily} */ (
    await fetchJson(date ? `api/daily?date=${date}` : "api/daily")
  );
  /** @param {string} label @param {number} days */
  const other = (label, days) => {
    const day = new Date(Date.parse(daily.date) + days * DAY_MS);
    const id = `day${days}`;
    const open = async () => {
      await showLeaderboard("Daily", day.toISOString().slice(0, 10));
      document.getElementById(id)?.focus();
    };
    return Object.assign(button(label, open, "small"), { id, disabled: day > new Date() });
  };
  const times = daily.table.map((each) => each.time_ms);
  const rows = daily.table.map((each) =>
    playerRow(
      each,
      times.indexOf(each.time_ms) + 1,
      each.time_ms ? raceTime(each.time_ms) : "–",
      each.moves,
    ),
  );
  const note = `First attempts on ${daily.date}. A new maze comes at midnight UTC.`;
  return [
    element("div", { className: "row" }, other("Day before", -1), other("Day after", 1)),
    table(["#", "Player", "Time", "Moves"], rows),
    element("p", { className: "muted" }, note),
  ];
}

/** @param {string} id */
async function playerPage(id) {
  const page = /** @type {PlayerPage} */ (await fetchJson(`api/players/${encodeURIComponent(id)}`));
  const figure = element(
    "b",
    { className: "rating" },
    page.races ? String(page.rating) : "Unrated",
  );
  const counts = `${count(page.races, "rated race")}, ${count(page.wins, "win")}`;
  const ratings = page.history.map((then) => then.rating);
  if (ratings.length === page.races) ratings.unshift(FIRST_RATING);
  const rows = page.recent.map((race) => {
    const { started, racers, kind, place, time_ms, rating_change, replay } = race;
    const when = new Date(started).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const link = replay
      ? element("a", { href: urlOf(`replay/${replay}`), target: "_blank" }, when)
      : when;
    const change = rating_change === undefined ? "" : signed(rating_change);
    return {
      cells: [
        `${place ? ordinal(place) : "–"} of ${racers}`,
        element("span", {}, kind, element("br"), element("small", {}, link)),
        time_ms ? raceTime(time_ms) : "–",
        change,
      ],
    };
  });
  const done = element("b", { role: "status" }, "They are one player now.");
  return [
    element("h3", { dir: "auto" }, page.name),
    element("p", {}, figure, ` ${page.races && page.provisional ? "provisional · " : ""}${counts}`),
    ...(page.daily_streak
      ? [element("p", {}, `Daily streak: ${count(page.daily_streak, "day")}`)]
      : []),
    ...(ratings.length > 1 ? [ratingChart(ratings)] : []),
    ...(rows.length ? [table(["Place", "Race", "Time", "Rating"], rows)] : []),
    mergeForm(page, () => showIn(null, async () => [done, ...(await playerPage(page.player))])),
  ];
}
