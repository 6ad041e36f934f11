// On a player's page, for whoever has the server's host key: making two players one.

import { count, isolated } from "../core/formatting.js";
import { ApiError, fetchJson } from "../net/api.js";
import { button, element, labelled } from "../parts/dom.js";
import { briefHistory } from "../parts/history.js";

/** @import { FoundPlayer, PlayerPage } from "../core/messages.js" */

const ID_OR_LINK = /^(?:.*#players\/)?(p[0-9a-f]{20})$/;

/** @param {PlayerPage} kept @param {() => void} onMerged */
export function mergeForm(kept, onMerged) {
  const form = new MergeForm(kept, onMerged);
  return element("details", {}, element("summary", {}, "For the host: merge"), form.element);
}

/** It finds the other player, shows both histories, and merges them only when that is confirmed. */
class MergeForm {
  /** @param {PlayerPage} kept @param {() => void} onMerged */
  constructor(kept, onMerged) {
    this.kept = kept;
    this.onMerged = onMerged;
    this.other = element("input", { required: true, autocomplete: "off" });
    this.key = element("input", { type: "password", required: true });
    this.answer = element("div", { className: "form" });
    this.answer.setAttribute("aria-live", "polite");
    const purpose = `If this person has come back as someone new, join the two. This player's id is ${kept.player}.`;
    this.fields = element(
      "fieldset",
      { className: "form merge" },
      element("p", {}, purpose),
      labelled("The other player's name or id", this.other),
      labelled("The server's host key", this.key),
      element("button", {}, "Merge…"),
      this.answer,
    );
    this.element = element("form", {}, this.fields);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.attempt(() => this.find());
    };
  }

  /** The form is disabled meanwhile, so a second tap does nothing.
   * @param {() => Promise<void>} action */
  async attempt(action) {
    if (this.fields.disabled) return;
    this.fields.disabled = true;
    try {
      await action();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.say(element("p", { className: "error" }, error.message));
    } finally {
      this.fields.disabled = false;
    }
  }

  /** @param {Node[]} nodes */
  say(...nodes) {
    this.answer.replaceChildren(...nodes);
    this.answer.tabIndex = -1;
    this.answer.focus({ preventScroll: true }); // disabling the form took the focus away
    this.answer.scrollIntoView({ block: "nearest" });
  }

  keyHeader() {
    return { "Maze-Host-Key": encodeURIComponent(this.key.value.trim()) };
  }

  async find() {
    const typed = this.other.value.trim();
    const id = ID_OR_LINK.exec(typed)?.[1];
    if (id) return this.compare(id);
    const path = `api/players?${new URLSearchParams({ name: typed })}`;
    const found = /** @type {FoundPlayer[]} */ (await fetchJson(path, this.keyHeader()));
    const { player, bot } = this.kept;
    const others = found.filter((each) => each.player !== player && each.bot === bot);
    if (others.length === 1) return this.compare(others[0].player);
    const words = others.length ? "Which of these?" : "No other player has that name.";
    this.say(element("p", {}, words), ...others.map((each) => this.choice(each)));
  }

  /** @param {FoundPlayer} found */
  choice({ player, name, races, last_raced }) {
    let label = `${isolated(name)}: ${count(races, "race")}`;
    if (last_raced) label += `, the last on ${new Date(last_raced).toLocaleDateString()}`;
    const choose = () => this.attempt(() => this.compare(player));
    return element("p", {}, button(label, choose, "small"));
  }

  /** @param {string} id */
  async compare(id) {
    const other = /** @type {PlayerPage} */ (await fetchJson(`api/players/${id}`));
    if (other.player === this.kept.player) {
      this.say(element("p", {}, "That is already this player."));
      return;
    }
    const question = `Give all that ${named(other)} has to ${named(this.kept)}? This cannot be undone.`;
    const merge = () => this.attempt(() => this.merge(other.player));
    this.say(
      namedHistory(this.kept),
      namedHistory(other),
      element("p", {}, question),
      button("Merge for good", merge, "primary"),
    );
  }

  /** @param {string} other */
  async merge(other) {
    this.say(element("p", {}, "Merging…"));
    await fetchJson("api/merge", this.keyHeader(), { keep: this.kept.player, other });
    dispatchEvent(new Event("playerchange"));
    this.onMerged();
  }
}

/** @param {PlayerPage} page */
function named({ name, player }) {
  return `${isolated(name)} (${player})`;
}

/** @param {PlayerPage} page */
function namedHistory(page) {
  return element("div", {}, element("h4", {}, named(page)), ...briefHistory(page));
}
