// The top of this month's table, on the first screen.

import { count, isolated, monthName, seasonTitle } from "../core/formatting.js";
import { fetchJson, ownQuery } from "../net/api.js";
import { device } from "../net/storage.js";
import { element, setShown } from "../parts/dom.js";

/** @import { Season } from "../core/messages.js" */

const LEADERS = 5;
const CHAMPIONS = 3;

/** It is hidden while there is nobody in it. @param {AbortSignal} signal */
export function monthCard(signal) {
  const card = element("section", { className: "month card", hidden: true });
  const load = async () => {
    const answer = await fetchJson(`api/season?${ownQuery()}`).catch(() => null);
    const season = /** @type {Season | null} */ (answer);
    setShown(card, season?.table.length || season?.champions.length);
    if (season) card.replaceChildren(...describe(season));
  };
  addEventListener("playerchange", load, { signal });
  load();
  return card;
}

/** @param {Season} season */
function describe(season) {
  const own = device.get("player");
  const shown = season.table.filter(({ player }, index) => index < LEADERS || player === own);
  const rows = shown.map(({ player, name, points, place }) =>
    element(
      "li",
      { className: player === own ? "own" : "" },
      element("span", {}, String(place)),
      element("bdi", {}, name),
      element("span", {}, count(points, "point")),
    ),
  );
  const won = season.champions.slice(0, CHAMPIONS);
  const names = won.map(({ month, name }) => `${isolated(name)} (${monthName(month)})`);
  return [
    element("h2", {}, seasonTitle(season)),
    element("ul", {}, ...rows),
    element("p", { className: "muted" }, won.length ? `Champions: ${names.join(", ")}` : ""),
  ];
}
