// For a watcher who may not see the maze: each racer in a lane, as far along as it is known to be.

import { avatar } from "./avatar.js";
import { byId, element, fill, setText } from "./dom.js";

const MOST_LANES = 30;

/** @param {import("../core/ranking.js").Rank[]} ranks @param {number | undefined} caughtId */
export function drawLanes(ranks, caughtId) {
  const shown = ranks.slice(0, MOST_LANES).sort((one, other) => one.player.id - other.player.id);
  const list = byId("lanes");
  const looks = shown.map(({ player }) => [player.id, player.colour, player.minotaur]);
  fill(list, looks, () =>
    shown.map(({ player }) =>
      element("li", {}, element("div", {}, avatar(player, undefined, 160), element("bdi"))),
    ),
  );
  list.style.setProperty("--lanes", String(Math.max(shown.length, 5)));
  shown.forEach(({ player, progress }, index) => {
    const lane = /** @type {HTMLElement} */ (list.children[index]);
    const score = player.score === undefined ? "" : ` ◆${player.score}`;
    setText(/** @type {Element} */ (lane.querySelector("bdi")), player.name + score);
    lane.style.setProperty("--along", String(progress ?? 0));
    lane.classList.toggle("past-half", (progress ?? 0) > 0.5);
    lane.classList.toggle("caught", player.id === caughtId);
  });
}
