// On a player's page, for whoever has the server's host key: making two players one.

import { isolated } from "../core/formatting.js";
import { ApiError, fetchJson } from "../net/api.js";
import { button, element } from "../parts/dom.js";
import { showMonth } from "./month.js";

/** @import { Leaderboard, PlayerPage, Season } from "../core/messages.js" */

/** @param {PlayerPage} kept @param {() => void} merged */
export function mergeForm(kept, merged) {
  const known = element("datalist", { id: "known-players" });
  const other = element("input", { id: "other-player", required: true, autocomplete: "off" });
  other.setAttribute("list", known.id);
  const key = element("input", { id: "merge-key", type: "password", required: true });
  const answer = element("div", { className: "form" });
  answer.setAttribute("role", "alert");

  /** @param {Node[]} nodes */
  const say = (...nodes) => {
    answer.replaceChildren(...nodes);
    answer.scrollIntoView({ block: "nearest" });
  };
  /** @param {() => Promise<unknown>} action */
  const attempt = (action) =>
    action().catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      say(element("p", { className: "error" }, error.message));
    });
  /** @param {string} id */
  const merge = async (id) => {
    const headers = { "Maze-Host-Key": encodeURIComponent(key.value.trim()) };
    await fetchJson("api/merge", headers, { keep: kept.player, other: id });
    showMonth();
    merged();
  };
  const ask = async () => {
    const typed = other.value.trim().replace(/.*#players\//, "");
    const named = [...known.options].filter(({ label }) => label === typed);
    const id = encodeURIComponent(named.length === 1 ? named[0].value : typed);
    const { name, player } = /** @type {PlayerPage} */ (await fetchJson(`api/players/${id}`));
    const question = `Give all that ${isolated(name)} (${player}) has to ${isolated(kept.name)} (${kept.player})? This cannot be undone.`;
    const confirm = button("Merge for good", () => attempt(() => merge(player)), "primary");
    say(element("p", {}, question), confirm);
  };

  const form = element(
    "form",
    { className: "form" },
    element(
      "p",
      {},
      `If this person has come back as someone new, join the two. This player's id is ${kept.player}.`,
    ),
    element("label", { htmlFor: other.id }, "The other player's id"),
    other,
    known,
    element("label", { htmlFor: key.id }, "The server's host key"),
    key,
    element("button", {}, "Merge…"),
    answer,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(ask);
  };
  const details = element("details", {}, element("summary", {}, "For the host: merge"), form);
  details.ontoggle = () => attempt(async () => known.replaceChildren(...(await choices(kept))));
  return details;
}

/** @param {PlayerPage} kept */
async function choices(kept) {
  const { people, bots } = /** @type {Leaderboard} */ (await fetchJson("api/leaderboard"));
  const { table } = /** @type {Season} */ (await fetchJson("api/season"));
  const names = new Map((kept.bot ? bots : [...table, ...people]).map((r) => [r.player, r.name]));
  names.delete(kept.player);
  return [...names].map(([value, name]) => element("option", { value }, name));
}
