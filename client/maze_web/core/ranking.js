// The order of the racers as things stand.

/**
 * @typedef {object} Rank
 * @property {import("./messages.js").Player} player
 * @property {number | undefined} tile
 * @property {number | undefined} place As things stand, unless fog hides that.
 * @property {number | null} left The steps that it still has to take.
 * @property {number | undefined} gems How many it holds, in a race that has them.
 * @property {number | null} progress From 0 to 1.
 */

const UNKNOWN = 2 ** 40;

/**
 * Finishers first, then the others by the distance that they have left. Or else by score.
 * @param {import("./state.js").State} state @param {import("./race.js").Race} race
 */
export function ranking(state, race) {
  const players = [...state.players.values()].filter(({ late }) => !late);
  if (race.scored) return byScore(state, race, players);
  const tenths = race.fog ? race.tenths : new Map();
  const whole = tenths.size ? 10 : (race.shortest ?? race.stepsLeft(race.maze.start, 0));
  const { maze } = race;
  /** @type {Rank[]} */
  const ranks = players.map((player) => {
    const own = player.id === state.id ? race.me?.racer : undefined;
    const tile = own?.tile ?? race.tiles.get(player.id);
    const held = own?.held ?? race.held.get(player.id) ?? 0;
    const gems =
      own && maze.gems.length ? maze.gems.length - maze.gemsLeft(held).length : player.gems;
    let left = tile === undefined ? null : race.stepsLeft(tile, held);
    if (tenths.has(player.id)) left = 10 - tenths.get(player.id);
    const fraction = left === null || !whole ? null : Math.max(1 - left / whole, 0);
    return { player, tile, left, gems, place: player.place, progress: player.place ? 1 : fraction };
  });
  /** @param {Rank} rank */
  const key = ({ player, left }) => player.place ?? UNKNOWN + (left ?? UNKNOWN);
  ranks.sort(
    (one, other) =>
      key(one) - key(other) ||
      (other.gems ?? 0) - (one.gems ?? 0) ||
      one.player.id - other.player.id,
  );
  // A ghost has no place, and takes none from anyone. Nor does a racer for fun.
  const racers = ranks.filter(({ player }) => !(player.ghost || player.for_fun));
  racers.forEach((rank, index) => {
    if (rank.place || rank.left === null) return;
    const before = racers[index - 1];
    rank.place = before && key(before) === key(rank) ? before.place : index + 1;
  });
  return ranks;
}

/**
 * @param {import("./state.js").State} state @param {import("./race.js").Race} race
 * @param {Rank["player"][]} players @returns {Rank[]}
 */
function byScore(state, race, players) {
  players.sort((one, other) => (other.score ?? 0) - (one.score ?? 0) || one.id - other.id);
  let place = 0;
  return players.map((player, index) => {
    if (!index || players[index - 1].score !== player.score) place = index + 1;
    const tile = (player.id === state.id ? race.me?.racer.tile : null) ?? race.tiles.get(player.id);
    const progress = (player.score ?? 0) / (players[0].score || 1);
    return { player, tile, place, progress, left: null, gems: undefined };
  });
}
