// What the list of racers says of each: in the lobby, in a race, and in its results.

import { count, raceTime, rating, signed } from "../core/formatting.js";

/**
 * @import { MatchTable, Player, Results, Score, Standing, TeamScore } from "../core/messages.js"
 * @import { State } from "../core/state.js"
 *
 * @typedef {object} Row
 * @property {number} id
 * @property {string} name
 * @property {import("./avatar.js").Looks} [looks] A watcher has none.
 * @property {string} [place]
 * @property {string} [note]
 * @property {string} [figure]
 * @property {string} [unit] Of the figure. It is left out where there is no room.
 * @property {string} [gain]
 * @property {boolean} [ready]
 * @property {import("../core/messages.js").Award} [award]
 * @property {number | null} [progress] From 0 to 1.
 */

/** @param {unknown[]} parts Those that are empty or false are left out. */
function joined(...parts) {
  const unbroken = parts.filter(Boolean).map((part) => String(part).replaceAll(" ", "\u00a0"));
  return unbroken.join(" · ");
}

/** What is special about a racer, in a word or two. @param {State} state @param {number} id */
function marks(state, id) {
  const player = state.players.get(id);
  if (!player) return ["left"];
  if (player.out) return [player.out];
  const presence = player.connected ? player.idle && "idle" : "away";
  const kind = player.for_fun ? "for fun" : player.bot && !player.ghost && "bot";
  return [id === state.id && "you", kind, presence];
}

/** @param {Player | undefined} player */
function headStart(player, when = "") {
  if (player?.worth) return `${when}${player.worth} a gem`;
  return player?.head_start ? `${when}${player.head_start}% ahead` : "";
}

/** @param {number | undefined} points */
function pointsFigure(points) {
  return points === undefined ? {} : { figure: String(points), unit: points === 1 ? "pt" : "pts" };
}

/** @param {Player | undefined} player */
function isReady(player) {
  return Boolean(player?.ready && !player.bot);
}

/** A racer's name and face as they are now, and never the hunter's. In a match, its team is kept.
 * @param {State} state @param {number} id @param {Score | Standing} row */
export function present(state, id, row) {
  const { name, colour, character } = { colour: id, character: id, ...row, ...state.looks.get(id) };
  const isInAMatch = "gained" in row;
  const { team } = (!isInAMatch && state.players.get(id)) || row;
  return { id, name, looks: { id, colour, character, team } };
}

/** @param {State} state @returns {Row[]} */
export function watcherRows({ watchers }) {
  return watchers.map(({ id, name }) => ({ id, name, note: "watching" }));
}

/** @param {State} state @param {Player} player @returns {Row} */
function waitingRow(state, player) {
  const { id, name, points, provisional } = player;
  const rated = player.rating !== undefined && `rating ${rating(player.rating, provisional)}`;
  return {
    id,
    name,
    looks: { ...player, minotaur: false },
    note: joined(...marks(state, id), player.host && "host", headStart(player), rated),
    ...pointsFigure(points),
    ready: isReady(player),
  };
}

/** @param {State} state */
export function lobbyRows(state) {
  const players = [...state.players.values()];
  players.sort((one, other) => (other.points ?? 0) - (one.points ?? 0));
  const rows = players.map((player) => waitingRow(state, player));
  return [...byTeam(rows, state.lobby.teams), ...watcherRows(state)];
}

/** Teammates together, in the order of the teams' table. @param {Row[]} rows @param {TeamScore[]} teams */
function byTeam(rows, teams = []) {
  /** @param {Row} row */
  const order = ({ looks }) => teams.findIndex(({ team }) => team === looks?.team);
  return rows.sort((one, other) => order(one) - order(other));
}

/** @param {State} state @param {import("../core/ranking.js").Rank[]} ranks @returns {Row[]} */
export function raceRows(state, ranks) {
  return ranks.map(({ player, place, progress, gems }) => {
    const { id, name, points, score, took, time_ms } = player;
    const held = gems === undefined ? "" : `◆${gems} `;
    const along = progress === null ? "" : `${Math.floor(progress * 100 + 1e-9)}%`;
    let soFar = held + along;
    if (took !== undefined) soFar = `◆${took}`;
    if (score !== undefined) soFar = `◆${score}`;
    if (player.out) soFar = "out";
    const total = points !== undefined && count(points, "pt");
    return {
      id,
      name,
      looks: player,
      place: String(place ?? "–"),
      note: joined(...marks(state, id), total, headStart(player)),
      figure: time_ms === undefined ? soFar : raceTime(time_ms),
      progress,
    };
  });
}

/** The match's table, or else the race's, and then those who have come since.
 * @param {State} state @param {Results} results */
export function resultRows(state, results) {
  const { match } = results;
  const rows = match ? matchRows(state, results, match) : standingRows(state, results);
  const listed = new Set(rows.map(({ id }) => id));
  const newcomers = [...state.players.values()].filter(
    ({ id, ghost }) => !listed.has(id) && !ghost,
  );
  rows.push(...newcomers.map((player) => waitingRow(state, player)));
  return [...byTeam(rows, results.teams), ...watcherRows(state)];
}

/** Its time, or else its score, or else how far it got. On a team, the gems that it took.
 * @param {Standing | undefined} row @param {Player | undefined} player */
function outcome(row, player) {
  if (row && player?.took !== undefined) return `◆${player.took}`;
  if (row?.time_ms !== undefined) return raceTime(row.time_ms);
  if (row?.score !== undefined) return `◆${row.score}`;
  return row?.progress ? `got ${row.progress}%` : "";
}

/** @param {State} state @param {Results} results @returns {Row[]} */
function standingRows(state, { standings }) {
  return standings.map((row) => {
    const { id, moves, steps, rating_change, score } = row;
    const player = state.players.get(id);
    const taken = steps ? count(steps, "step") : moves && count(moves, "move");
    const wins = player?.wins && count(player.wins, "win");
    const next = headStart(player, "next: ");
    const rated = rating_change !== undefined && `rating ${signed(rating_change)}`;
    return {
      ...present(state, id, row),
      place: String(row.place ?? "–"),
      note: joined(...marks(state, id), rated, wins, score === undefined && taken, next),
      figure: player?.out ? "out" : outcome(row, player) || "–",
      ready: isReady(player),
    };
  });
}

/** @param {Score} score @param {number} index Its place in the table, if it has no id. */
export function idOf(score, index) {
  return score.id ?? score.left_id ?? -1 - index;
}

/** @param {State} state @param {Results} results @param {MatchTable} match @returns {Row[]} */
function matchRows(state, { standings }, match) {
  const raced = new Map(standings.map((row) => [row.id, row]));
  const isOver = match.race >= match.of;
  return match.table.map((score, index) => {
    const id = idOf(score, index);
    const player = state.players.get(id);
    const lantern = score.bonus && `lantern +${score.bonus}`;
    const month = score.season_points && `+${score.season_points} this month`;
    const race = isOver ? [month] : [outcome(raced.get(id), player), headStart(player, "next: ")];
    return {
      ...present(state, id, score),
      place: score.place + movement(match, score),
      note: joined(...marks(state, id), lantern, ...race),
      ...pointsFigure(score.points),
      gain: score.gained ? `+${score.gained}` : "",
      ready: isReady(player),
      award: score.award,
    };
  });
}

/** An arrow, if the last race moved it up or down the table. @param {MatchTable} match @param {Score} score */
function movement({ race, table }, { points, gained, place }) {
  const was = 1 + table.filter((other) => other.points - other.gained > points - gained).length;
  if (race < 2 || was === place) return "";
  return was > place ? "↑" : "↓";
}
