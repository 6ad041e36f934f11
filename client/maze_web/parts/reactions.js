// The four reactions: their buttons, and the bubbles in which they show.

import { avatar } from "./avatar.js";
import { button, byId, element } from "./dom.js";
import { loadForm } from "./settings_form.js";

const SHOWN_MS = 2400;
const MOST_BUBBLES = 6;

export class Reactions {
  #connection;
  /** @type {string[]} */
  #words = [];

  /** @param {import("../net/connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    loadForm().then(
      ({ reactions }) => {
        this.#words = reactions;
        const buttons = reactions.map((words, n) => button(words, () => this.send(n), "small"));
        byId("react").replaceChildren(...buttons);
      },
      () => {},
    );
  }

  get areOn() {
    const { lobby, me } = this.#connection.state;
    return Boolean(lobby.settings.chat) && !me?.canStep;
  }

  /** @param {number} n */
  send(n) {
    if (this.areOn && n < this.#words.length) this.#connection.send({ type: "react", n });
  }

  /** @param {import("../core/messages.js").Reaction} reaction */
  show({ id, n }) {
    const sender = this.#connection.state.players.get(id ?? -1);
    const bubble = element("p", {}, element("bdi", {}, sender?.name ?? "Watcher"));
    bubble.append(element("b", {}, this.#words[n] ?? ""));
    if (sender) bubble.prepend(avatar(sender, n === 2 ? "scared" : "happy"));
    const bubbles = byId("bubbles");
    bubbles.append(bubble);
    if (bubbles.children.length > MOST_BUBBLES) bubbles.firstElementChild?.remove();
    setTimeout(() => bubble.remove(), SHOWN_MS);
  }
}
