// Chat and reactions: the dialog in which they are sent, and the bubbles in which they show.

import { wellFormed } from "../core/formatting.js";
import { avatar } from "./avatar.js";
import { closeDialog, openDialog } from "./dialog.js";
import { box, button, element, mount } from "./dom.js";
import { loadForm } from "./settings_form.js";

const MOST_LINES = 50;
const MOST_BUBBLES = 4;
const REACTION_MS = 2400;
const LINE_MS = 6000;
const DISMAY = 2; // the reaction that has a scared face

/** It lasts as long as the room, so a line that was being typed outlasts a race. */
export class Chat {
  hasUnread = false;
  #connection;
  #bubbles = element("div", { className: "bubbles", ariaHidden: "true" });
  #log = element("div", { className: "chat-log", role: "log", ariaLabel: "Chat", tabIndex: 0 });
  #field = element("input", {
    ariaLabel: "Say something",
    placeholder: "Say something",
    autocomplete: "off",
    maxLength: 200,
    enterKeyHint: "send",
  });
  /** @type {string[]} */
  #reactions = [];
  /** @type {string[]} */
  #phrases = [];
  #loaded;
  #sent = ""; // the last line typed, to put back if it is refused

  /** @param {import("../net/connection.js").Connection} connection @param {AbortSignal} signal */
  constructor(connection, signal) {
    this.#connection = connection;
    mount(this.#bubbles, signal);
    this.#loaded = loadForm().then(
      ({ phrases, reactions }) => {
        this.#phrases = phrases;
        this.#reactions = reactions;
      },
      () => {}, // typing still works
    );
  }

  get isOn() {
    const { lobby, me } = this.#connection.state;
    return Boolean(lobby.settings.chat) && !me?.canStep;
  }

  /** @param {boolean} [toType] Whether the field takes the focus, which brings up a phone's keys. */
  open(toType = false) {
    const send = element("button", {}, "Send");
    const form = element("form", {}, this.#field, send);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#sayTyped();
    };
    const phrases = this.#phrases.map((text) => button(text, () => this.#say(text, ""), "small"));
    const quick = box("chat-quick", ...phrases);
    openDialog("Chat", box("chat", this.#log, form, quick, this.reactionButtons(closeDialog)));
    this.hasUnread = false;
    this.#log.scrollTop = this.#log.scrollHeight;
    if (toType) this.#field.focus();
  }

  /** @param {() => void} [then] */
  reactionButtons(then) {
    const group = element("div", { className: "reactions", role: "group", ariaLabel: "React" });
    /** @param {number} n */
    const choose = (n) => () => {
      this.react(n);
      then?.();
    };
    this.#loaded.then(() => {
      group.append(...this.#reactions.map((words, n) => button(words, choose(n), "small")));
    });
    return group;
  }

  /** @param {number} n */
  react(n) {
    if (this.isOn && n < this.#reactions.length) this.#connection.send({ type: "react", n });
  }

  /** @param {import("../core/messages.js").Incoming} message */
  hear(message) {
    if (message.type === "said") this.#addLine(message);
    if (message.type === "reaction") this.#showReaction(message);
    if (message.type === "error" && message.request === "say") {
      this.#field.value = `${this.#sent} ${this.#field.value}`.trim();
      this.#sent = "";
    }
  }

  #sayTyped() {
    const text = wellFormed(this.#field.value);
    if (!this.#connection.online || !text.trim()) return;
    this.#say(text, text);
    this.#field.value = "";
  }

  /** @param {string} text @param {string} typed */
  #say(text, typed) {
    this.#sent = typed;
    this.#connection.send({ type: "say", text });
  }

  /** @param {import("../core/messages.js").Said} said */
  #addLine({ id, name, text }) {
    const speaker = id === undefined ? `${name} (watching)` : name;
    this.#log.append(this.#line(id, speaker, text));
    if (this.#log.children.length > MOST_LINES) this.#log.firstElementChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
    if (this.#log.isConnected) return;
    this.hasUnread = true;
    this.#bubble(this.#line(id, speaker, text), LINE_MS);
  }

  /** @param {import("../core/messages.js").Reaction} reaction */
  #showReaction({ id, n }) {
    const { players, me } = this.#connection.state;
    const name = players.get(id ?? -1)?.name ?? "Watcher";
    const line = this.#line(id, name, this.#reactions[n] ?? "", n === DISMAY ? "scared" : "happy");
    this.#bubbles.classList.toggle("out-of-the-way", Boolean(me?.canStep));
    this.#bubble(line, REACTION_MS);
  }

  /**
   * @param {number | undefined} id @param {string} name @param {string} text
   * @param {import("../drawing/characters.js").Mood} [mood]
   */
  #line(id, name, text, mood) {
    const player = this.#connection.state.players.get(id ?? -1);
    const speaker = element("b", {}, element("bdi", {}, name), ": ");
    const words = element("span", {}, speaker, element("bdi", {}, text));
    return element("p", {}, player ? avatar(player, mood) : "", words);
  }

  /** @param {HTMLElement} bubble @param {number} shownMs */
  #bubble(bubble, shownMs) {
    this.#bubbles.append(bubble);
    if (this.#bubbles.children.length > MOST_BUBBLES) this.#bubbles.firstElementChild?.remove();
    setTimeout(() => bubble.remove(), shownMs);
  }

  /** Nothing that was said may hide the start of a race. */
  clearBubbles() {
    this.#bubbles.replaceChildren();
    this.#bubbles.classList.remove("out-of-the-way");
  }
}
