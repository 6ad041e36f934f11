// The host's buttons: start, stop, the options, and the next race of one who plays alone.

import { button, byId, element, enable, show } from "../parts/dom.js";
import { closeDialog, notify, openDialog } from "../parts/notices.js";
import { loadForm, SettingsForm } from "../parts/settings_form.js";

/** @typedef {import("../net/connection.js").Connection} Connection */

export class HostButtons {
  #connection;
  /** @type {SettingsForm | null} */
  #form = null;
  #formIsPutAside = false;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    byId("start").onclick = () => connection.send({ type: "start" });
    byId("stop").onclick = () => {
      openDialog("Stop the race?", element("div", { className: "row" }, stopButton(connection)));
    };
    byId("retry").onclick = () => connection.send({ type: "again", maze: "same" });
    byId("new-maze").onclick = () => connection.send({ type: "again", maze: "new" });
    byId("bigger").onclick = () => connection.send({ type: "again", maze: "bigger" });
    byId("options").onclick = () => this.#openOptions().catch((error) => notify(error.message));
  }

  draw() {
    const { isHost, racing, lobby } = this.#connection.state;
    show({ "host-buttons": isHost, again: lobby.again && !racing });
    enable({ start: !racing, stop: racing });
  }

  /** Returns whether the options have shown it. @param {import("../core/messages.js").Incoming} message */
  hear(message) {
    if (!this.#form?.isOpen) return false;
    if (message.type === "configured") closeDialog();
    if (message.type !== "error" || message.request !== "configure") return false;
    this.#form.showRefusal(message);
    return true;
  }

  /** Call this before a race closes the dialog, so that Options opens with the same edits. */
  keepEdits() {
    this.#formIsPutAside ||= Boolean(this.#form?.isOpen);
  }

  async #openOptions() {
    const connection = this.#connection;
    if (!this.#form || !this.#formIsPutAside) {
      const { settings, fixed_seed } = connection.state.lobby;
      const hidden = { seed: fixed_seed ? "(set)" : null, ghost: settings.ghost ? "(set)" : null };
      this.#form = new SettingsForm(await loadForm(), { ...settings, ...hidden }, "Apply", (sent) =>
        connection.send({ type: "configure", settings: sent }),
      );
    }
    this.#formIsPutAside = false;
    openDialog("Options", this.#form.element);
  }
}

/** @param {Connection} connection */
export function stopButton(connection) {
  return button("End it for everyone", () => {
    connection.send({ type: "stop" });
    closeDialog();
  });
}
