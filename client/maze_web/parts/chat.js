// Chat between races.

import { wellFormed } from "../core/formatting.js";
import { racerColour } from "../drawing/palette.js";
import { button, byId, element, inputById } from "./dom.js";
import { loadForm } from "./settings_form.js";

const MOST_LINES = 50;

/** @param {(text: string) => void} say */
export async function openChat(say) {
  const field = inputById("chat-text");
  byId("chat-log").replaceChildren();
  byId("chat-form").onsubmit = (event) => {
    event.preventDefault();
    if (field.value.trim()) say(wellFormed(field.value));
    field.value = "";
    field.blur();
  };
  const { phrases } = await loadForm().catch(() => ({ phrases: [] }));
  byId("phrases").replaceChildren(...phrases.map((text) => button(text, () => say(text), "small")));
}

/** @param {import("../core/messages.js").Said} said @param {number | null} ownId */
export function addLine({ id, name, text }, ownId) {
  const log = byId("chat-log");
  const between = id === undefined ? " (watching): " : ": ";
  const line = element("p", {}, element("bdi", {}, name), between, element("bdi", {}, text));
  if (id !== undefined) line.style.setProperty("--colour", racerColour(id, ownId));
  log.append(line);
  if (log.children.length > MOST_LINES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}
