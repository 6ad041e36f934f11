// The results of the last race: its maze or the match's podium, its table and its figures.

import { count, ordinal, raceTime, signed } from "../core/formatting.js";
import { ranking } from "../core/ranking.js";
import { byId, element, fill, show } from "../parts/dom.js";
import { copyButton } from "../parts/invitation.js";
import { drawScene, setFacts, setHeadline } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { drawPodium } from "../parts/podium.js";
import { notes, watcherRows } from "../parts/standings.js";

/**
 * @import { MatchTable, Results, Standing } from "../core/messages.js"
 * @typedef {import("../core/state.js").State} State
 * @typedef {import("../core/race.js").Race} Race
 */

/**
 * Returns whether another frame is needed.
 * @param {State} state
 * @param {Race} race
 * @param {import("../drawing/board.js").Board} board
 * @param {import("../parts/standings.js").Standings} standings
 * @param {number} nowMs
 */
export function drawResults(state, race, board, standings, nowMs) {
  const results = /** @type {Results} */ (race.results);
  const { match } = results;
  const racer = race.me?.racer;
  const own = results.standings.find((row) => row.id === state.id);
  const over =
    match && race.win ? `Race ${match.race} of ${match.of} is over` : `Race ${race.number} is over`;
  const won = results.text ?? "";
  setHeadline(won, race.endsMatch || (race.win && !race.win.ghost_won) ? "win" : "");
  setFacts([], over);
  announce(`${over}. ${won}. ${own?.place ? `You were ${ordinal(own.place)}.` : ""}`);
  const rows = match ? matchRows(state, results, match) : standingRows(state, results);
  standings.draw(
    [...rows, ...newcomers(state, rows), ...watcherRows(state)],
    state.id,
    state.isHost,
  );
  fill(byId("race-facts"), [results.replay, results.race, own, race.summary, race.endsMatch], () =>
    facts(race, results, own),
  );
  show({ "stage-note": false, board: !race.endsMatch, zoom: false });
  if (match && race.endsMatch) {
    drawPodium(match.table);
    return false;
  }
  const scene = {
    ...{ race, ownId: state.id, focusId: null, route: race.route, tags: false, beacon: false },
    ranks: ranking(state, race).filter(({ player }) => player.id === state.id),
    trail: racer ? [...racer.trail, racer.tile] : null,
  };
  return drawScene(board, scene, nowMs);
}

/** @param {State} state @param {number} id @param {(string | false | 0 | undefined)[]} more */
function note(state, id, ...more) {
  const player = state.players.get(id);
  const ready = player?.ready && !player.bot && "✓";
  const parts = [ready, ...notes(player, state.id), ...more].filter(Boolean);
  return parts.map((part) => String(part).replaceAll(" ", "\u00a0")).join(" · ");
}

/** @param {State} state @param {Results} results */
function standingRows(state, results) {
  return results.standings.map(({ id, name, moves, steps, place, time_ms, rating_change }) => {
    const change = rating_change !== undefined && signed(rating_change);
    const taken = steps ? count(steps, "step") : moves && count(moves, "move");
    const wins = state.players.get(id)?.wins;
    return {
      ...{ id, name, place: String(place ?? "–") },
      note: note(state, id, change, wins && count(wins, "win"), taken),
      figure: time_ms === undefined ? "–" : raceTime(time_ms),
    };
  });
}

/** @param {State} state @param {Results} results @param {MatchTable} match */
function matchRows(state, results, { table, race }) {
  const times = new Map(results.standings.map((row) => [row.id, row.time_ms]));
  return table.map(({ id, name, points, gained, place }, index) => {
    const was = 1 + table.filter((other) => other.points - other.gained > points - gained).length;
    const change = race < 2 || was === place ? "" : was > place ? "↑" : "↓";
    const timeMs = times.get(id ?? -1);
    return {
      ...{ id: id ?? -1 - index, name, place: `${change}${place}` },
      note: note(state, id ?? -1, timeMs && raceTime(timeMs)),
      figure: `${points} ${points === 1 ? "pt" : "pts"}${gained ? ` (+${gained})` : ""}`,
      progress: points / (table[0].points || 1),
    };
  });
}

/** @param {State} state @param {{id: number}[]} rows */
function newcomers(state, rows) {
  const listed = new Set(rows.map(({ id }) => id));
  return [...state.players.values()]
    .filter(({ id, ghost }) => !listed.has(id) && !ghost)
    .map(({ id, name }) => ({ id, name, place: "–", note: note(state, id), figure: "" }));
}

/** @param {Race} race @param {Results} results @param {Standing | undefined} own */
function facts(race, results, own) {
  const { shortest, seed } = results;
  const { lines = [], share } = race.summary ?? {};
  /** @type {HTMLElement[]} */
  const made = lines.map((line) => element("b", {}, line));
  if (share) made.unshift(element("p", {}, share, " ", copyButton("Copy", share)));
  if (race.endsMatch) return made;
  made.push(
    element(
      "p",
      { className: "swatch route" },
      `Shortest route, ${count(shortest, race.maze.gems.length ? "step" : "move")}`,
    ),
  );
  if (own) made.push(element("p", { className: "swatch" }, `Yours, ${own.steps ?? own.moves}`));
  if (seed) made.push(element("p", {}, `Seed ${seed}`));
  return made;
}
