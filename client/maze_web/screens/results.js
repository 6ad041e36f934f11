// The results of the last race: its maze with the shortest route, its table and its figures.

import { count, ordinal, raceTime, whoWins } from "../core/formatting.js";
import { ranking } from "../core/ranking.js";
import { byId, element, fill, show } from "../parts/dom.js";
import { drawScene, setFacts, setHeadline } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { notes } from "../parts/standings.js";

/**
 * @typedef {import("../core/state.js").State} State
 * @typedef {import("../core/messages.js").Results} Results
 */

/**
 * Returns whether another frame is needed.
 * @param {State} state
 * @param {import("../core/race.js").Race} race
 * @param {import("../drawing/board.js").Board} board
 * @param {import("../parts/standings.js").Standings} standings
 * @param {number} nowMs
 */
export function drawResults(state, race, board, standings, nowMs) {
  const results = /** @type {Results} */ (race.results);
  const racer = race.me?.racer;
  const won = whoWins(race.winners) + (race.win ? ` in ${raceTime(race.win.time_ms)}` : "");
  const own = results.standings.find((row) => row.id === state.id);
  setHeadline(won, race.win ? "win" : "");
  setFacts([], `Race ${race.number} is over`);
  announce(
    `Race ${race.number} is over. ${won}. ${own?.place ? `You were ${ordinal(own.place)}.` : ""}`,
  );
  standings.draw(rows(state, results), state.id, state.isHost);
  fill(byId("race-facts"), [results.replay, results.race, own], () => facts(results, own));
  show({ "stage-note": false, board: true });
  const scene = {
    ...{ race, ownId: state.id, focusId: null, route: race.route, tags: false, beacon: false },
    ranks: ranking(state, race).filter(({ player }) => player.id === state.id),
    trail: racer ? [...racer.trail, racer.tile] : null,
  };
  return drawScene(board, scene, nowMs);
}

/** @param {State} state @param {Results} results */
function rows(state, results) {
  const raced = new Set(results.standings.map((row) => row.id));
  const newcomers = [...state.players.values()].filter(({ id }) => !raced.has(id));
  /** @type {{id: number, name: string, moves?: number, place?: number, time_ms?: number}[]} */
  const everyone = [...results.standings, ...newcomers.map(({ id, name }) => ({ id, name }))];
  return everyone.map(({ id, name, moves, place, time_ms }) => {
    const player = state.players.get(id);
    const words = notes(player, state.id);
    if (player?.ready && !player.bot) words.unshift("✓ ready");
    if (player?.wins) words.push(count(player.wins, "win"));
    if (moves) words.push(count(moves, "move"));
    const figure = time_ms === undefined ? "–" : raceTime(time_ms);
    return { id, name, place: String(place ?? "–"), note: words.join(" · "), figure };
  });
}

/** @param {Results} results @param {Results["standings"][0] | undefined} own */
function facts({ shortest, seed }, own) {
  const lines = [
    element("p", { className: "swatch route" }, `Shortest route, ${count(shortest, "move")}`),
  ];
  if (own) lines.push(element("p", { className: "swatch" }, `Yours, ${count(own.moves, "move")}`));
  if (seed) lines.push(element("p", {}, `Seed ${seed}`));
  return lines;
}
