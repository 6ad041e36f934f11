// What the board is given to draw: racers, trails and flags, from the state of a race.

import { hunterIsNear } from "../core/hunt.js";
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
