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
    const { isHost, hasAllPowers, racing, lobby } = this.#connection.state;
    show({ options: hasAllPowers, stop: hasAllPowers, start: isHost });
    show({ "host-buttons": hasAllPowers || (isHost && !racing), again: lobby.again && !racing });
    enable({ start: !racing, stop: racing });
  }

  /** What the host can do to one racer or watcher.
   * @param {number} id @returns {import("../parts/standings.js").Action[]} */
  actionsFor(id) {
    const connection = this.#connection;
    const { state } = connection;
    const player = state.players.get(id);
    /** @type {import("../parts/standings.js").Action[]} */
    const actions = [];
    const mayAssist = state.hasAllPowers || (state.isHost && id !== state.id);
    if (player && mayAssist && !state.racing && state.lobby.settings.head_starts) {
      const on = !player.assisted;
      actions.push([
        on ? "Assist" : "No assist",
        () => connection.send({ type: "assist", id, on }),
      ]);
    }
    if (state.hasAllPowers && id !== state.id)
      actions.push(["Kick", () => connection.send({ type: "kick", id })]);
    return actions;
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
