// A player's rating and latest races, with their replays and lines to share.

import { count, ordinal, raceTime, signed } from "../core/formatting.js";
import { urlOf } from "../net/urls.js";
import { ratingChart } from "./chart.js";
import { copyButton } from "./copy.js";
import { element } from "./dom.js";
import { table } from "./table.js";

/** @import { PlayerPage, RecentRace } from "../core/messages.js" */

const FIRST_RATING = 1500;
const RACES_IN_BRIEF = 5;

/** @param {PlayerPage} page */
export function playerHistory(page) {
  /** @type {Element[]} */
  const made = [ratingLine(page)];
  if (page.daily_streak) {
    made.push(element("p", {}, `Daily streak: ${count(page.daily_streak, "day")}`));
  }
  const ratings = page.history.map((then) => then.rating);
  if (ratings.length === page.races) ratings.unshift(FIRST_RATING);
  if (ratings.length > 1) made.push(ratingChart(ratings));
  const latestShare = page.recent.find((race) => race.share)?.share;
  if (latestShare) made.push(shareLine(latestShare));
  if (page.recent.length) {
    const races = table(["Place", "Race", "Time", "Rating"], page.recent.map(raceRow));
    races.className = "history";
    made.push(races);
  }
  return made;
}

/** Enough to know a player by. @param {PlayerPage} page */
export function briefHistory(page) {
  const races = page.recent.slice(0, RACES_IN_BRIEF).map((race) => {
    return element("li", {}, `${startOf(race)}: ${kindOf(race)}, ${placeOf(race)}`);
  });
  return [ratingLine(page), element("ul", {}, ...races)];
}

/** @param {string} line */
export function shareLine(line) {
  return element("p", { className: "share" }, line, " ", copyButton("Copy", line));
}

/** The words, and a link to the replay if there is one. @param {string} words @param {string} [replay] */
export function replayLink(words, replay) {
  if (!replay) return words;
  const href = urlOf(`replay/${replay}`);
  const link = element("a", { href, target: "_blank", className: "replay-link" }, "Watch replay");
  return element("span", {}, words, " ", link);
}

/** @param {PlayerPage} page */
function ratingLine(page) {
  const figure = element(
    "b",
    { className: "rating" },
    page.races ? String(page.rating) : "Unrated",
  );
  const provisional = page.races && page.provisional ? "provisional · " : "";
  const counts = `${count(page.races, "rated race")}, ${count(page.wins, "win")}`;
  return element("p", {}, figure, ` ${provisional}${counts}`);
}

/** @param {RecentRace} race */
function raceRow(race) {
  const link = element("small", {}, replayLink(startOf(race), race.replay));
  const what = element("span", {}, kindOf(race), element("br"), link);
  if (race.share) what.append(" ", copyButton("Copy", race.share));
  const time = race.time_ms ? raceTime(race.time_ms) : "–";
  const change = race.rating_change === undefined ? "" : signed(race.rating_change);
  return { cells: [placeOf(race), what, time, change] };
}

/** @param {RecentRace} race */
function placeOf({ place, racers }) {
  return `${place ? ordinal(place) : "–"} of ${racers}`;
}

/** @param {RecentRace} race */
function kindOf({ kind, practice }) {
  return practice ? "Daily maze, practice" : kind;
}

/** @param {RecentRace} race */
function startOf({ started }) {
  return new Date(started).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
}
