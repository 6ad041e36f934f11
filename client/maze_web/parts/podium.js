// The podium and the awards at the end of a match.

import { count, ordinal } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { byId, element, fill } from "./dom.js";

const MOST_NAMES = 3;
const [AWARDS_AT_ONCE, AWARDS_SHOWN_MS] = [4, 6000];

/** @param {import("../core/messages.js").Score[]} table */
export function drawPodium(table) {
  fill(byId("podium"), table, () =>
    [1, 2, 3].flatMap((place) => {
      const scores = table.filter((score) => score.place === place);
      if (!scores.length) return [];
      const shown = scores.length > MOST_NAMES ? scores.slice(0, 2) : scores;
      const names = shown.map(({ name }) => name);
      if (shown !== scores) names.push(`and ${scores.length - 2} more`);
      const points = element("small", {}, count(scores[0].points, "point"));
      const added = scores[0].season_points;
      const alike = added && scores.every((score) => score.season_points === added);
      const month = alike ? [element("small", {}, `+${added} this month`)] : [];
      const item = element(
        "li",
        {},
        element(
          "div",
          { className: "faces" },
          ...shown.map((score) => avatar(score, "happy", 256)),
        ),
        ...names.map(wholeName),
        element("div", { className: "step" }, ordinal(place), points, ...month),
      );
      item.dataset.place = String(place);
      item.style.setProperty("--height-order", String(place));
      return [item];
    }),
  );
}

/** A long word is made smaller, so that it need not be split. @param {string} name */
function wholeName(name) {
  const made = element("bdi", {}, name);
  const longest = Math.max(...name.split(/[ -]/).map((word) => word.length));
  made.style.fontSize = `${Math.min(9 / longest, 1)}em`;
  return made;
}

/**
 * A few at a time, from last place up, since the first three have the podium.
 * @param {import("../core/messages.js").Score[]} table @param {number} shownMs
 */
export function drawAwards(table, shownMs) {
  const awarded = table.filter(({ award }) => award).reverse();
  const pages = Math.ceil(awarded.length / AWARDS_AT_ONCE);
  const first = (Math.floor(Math.max(shownMs, 0) / AWARDS_SHOWN_MS) % pages) * AWARDS_AT_ONCE;
  const shown = awarded.slice(first, first + AWARDS_AT_ONCE);
  fill(byId("awards"), shown, () =>
    shown.map(({ name, award, ...looks }) => {
      const title = element("b", {}, element("bdi", {}, name), `: ${award?.title}`);
      const words = element("p", {}, title, element("br"), award?.text ?? "");
      return element("li", {}, avatar(looks, "happy"), words);
    }),
  );
}
