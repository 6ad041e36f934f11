// The podium at the end of a match.

import { count, ordinal } from "../core/formatting.js";
import { byId, element, fill } from "./dom.js";

const MOST_NAMES = 3;

/** @param {import("../core/messages.js").Score[]} table */
export function drawPodium(table) {
  fill(byId("podium"), table, () =>
    [1, 2, 3].flatMap((place) => {
      const scores = table.filter((score) => score.place === place);
      if (!scores.length) return [];
      const names = scores.map(({ name }) => name);
      if (names.length > MOST_NAMES) names.splice(2, Infinity, `and ${names.length - 2} more`);
      const points = element("small", {}, count(scores[0].points, "point"));
      const step = element("div", { className: "step" }, ordinal(place), points);
      const item = element("li", {}, ...names.map((name) => element("bdi", {}, name)), step);
      item.dataset.place = String(place);
      item.style.setProperty("--height-order", String(place));
      return [item];
    }),
  );
}
