// The results of the last race: the show of its trails, the podium, its table and its figures.

import { count, ordinal, raceTime, signed } from "../core/formatting.js";
import { SHOW_MS, trailAt } from "../core/trails.js";
import { reducedMotion } from "../drawing/palette.js";
import { avatar, poseOf } from "../parts/avatar.js";
import { copyButton } from "../parts/copy.js";
import { button, byId, element, fill, show } from "../parts/dom.js";
import { drawScene, setFacts, setHeadline } from "../parts/layout.js";
import { showMoment } from "../parts/moment.js";
import { announce } from "../parts/notices.js";
import { savePicture } from "../parts/picture.js";
import { drawAwards, drawPodium } from "../parts/podium.js";
import { flags, lineColour } from "../parts/scenes.js";
import { notes, watcherRows } from "../parts/standings.js";

/**
 * @import { MatchTable, Results, Standing } from "../core/messages.js"
 * @typedef {import("../core/state.js").State} State
 * @typedef {import("../core/race.js").Race} Race
 * @typedef {import("../drawing/board.js").Board} Board
 */

const LIST_MS = 200; // between updates of the table, while the show plays
const FINISH_SHOWN_MS = 1500; // to the last one home, whose finish ended the race
let listedMs = 0;

/**
 * Returns whether another frame is needed.
 * @param {State} state @param {Race} race @param {Board} board
 * @param {import("../parts/standings.js").Standings} standings @param {number} nowMs
 */
export function drawResults(state, race, board, standings, nowMs) {
  const results = /** @type {Results} */ (race.results);
  const shownMs = reducedMotion.matches ? SHOW_MS : nowMs - race.resultsMs;
  show({ blind: false, board: true });
  const scene = showScene(state, race, shownMs, standings.chosen);
  const moving = drawScene(board, scene, nowMs) || shownMs < SHOW_MS;
  if (moving && nowMs - listedMs < LIST_MS) return true;
  listedMs = nowMs;
  const { match } = results;
  const own = results.standings.find((row) => row.id === state.id);
  const counted = match?.table.some((row) => row.gained);
  const over = `Race ${match && counted ? `${match.race} of ${match.of}` : race.number} is over`;
  const won = results.text ?? "";
  setHeadline(won, race.endsMatch || (race.win && !race.win.ghost_won) ? "win" : "");
  setFacts([], over);
  announce(`${over}. ${won}. ${own?.place ? `You were ${ordinal(own.place)}.` : ""}`);
  const wasLast =
    own?.time_ms && !results.standings.some((row) => (row.place ?? Infinity) > (own.place ?? 0));
  const cheers = wasLast && !race.endsMatch && nowMs < race.resultsMs + FINISH_SHOWN_MS;
  const title = race.summary?.text ?? "";
  showMoment(cheers && title ? { kind: "finish", title, looks: state.own, mood: "happy" } : null);
  const rows = match ? matchRows(state, results, match) : standingRows(state, results);
  standings.draw([...rows, ...newcomers(state, rows), ...watcherRows(state)], state.id);
  const save = () => {
    const whole = showScene(state, race, SHOW_MS, null);
    board.draw(whole, performance.now() + SHOW_MS);
    const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
    if (board.view) savePicture(canvas, board.view, whole.racers, `Maze Race: ${won}`);
  };
  const award = match?.table.find((row) => row.id === state.id)?.award;
  fill(byId("race-facts"), [results.replay, results.race, own, race.summary, award], () => [
    ...ownFacts(state, race, award),
    ...details(race, results, own, save),
  ]);
  if (match && race.endsMatch) {
    drawPodium(match.table);
    drawAwards(match.table, nowMs - race.resultsMs);
  }
  return moving;
}

/** @param {State} state @param {Race} race @param {number} ms @param {number | null} chosen
 * @returns {import("../drawing/board.js").Scene} */
function showScene(state, race, ms, chosen) {
  const { maze, me, results } = race;
  const paths = (results?.trails ?? []).map((trail) => ({
    id: trail.id,
    tiles: trailAt(maze, trail, ms),
  }));
  if (me && state.id !== null && !paths.some(({ id }) => id === state.id)) {
    paths.push({ id: state.id, tiles: [...me.racer.trail, me.racer.tile] });
  }
  /** @param {number} id */
  const looks = (id) => state.looks.get(id) ?? { id, name: "" };
  const racers = paths.map(({ id, tiles }) => {
    const tile = /** @type {number} */ (tiles.at(-1));
    const mood = maze.goals.has(tile) ? /** @type {const} */ ("happy") : undefined;
    return { id, name: looks(id).name, tile, mood, ...poseOf(looks(id)) };
  });
  return {
    ...{ race, racers, clockMs: Infinity, ownId: null, focusId: chosen ?? state.id, whole: true },
    trails: paths.map(({ id, tiles }) => ({
      id,
      tiles: tiles.slice(0, -1),
      colour: lineColour(looks(id)),
    })),
    flags: flags(state, race),
    route: ms >= SHOW_MS ? race.route : null,
  };
}

/** @param {State} state @param {number} id @param {(string | false | 0 | undefined)[]} more */
function note(state, id, ...more) {
  const player = state.players.get(id);
  const ready = player?.ready && !player.bot && "✓";
  const seen = player || !state.looks.get(id)?.minotaur ? notes(player, state.id, "next ") : [];
  const parts = [ready, ...more, ...seen].filter(Boolean);
  return parts.map((part) => String(part).replaceAll(" ", "\u00a0")).join(" · ");
}

/** Its time, or else its score, or else how far it got. @param {Standing | undefined} row */
function outcome(row) {
  if (row?.time_ms !== undefined) return raceTime(row.time_ms);
  if (row?.score !== undefined) return `◆${row.score}`;
  return row?.progress ? `got ${row.progress}%` : "";
}

/** @param {State} state @param {Results} results */
function standingRows(state, results) {
  const top = results.standings[0]?.score;
  return results.standings.map((row) => {
    const { id, name, moves, steps, place, rating_change, score } = row;
    const change = rating_change !== undefined && signed(rating_change);
    const taken = steps ? count(steps, "step") : moves && count(moves, "move");
    const wins = state.players.get(id)?.wins;
    return {
      ...{ id, name, place: String(place ?? "–"), looks: state.looks.get(id) },
      note: note(state, id, change, wins && count(wins, "win"), score === undefined && taken),
      figure: outcome(row) || "–",
      progress: score === undefined ? (row.progress ?? 0) / 100 : score / (top || 1),
    };
  });
}

/** @param {State} state @param {Results} results @param {MatchTable} match */
function matchRows(state, results, { table, race, of }) {
  const raced = new Map(results.standings.map((row) => [row.id, row]));
  return table.map((score, index) => {
    const { name, points, gained, place, award } = score;
    const id = score.id ?? score.left_id ?? -1 - index;
    const hasRoom = race < of && (table.length <= 12 || id === state.id);
    const added = gained && hasRoom ? ` (+${gained})` : "";
    const was = 1 + table.filter((other) => other.points - other.gained > points - gained).length;
    const change = race < 2 || was === place ? "" : was > place ? "↑" : "↓";
    const ready = state.players.get(id)?.ready ? "✓ " : "";
    return {
      ...{ id, name, place: `${change}${place}`, looks: score },
      note: award ? ready + award.title : note(state, id, outcome(raced.get(score.id ?? id))),
      figure: `${table.length > 12 ? points : count(points, "pt")}${added}`,
      progress: points / (table[0].points || 1),
    };
  });
}

/** @param {State} state @param {{id: number}[]} rows */
function newcomers(state, rows) {
  const listed = new Set(rows.map(({ id }) => id));
  return [...state.players.values()]
    .filter(({ id, ghost }) => !listed.has(id) && !ghost)
    .map((player) => {
      const { id, name } = player;
      return { id, name, looks: player, place: "–", note: note(state, id), figure: "" };
    });
}

/** @param {State} state @param {Race} race @param {import("../core/messages.js").Award} [award] */
function ownFacts(state, race, award) {
  const { lines = [], share, text } = race.summary ?? {};
  /** @type {HTMLElement[]} */
  const made = lines.map((line) => element("p", {}, line));
  if (share && race.endsMatch) made.push(copyButton("Copy the result", share));
  if (share && !race.endsMatch)
    made.unshift(element("p", {}, share, " ", copyButton("Copy", share)));
  else if (text) made.unshift(element("b", {}, text));
  if (award && state.own) {
    const words = element("p", {}, element("b", {}, award.title), " ", award.text);
    made.unshift(element("div", { className: "award" }, avatar(state.own, "happy"), words));
  }
  return made;
}

/** @param {Race} race @param {Results} results @param {Standing | undefined} own @param {() => void} save */
function details(race, { shortest, seed }, own, save) {
  const route = `Shortest route, ${count(shortest, race.maze.gems.length ? "step" : "move")}`;
  const taken = own?.steps ?? own?.moves ?? 0;
  const yours = own?.place ? `. Yours, ${taken}${taken < shortest ? " from your flag" : ""}` : "";
  const more = element("div", { className: "row" }, button("Save picture", save, "small"));
  if (seed) more.prepend(element("details", {}, element("summary", {}, "Seed"), seed));
  return race.maze.goals.size
    ? [element("p", { className: "swatch" }, route + yours), more]
    : [more];
}
