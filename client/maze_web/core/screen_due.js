// Which of a room's screens is due: the lobby, the race, its results or the podium.

/** Bots are ready at once. Their audience keeps the last results until the race clock reads this. */
const RESULTS_STAY_MS = -1000;

/**
 * @typedef {import("./race.js").Race} Race
 * @typedef {{screen: "lobby", race: null} | {screen: "race" | "results" | "podium", race: Race}} Due
 */

/** @param {import("./state.js").State} state @param {number} nowMs @returns {Due} */
export function screenDue(state, nowMs) {
  const { race, previous } = state;
  if (!race) return { screen: "lobby", race: null };
  if (!state.racing) return race.results ? outcomeOf(race) : { screen: "lobby", race: null };
  const isEarly = !race.round && state.clockMs(nowMs) < RESULTS_STAY_MS;
  if (isEarly && state.id === null && previous?.results) return outcomeOf(previous);
  return { screen: "race", race };
}

/** @param {Race} race @returns {Due} */
function outcomeOf(race) {
  return { screen: race.endsMatch ? "podium" : "results", race };
}
