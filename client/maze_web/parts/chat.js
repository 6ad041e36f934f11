// Chat between races.

import { wellFormed } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { button, byId, element, inputById } from "./dom.js";
import { loadForm } from "./settings_form.js";

const MOST_LINES = 50;

export class Chat {
  #connection;
  #field = inputById("chat-text");
  #sent = ""; // the last line typed, to put back if it is refused

  /** @param {import("../net/connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.clear();
    byId("chat-form").onsubmit = (event) => {
      event.preventDefault();
      if (!connection.online || !this.#field.value.trim()) return;
      this.#say(wellFormed(this.#field.value), true);
      this.#field.value = "";
    };
    this.#field.onkeydown = (event) => {
      if (event.key === "Escape") this.#field.blur();
    };
    loadForm().then(
      ({ phrases }) => {
        const buttons = phrases.map((text) => button(text, () => this.#say(text, false), "small"));
        byId("phrases").replaceChildren(...buttons);
      },
      () => {},
    );
  }

  clear() {
    byId("chat-log").replaceChildren();
  }

  /** @param {import("../core/messages.js").Incoming} message */
  hear(message) {
    if (message.type === "said") this.#addLine(message);
    if (message.type !== "error" || message.request !== "say") return;
    this.#field.value = `${this.#sent} ${this.#field.value}`.trim();
    this.#sent = "";
  }

  /** @param {string} text @param {boolean} typed */
  #say(text, typed) {
    this.#sent = typed ? text : "";
    this.#connection.send({ type: "say", text });
  }

  /** @param {import("../core/messages.js").Said} said */
  #addLine({ id, name, text }) {
    const log = byId("chat-log");
    const between = id === undefined ? " (watching): " : ": ";
    const line = element("p", {}, element("bdi", {}, name), between, element("bdi", {}, text));
    const speaker = this.#connection.state.players.get(id ?? -1);
    if (speaker) line.prepend(avatar(speaker));
    log.append(line);
    if (log.children.length > MOST_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  }
}
