// The podium at the end of a match.

import { count, ordinal } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { byId, element, fill } from "./dom.js";

const MOST_NAMES = 3;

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
        ...names.map((name) => element("bdi", {}, name)),
        element("div", { className: "step" }, ordinal(place), points, ...month),
      );
      item.dataset.place = String(place);
      item.style.setProperty("--height-order", String(place));
      return [item];
    }),
  );
}
