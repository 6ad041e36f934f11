// Before the first race: who is here, and what the lobby waits for.

import { count, isolated, secondsLeft } from "../core/formatting.js";
import { byId, fill } from "../parts/dom.js";
import { setFacts, setHeadline } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { notes } from "../parts/standings.js";

/** @typedef {import("../core/state.js").State} State */

/** @param {State} state @param {number} nowMs */
export function waitingFor(state, nowMs) {
  if (state.racing) return `The next race starts in ${secondsLeft(-state.clockMs(nowMs))} s.`;
  if (state.startsMs !== null)
    return `The race starts in ${secondsLeft(state.startsMs - nowMs)} s.`;
  const wanted = state.lobby.min_players;
  const here = [...state.players.values()].filter((player) => player.connected);
  if (here.length < wanted) return `Waiting for ${count(wanted - here.length, "more racer")}.`;
  if (state.own && !state.own.ready) return "Say when you are ready.";
  const late = here.filter((player) => !player.ready);
  if (late.length === 1) return `Waiting for ${isolated(late[0].name)} to be ready.`;
  if (late.length) return `Waiting for ${count(late.length, "racer")} to be ready.`;
  if (wanted > 1) return `The race needs ${wanted} racers, not counting house bots.`;
  return state.own ? "The race starts soon." : "Waiting for a racer.";
}

/** @param {State} state @param {import("../parts/standings.js").Standings} standings */
export function drawLobby(state, standings) {
  const here = `${count(state.players.size, "racer")} here`;
  setHeadline("Scan to join");
  setFacts([], here);
  announce(`In the lobby, with ${here}.`);
  const rows = [...state.players.values()].map((player) => ({
    id: player.id,
    name: player.name,
    place: "",
    note: notes(player, state.id).join(" · "),
    figure: player.ready ? "✓ ready" : "not yet",
  }));
  standings.draw(rows, state.id, state.isHost);
  fill(byId("race-facts"), null, () => []);
}
