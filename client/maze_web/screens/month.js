// The top of this month's table, on the first screen.

import { count, isolated, monthName, seasonTitle } from "../core/formatting.js";
import { fetchJson, ownQuery } from "../net/api.js";
import { device } from "../net/storage.js";
import { byId, element, setText, show } from "../parts/dom.js";

const LEADERS = 5;
const CHAMPIONS = 3;

export async function showMonth() {
  const answer = await fetchJson(`api/season?${ownQuery()}`).catch(() => null);
  const season = /** @type {import("../core/messages.js").Season | null} */ (answer);
  show({ month: season?.table.length || season?.champions.length });
  if (!season) return;
  const own = device.get("player");
  const rows = season.table.filter(({ player }, index) => index < LEADERS || player === own);
  setText(byId("month-title"), seasonTitle(season));
  byId("month-table").replaceChildren(
    ...rows.map(({ player, name, points, place }) =>
      element(
        "li",
        { className: player === own ? "own" : "" },
        element("span", {}, String(place)),
        element("bdi", {}, name),
        element("span", {}, count(points, "point")),
      ),
    ),
  );
  const won = season.champions.slice(0, CHAMPIONS);
  const words = won.map(({ month, name }) => `${isolated(name)} (${monthName(month)})`);
  setText(byId("champions"), won.length ? `Champions: ${words.join(", ")}` : "");
}
