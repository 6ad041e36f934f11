// The host's buttons: start, stop, the options, and the next race of one who plays alone.

import { button, byId, element, show } from "../parts/dom.js";
import { closeDialog, notify, openDialog } from "../parts/notices.js";
import { loadForm, settingsForm } from "../parts/settings_form.js";

/**
 * @typedef {import("../net/connection.js").Connection} Connection
 * @typedef {import("../core/session.js").Session} Session
 */

/** @param {Connection} connection @param {Session} session */
export function bindHostButtons(connection, session) {
  const { state } = connection;
  /** @param {(form: import("../parts/settings_form.js").Form) => void} action */
  const withForm = (action) => () => loadForm().then(action, (error) => notify(error.message));
  byId("start").onclick = () => connection.send({ type: "start" });
  byId("stop").onclick = () => {
    openDialog("Stop the race?", element("div", { className: "row" }, stopButton(connection)));
  };
  byId("retry").onclick = () => session.retry();
  byId("new-maze").onclick = () => session.raceNewMaze();
  byId("bigger").onclick = withForm(({ sizes }) => {
    const tiles = state.race?.maze.tiles.length ?? 0;
    const larger = sizes.find(
      (size) => size.split("x").reduce((n, side) => n * Number(side), 1) > tiles,
    );
    session.raceNewMaze(larger ?? "201x201");
  });
  byId("options").onclick = withForm((form) => {
    const present = { ...state.lobby.settings, seed: state.lobby.fixed_seed ? "(set)" : null };
    if (state.lobby.settings.ghost) Object.assign(present, { ghost: "(set)" });
    const fields = settingsForm(form, present, "Apply", (changed) => {
      session.configure(changed);
      closeDialog();
    });
    openDialog("Options", fields);
  });
}

/** @param {Connection} connection */
export function stopButton(connection) {
  return button("End it for everyone", () => {
    connection.send({ type: "stop" });
    closeDialog();
  });
}

/** @param {import("../core/state.js").State} state @param {Session} session */
export function showHostButtons({ isHost, racing, lobby }, session) {
  const again = session.mayChooseNextRace;
  const start = isHost && !racing && (!again || lobby.settings.hold);
  show({ start, stop: isHost && racing, options: isHost, again });
}
