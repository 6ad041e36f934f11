// The order of the racers as things stand.

/**
 * @typedef {object} Rank
 * @property {import("./messages.js").Player} player
 * @property {number | undefined} tile
 * @property {number | undefined} place As things stand, unless fog hides that.
 * @property {number | null} left The steps that it still has to take.
 * @property {number | null} progress From 0 to 1.
 */

const UNKNOWN = 2 ** 40;

/**
 * Finishers first, then the others by the distance that they have left.
 * @param {import("./state.js").State} state @param {import("./race.js").Race} race
 */
export function ranking(state, race) {
  const whole = race.stepsLeft(race.maze.start);
  /** @type {Rank[]} */
  const ranks = [...state.players.values()].map((player) => {
    const tile = player.id === state.id && race.me ? race.me.racer.tile : race.tiles.get(player.id);
    const left = tile === undefined ? null : race.stepsLeft(tile);
    const share = left === null || !whole ? null : Math.max(1 - left / whole, 0);
    return { player, tile, left, place: player.place, progress: player.place ? 1 : share };
  });
  /** @param {Rank} rank */
  const key = ({ player, left }) => player.place ?? UNKNOWN + (left ?? UNKNOWN);
  ranks.sort((one, other) => key(one) - key(other) || one.player.id - other.player.id);
  ranks.forEach((rank, index) => {
    if (rank.place || rank.left === null) return;
    const before = ranks[index - 1];
    rank.place = before && key(before) === key(rank) ? before.place : index + 1;
  });
  return ranks;
}
