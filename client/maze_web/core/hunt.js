// A hunt as the page sees it: whether the hunter is near, and who has just been caught.

const NEAR_TILES = 6;
const CATCH_SHOWN_MS = 1500;

/** @typedef {import("./state.js").State} State */

/** @param {State} state @param {number} clockMs */
export function hunterIsNear({ race, me, hunter, id, own }, clockMs) {
  const isTeammate = own?.team !== undefined && own.team === hunter?.team;
  const tile = hunter && hunter.id !== id && !isTeammate ? race?.tiles.get(hunter.id) : undefined;
  if (!race || !me || tile === undefined || race.gems.isSafe(id ?? -1, clockMs)) return false;
  return race.maze.apart(tile, me.racer.tile) <= NEAR_TILES;
}

/** This racer's own comes first. @param {State} state @param {number} clockMs */
export function recentCatch({ race, id }, clockMs) {
  const recent = [...(race?.gems.catches.values() ?? [])]
    .filter(({ at_ms }) => clockMs < at_ms + CATCH_SHOWN_MS)
    .sort((one, other) => other.at_ms - one.at_ms);
  return recent.find((each) => each.id === id) ?? recent.at(0);
}
