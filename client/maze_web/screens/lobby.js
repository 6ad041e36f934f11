// Before the first race: who is here.

import { count } from "../core/formatting.js";
import { byId, fill } from "../parts/dom.js";
import { setFacts, setHeadline } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { notes, ratingNote } from "../parts/standings.js";

/** @typedef {import("../core/state.js").State} State */

/** @param {State} state @param {import("../parts/standings.js").Standings} standings */
export function drawLobby(state, standings) {
  const here = `${count(state.players.size, "racer")} here`;
  setHeadline("Friends can join here");
  setFacts([], here);
  announce(`In the lobby, with ${here}.`);
  const rows = [...state.players.values()].map((player) => ({
    id: player.id,
    name: player.name,
    place: "",
    note: [...notes(player, state.id), ...ratingNote(player)].join(" · "),
    figure: player.ready ? "✓ ready" : "not yet",
  }));
  standings.draw(rows, state.id, state.isHost);
  fill(byId("race-facts"), null, () => []);
}
