// Where gems count for a whole team: who has taken each, and how many are left.

import { avatar, teamMark } from "./avatar.js";
import { box, element, fill } from "./dom.js";

/** @import { Player } from "../core/messages.js" */

/** A racer sees its own team's tray, and a watcher every team's. */
export class GemTrays {
  element = box("gem-trays");

  /** @param {import("../core/state.js").State} state @param {import("../core/race.js").Race} race */
  draw(state, race) {
    const players = race.together ? [...state.players.values()] : [];
    const shown = players.filter(({ team }) => !race.me || team === state.own?.team);
    const teams = [...new Set(shown.map(({ team }) => team))].sort();
    const source = shown.map(({ id, team, took, gems }) => [id, team, took, gems]);
    fill(this.element, source, () =>
      teams.map((team) => {
        const members = shown.filter((player) => player.team === team);
        return tray(team, members, race.maze.gems.length);
      }),
    );
  }
}

/** @param {number | undefined} team @param {Player[]} members @param {number} total */
function tray(team, members, total) {
  const held = Math.max(...members.map(({ gems }) => gems ?? 0));
  const takers = members.flatMap((player) => Array(player.took ?? 0).fill(player));
  const slots = Array.from({ length: total }, (_, index) => {
    const taker = takers.at(index);
    if (taker) return element("span", { className: "held" }, avatar({ ...taker, team: undefined }));
    return element("span", { className: index < held ? "held" : "" }, "◆");
  });
  const words = held < total ? `${total - held} to go` : "★ Open!";
  const properties = { role: "img", ariaLabel: `${held} of ${total} gems` };
  const mark = team === undefined ? "" : teamMark(team);
  return element("p", properties, mark, ...slots, element("b", {}, words));
}
