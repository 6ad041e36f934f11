// The teams' table between races. It is also where a racer changes team, and a host shuffles.

import { count } from "../core/formatting.js";
import { TEAMS } from "../drawing/teams.js";
import { teamMark } from "./avatar.js";
import { box, button, element, fill, setShown } from "./dom.js";

/** @import { TeamScore } from "../core/messages.js" */

/** It is hidden in a room that has no teams. */
export class TeamTable {
  #tiles = element("ol", { ariaLabel: "Teams" });
  #shuffle;
  #send;

  /** @param {(message: import("../core/messages.js").Outgoing) => void} [send] A TV sends nothing. */
  constructor(send) {
    this.#send = send;
    this.#shuffle = button("Shuffle", () => send?.({ type: "shuffle" }), "small");
    this.element = box("team-table", this.#tiles, this.#shuffle);
  }

  /** @param {import("../core/state.js").State} state @param {TeamScore[]} [scores] */
  draw(state, scores = []) {
    const { lobby, own, players } = state;
    const canChange = Boolean(this.#send && lobby.can_change_team);
    const hasBegun = (lobby.match?.table.length ?? 0) > 0;
    const hasScores = scores.some(({ points }) => points > 0);
    const everyTeam = TEAMS.slice(0, Number(lobby.settings.teams ?? 0)).map((_, team) => team);
    const teams = [
      ...new Set([...(hasScores ? scores.map(({ team }) => team) : []), ...everyTeam]),
    ];
    const sizes = teams.map((team) => [...players.values()].filter((p) => p.team === team).length);
    setShown(this.element, teams.length);
    setShown(
      this.#shuffle,
      this.#send && state.isHost && everyTeam.length && (canChange || !hasBegun),
    );
    fill(this.#tiles, [teams, sizes, scores, own?.team, canChange], () =>
      teams.map((team, index) => {
        const score = hasScores ? scores.find((each) => each.team === team) : undefined;
        const isOwn = team === own?.team;
        const canJoin = canChange && !isOwn && everyTeam.includes(team);
        return this.#tile(
          team,
          score ? points(score) : count(sizes[index], "racer"),
          isOwn,
          canJoin,
        );
      }),
    );
  }

  /** @param {number} team @param {string} figure @param {boolean} isOwn @param {boolean} canJoin */
  #tile(team, figure, isOwn, canJoin) {
    const { name } = TEAMS[team];
    const words = element("span", {}, element("b", {}, name), " ", element("span", {}, figure));
    const tile = element("li", { className: isOwn ? "own" : "" }, teamMark(team), words);
    if (isOwn) tile.append(element("small", {}, "Your team"));
    if (canJoin) {
      const join = button("Join", () => this.#send?.({ type: "team", n: team }), "small");
      join.ariaLabel = `Join ${name}`;
      tile.append(join);
    }
    return tile;
  }
}

/** @param {TeamScore} score */
function points(score) {
  return count(score.points, "pt") + (score.gained ? ` (+${score.gained})` : "");
}
