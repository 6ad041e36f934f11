// A player's rating and latest races, with their replays and lines to share.

import { count, ordinal, raceTime, signed } from "../core/formatting.js";
import { urlOf } from "../net/urls.js";
import { ratingChart } from "./chart.js";
import { copyButton } from "./copy.js";
import { element } from "./dom.js";
import { table } from "./table.js";

/** @import { PlayerPage, RecentRace } from "../core/messages.js" */

const FIRST_RATING = 1500;

/** @param {PlayerPage} page */
export function playerHistory(page) {
  const figure = page.races ? String(page.rating) : "Unrated";
  const provisional = page.races && page.provisional ? "provisional · " : "";
  const counts = `${count(page.races, "rated race")}, ${count(page.wins, "win")}`;
  /** @type {Element[]} */
  const made = [
    element("p", {}, element("b", { className: "rating" }, figure), ` ${provisional}${counts}`),
  ];
  if (page.daily_streak) {
    made.push(element("p", {}, `Daily streak: ${count(page.daily_streak, "day")}`));
  }
  const ratings = page.history.map((then) => then.rating);
  if (ratings.length === page.races) ratings.unshift(FIRST_RATING);
  if (ratings.length > 1) made.push(ratingChart(ratings));
  const latestShare = page.recent.find((race) => race.share)?.share;
  if (latestShare) made.push(shareLine(latestShare));
  if (page.recent.length) {
    made.push(table(["Place", "Race", "Time", "Rating"], page.recent.map(raceRow)));
  }
  return made;
}

/** @param {string} line */
export function shareLine(line) {
  return element("p", { className: "share" }, line, " ", copyButton("Copy", line));
}

/** The words alone, if there is no replay. @param {string} words @param {string} [replay] */
export function replayLink(words, replay) {
  if (!replay) return words;
  const href = urlOf(`replay/${replay}`);
  return element("a", { href, target: "_blank", title: "Replay" }, words);
}

/** @param {RecentRace} race */
function raceRow(race) {
  const place = `${race.place ? ordinal(race.place) : "–"} of ${race.racers}`;
  const kind = race.practice ? "Daily maze, practice" : race.kind;
  const started = new Date(race.started);
  const when = started.toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const link = element("small", {}, replayLink(when, race.replay));
  const what = element("span", {}, kind, element("br"), link);
  if (race.share) what.append(" ", copyButton("Copy", race.share));
  const time = race.time_ms ? raceTime(race.time_ms) : "–";
  const change = race.rating_change === undefined ? "" : signed(race.rating_change);
  return { cells: [place, what, time, change] };
}
