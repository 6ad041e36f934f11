// What the board is given to draw: racers, trails and flags, from the state of a race.

import { hunterIsNear } from "../core/hunt.js";
import { SHOW_MS, trailAt } from "../core/trails.js";
import { palette } from "../drawing/palette.js";
import { poseOf } from "./avatar.js";

/**
 * @typedef {import("../core/state.js").State} State
 * @typedef {import("../core/race.js").Race} Race
 */

const MOOD_MS = 600;
export const SHORT_TRAIL = 10; // tiles. In a race for a score, a whole trail would soon cover the maze

/** @param {import("./avatar.js").Looks} looks */
export function lineColour({ id = 0, colour = id }) {
  const { lines } = palette();
  return lines[Math.abs(colour) % lines.length];
}

/** Where and when a racer last gained a gem. @param {State} state @param {Race} race @param {number} id */
export function pickupOf(state, race, id) {
  return race.gems.taken.get(id) ?? (id === state.id ? race.me?.pickup : undefined) ?? undefined;
}

/**
 * @param {State} state @param {Race} race
 * @param {import("../core/ranking.js").Rank[]} ranks @param {number} clockMs
 * @param {number | null} focusId
 * @returns {import("../drawing/racers.js").Figure[]}
 */
export function figures(state, race, ranks, clockMs, focusId) {
  const leader = ranks[0]?.place === 1 && ranks[1]?.place !== 1 && ranks[1] ? ranks[0] : null;
  return ranks.flatMap((rank) => {
    const { player, tile } = rank;
    const { id, name } = player;
    const home = player.time_ms !== undefined;
    // The goal stays in sight under those who have reached it.
    if (tile === undefined || (home && id !== focusId)) return [];
    const safe = race.gems.isSafe(id, clockMs);
    const glad = home || clockMs < (pickupOf(state, race, id)?.clockMs ?? -Infinity) + MOOD_MS;
    const scared = id === state.id && hunterIsNear(state, clockMs);
    const mood = glad ? "happy" : safe ? "ouch" : scared ? "scared" : undefined;
    const faint = safe || !player.connected || player.ghost;
    return [
      { id, name, tile, ...poseOf(player), mood, faint, leads: rank === leader && clockMs > 0 },
    ];
  });
}

/** The gems that the followed racer's team has taken. @param {State} state @param {Race} race @param {number | null} focusId */
export function fetchedGems(state, race, focusId) {
  const team = state.looks.get(focusId ?? -1)?.team;
  return race.fetches.flatMap(({ gem, id }) => {
    const taker = state.looks.get(id);
    return taker && taker.team === team ? [{ gem, pose: poseOf(taker) }] : [];
  });
}

/** A racer sees its own trail, and anyone else sees them all. @param {State} state @param {Race} race */
export function liveTrails(state, race) {
  const running = race.me && !race.me.racer.finished;
  const trails = running ? [] : [...race.trails];
  const shown = trails.map(([id, tiles]) => ({ id, tiles: tiles.slice(0, -1) }));
  if (race.me && state.id !== null) shown.push({ id: state.id, tiles: race.me.racer.trail });
  return shown.map(({ id, tiles }) => ({
    ...{ id, colour: lineColour(state.looks.get(id) ?? { id }) },
    tiles: race.scored ? tiles.slice(-SHORT_TRAIL) : tiles,
  }));
}

/** @param {State} state @param {Race} race */
export function flags(state, race) {
  return (race.scored ? [] : [...race.starts]).map(([id, tile]) => ({
    tile,
    colour: poseOf(state.looks.get(id) ?? { id }).colour,
  }));
}

/** Everyone's trails, this far into the show after a race.
 * @param {State} state @param {Race} race @param {number} ms @param {number | null} chosen
 * @returns {import("../drawing/board.js").Scene} */
export function showScene(state, race, ms, chosen) {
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
