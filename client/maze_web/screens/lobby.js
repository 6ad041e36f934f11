// Before the first race: who is here.

import { count, secondsLeft } from "../core/formatting.js";
import { byId, fill } from "../parts/dom.js";
import { setFacts, setHeadline } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { notes, ratingNote, watcherRows } from "../parts/standings.js";

/** @typedef {import("../core/state.js").State} State */

/** @param {import("../core/messages.js").Player} player */
const points = ({ points }) => (points === undefined ? [] : [count(points, "point")]);

/** @param {State} state @param {import("../parts/standings.js").Standings} standings */
export function drawLobby(state, standings) {
  const here = `${count(state.players.size, "racer")} here`;
  setHeadline("Friends can join here");
  setFacts([], here);
  announce(`In the lobby, with ${here}.`);
  const rows = [...state.players.values()].map((player) => ({
    id: player.id,
    name: player.name,
    looks: player,
    place: "",
    note: [...notes(player, state.id), ...ratingNote(player), ...points(player)].join(" · "),
    figure: player.ready ? "✓ ready" : "not yet",
  }));
  standings.draw([...rows, ...watcherRows(state)], state.id);
  fill(byId("race-facts"), null, () => []);
}

/** What the next race waits for. @param {State} state @param {number} nowMs */
export function waitingLine(state, nowMs) {
  if (state.racing) return `The next race starts in ${secondsLeft(-state.clockMs(nowMs))} s.`;
  const { waiting = "" } = state.lobby;
  if (state.startsMs === null) return waiting;
  const seconds = secondsLeft(state.startsMs - nowMs);
  const clock = state.lobby.chooser ? `${seconds} s left.` : `The race starts in ${seconds} s.`;
  return `${waiting} ${clock}`.trim();
}
