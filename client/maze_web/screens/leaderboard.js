// The leaderboards, the daily table and a player's page, each in the dialog.

import { count, ordinal, raceTime, rating, signed } from "../core/formatting.js";
import { ApiError, fetchJson } from "../net/api.js";
import { device } from "../net/storage.js";
import { urlOf } from "../net/urls.js";
import { ratingChart } from "../parts/chart.js";
import { button, element } from "../parts/dom.js";
import { openDialog } from "../parts/notices.js";
import { table } from "../parts/table.js";
import { playerLink, waysBack } from "./other_player.js";

/**
 * @import { Daily, Leaderboard, PlayerPage } from "../core/messages.js"
 * @typedef {"People" | "Bots" | "Daily" | "You"} Tab
 */

/** @type {Tab[]} */
const TABS = ["People", "Bots", "Daily", "You"];
const FIRST_RATING = 1500;

/** @param {Tab} tab */
export function showLeaderboard(tab) {
  const own = device.get("player");
  if (tab === "You")
    return showIn(
      tab,
      () => (own ? playerPage(own) : Promise.resolve([])),
      playerLink(),
      waysBack(),
    );
  return showIn(tab, () => (tab === "Daily" ? dailyTable() : leaders(tab)));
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
  tabs[TABS.indexOf(chosen ?? "People")].focus();
  try {
    content.replaceChildren(...(await load()));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    content.replaceChildren(error.status === 401 ? "Join with the password first." : error.message);
  }
}

/** @param {{player: string, name: string}} named @param {number} index @param {(string | number)[]} figures */
function playerRow({ player, name }, index, ...figures) {
  const link = element("a", { href: urlOf(`#players/${player}`), dir: "auto" }, name);
  link.onclick = (event) => {
    event.preventDefault();
    showPlayer(player);
  };
  return { cells: [index + 1, link, ...figures], own: player === device.get("player") };
}

/** @param {"People" | "Bots"} tab */
async function leaders(tab) {
  const pools = /** @type {Leaderboard} */ (await fetchJson("api/leaderboard"));
  const rows = (tab === "People" ? pools.people : pools.bots).map((each, index) =>
    playerRow(each, index, rating(each.rating, each.provisional), each.races, each.wins),
  );
  const note = "Races in the main room are rated. A ? marks a provisional rating.";
  return [
    table(["#", "Player", "Rating", "Races", "Wins"], rows),
    element("p", { className: "muted" }, note),
  ];
}

async function dailyTable() {
  const daily = /** @type {Daily} */ (await fetchJson("api/daily"));
  const rows = daily.table.map((each, index) =>
    playerRow(each, index, each.time_ms ? raceTime(each.time_ms) : "–", each.moves),
  );
  const note = `First attempts on ${daily.date}. A new maze comes at midnight UTC.`;
  return [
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
  const rows = page.recent.map(({ started, racers, place, time_ms, rating_change, replay }) => {
    const when = new Date(started).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const link = replay
      ? element("a", { href: urlOf(`replay/${replay}`), target: "_blank" }, when)
      : when;
    const change = rating_change === undefined ? "" : signed(rating_change);
    return {
      cells: [
        `${place ? ordinal(place) : "–"} of ${racers}`,
        link,
        time_ms ? raceTime(time_ms) : "–",
        change,
      ],
    };
  });
  return [
    element("h3", { dir: "auto" }, page.name),
    element("p", {}, figure, ` ${page.races && page.provisional ? "provisional · " : ""}${counts}`),
    ...(ratings.length > 1 ? [ratingChart(ratings)] : []),
    ...(rows.length ? [table(["Place", "Replay", "Time", "Rating"], rows)] : []),
  ];
}
