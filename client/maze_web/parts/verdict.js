// How a race or a match went: who won, and how this racer did.

import { ordinal } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { copyButton } from "./copy.js";
import { box, element, fill } from "./dom.js";
import { confetti } from "./moment.js";
import { announce } from "./notices.js";

const MOST_LINES = 2; // the menu has them all

/**
 * @import { Results } from "../core/messages.js"
 * @import { Race } from "../core/race.js"
 * @import { State } from "../core/state.js"
 */

/** @param {Results} results */
function raceIsOver({ match, race }) {
  const hasCounted = match?.table.some((row) => row.gained);
  if (match && hasCounted) return `Round ${match.race} of ${match.of} is over`;
  return `Race ${race} is over`;
}

/** A heading for everyone, over a card for this racer. Whoever uses it lays the two out. */
export class Verdict {
  heading = box("verdict");
  card = box("verdict");

  /** @param {State} state @param {Race} race @param {Results} results */
  draw(state, race, results) {
    const over = raceIsOver(results);
    const won = results.text ?? "";
    const own = results.standings.find((row) => row.id === state.id);
    announce(`${over}. ${won}. ${own?.place ? `You were ${ordinal(own.place)}.` : ""}`);
    fill(this.heading, [over, won], () => [
      element("p", { className: "verdict-over" }, over),
      element("h2", {}, won),
    ]);
    const score = results.match?.table.find((row) => row.id === state.id);
    const looks = { ...state.own, minotaur: false };
    fill(this.card, [race.summary, score, looks.colour, looks.character], () => {
      const { text, lines = [], share } = race.summary ?? {};
      const title = score?.award?.title ?? text;
      const more = score?.award ? [score.award.text, ...lines] : lines;
      if (!title && !more.length && !share) return [];
      const words = box("verdict-words", element("b", {}, title ?? ""));
      if (share && !race.endsMatch) words.append(element("p", {}, share));
      words.append(...more.slice(0, MOST_LINES).map((line) => element("p", {}, line)));
      if (share) words.append(copyButton("Copy the result", share));
      const card = box("verdict-card", avatar(looks, "happy", 192), words);
      if (score?.gained && !race.endsMatch)
        card.append(element("b", { className: "verdict-gain" }, `+${score.gained}`));
      if (own?.place === 1 && !race.endsMatch) card.append(confetti());
      return [card];
    });
  }
}
