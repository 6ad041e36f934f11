// For a watcher who may not see the maze: what is going on, and all that is known of each racer.

import { raceTime } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { box, element, fill, setText } from "./dom.js";

const MOST_LANES = 12;
const LEAST_LANES = 5;
const MOST_FACES = 30;

/** @typedef {import("../core/ranking.js").Rank} Rank */

/** Racers run in lanes if their progress is known. If it is not, they wait in a crowd. */
export class Lanes {
  #words = element("p");
  #list = element("ol", { ariaHidden: "true" });
  element = box("lanes", this.#words, this.#list);

  /** @param {import("../core/race.js").Race} race @param {Rank[]} ranks @param {number} [caughtId] */
  draw(race, ranks, caughtId) {
    const hasProgress = race.scored || race.tenths.size > 0;
    const shown = ranks.slice(0, hasProgress ? MOST_LANES : MOST_FACES);
    shown.sort((one, other) => one.player.id - other.player.id);
    setText(this.#words, race.words.blind ?? "");
    const looks = shown.map(({ player }) => [player.id, player.colour, player.minotaur]);
    fill(this.#list, [looks, hasProgress], () => {
      this.#list.className = hasProgress ? "lanes-track" : "lanes-crowd";
      this.#list.style.setProperty("--lanes", String(Math.max(shown.length, LEAST_LANES)));
      return shown.map(({ player }) =>
        element("li", {}, element("div", {}, avatar(player, undefined, 160), element("bdi"))),
      );
    });
    shown.forEach(({ player, progress }, index) => {
      const lane = /** @type {HTMLElement} */ (this.#list.children[index]);
      setText(/** @type {Element} */ (lane.querySelector("bdi")), label(player));
      lane.style.setProperty("--along", String(progress ?? 0));
      lane.classList.toggle("past-half", (progress ?? 0) > 0.5);
      lane.classList.toggle("caught", player.id === caughtId);
      lane.classList.toggle("is-home", player.time_ms !== undefined);
    });
  }
}

/** @param {import("../core/messages.js").Player} player */
function label({ name, score, took, time_ms }) {
  if (time_ms !== undefined) return `${name} ★ ${raceTime(time_ms)}`;
  const tally = score ?? took;
  return tally === undefined ? name : `${name} ◆${tally}`;
}
