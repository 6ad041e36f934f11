// The three steps at the end of a match, and who stands on them.

import { count, ordinal } from "../core/formatting.js";
import { avatar, teamMark } from "./avatar.js";
import { box, element, fill } from "./dom.js";
import { confetti } from "./moment.js";
import { idOf, present } from "./rows.js";

const PLACES = [1, 2, 3];
const MOST_FACES = 4; // on one step
const MOST_NAMES = 2;

/**
 * @typedef {object} Placed
 * @property {number} place
 * @property {number} points
 * @property {string} name
 * @property {number} [team] If this is a team, and not a racer.
 * @property {import("./avatar.js").Looks[]} faces
 */

/** Third place rises first, and the winner last. */
export class Podium {
  #steps = element("ol", { ariaLabel: "Podium" });
  element = box("podium", this.#steps, confetti());

  /** @param {import("../core/state.js").State} state @param {import("../core/messages.js").Results} results */
  draw(state, results) {
    const racers = (results.match?.table ?? []).map((score, index) => {
      const { name, looks } = present(state, idOf(score, index), score);
      return {
        place: score.place,
        points: score.points,
        name,
        faces: [{ ...looks, team: score.team }],
      };
    });
    const teams = results.teams?.map((team) => {
      const members = racers
        .flatMap(({ faces }) => faces)
        .filter((each) => each.team === team.team);
      return { ...team, faces: members.map((face) => ({ ...face, team: undefined })) };
    });
    /** @type {Placed[]} */
    const placed = teams ?? racers;
    const steps = PLACES.map((place) => placed.filter((each) => each.place === place));
    fill(this.#steps, steps, () => steps.filter((sharers) => sharers.length).map(step));
  }
}

/** @param {Placed[]} sharers All who have one place. */
function step(sharers) {
  const { place, points } = sharers[0];
  const marks = sharers.flatMap(({ team }) => (team === undefined ? [] : [teamMark(team)]));
  const faces = sharers.flatMap((each) => each.faces).slice(0, MOST_FACES);
  let names = sharers.map(({ name }) => name);
  if (names.length > MOST_NAMES) names = [names[0], `and ${names.length - 1} more`];
  return element(
    "li",
    { className: `place-${place}` },
    box("podium-faces", ...faces.map((looks) => avatar(looks, "happy", 256))),
    ...names.map(wholeName),
    box("podium-step", element("b", {}, ...marks, ordinal(place)), count(points, "point")),
  );
}

/** A long word is made smaller, so that it need not be split. @param {string} name */
function wholeName(name) {
  const made = element("bdi", {}, name);
  const longest = Math.max(...name.split(/[ -]/).map((word) => word.length));
  made.style.setProperty("--letters", String(longest));
  return made;
}
