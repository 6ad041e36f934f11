// The dialog in which someone who is already in a room gives its host key.

import { wellFormed } from "../core/formatting.js";
import { closeDialog, openDialog } from "./dialog.js";
import { box, element, labelled } from "./dom.js";

/** A wrong key is refused with a notice, and changes nothing.
 * @param {import("../net/connection.js").Connection} connection */
export function askForHostKey(connection) {
  const key = element("input", { type: "password", autocomplete: "off", required: true });
  const where = "A room's host finds it under Invite, and the server prints its own.";
  const form = element(
    "form",
    { className: "form" },
    element("p", {}, `With the key, a watcher sees through fog. ${where}`),
    labelled("Host key", key),
    box("row", element("button", { className: "primary wide" }, "Use the key")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    connection.rejoin({ host_key: wellFormed(key.value).trim() });
    closeDialog();
  };
  openDialog("Give the host key", form);
  key.focus();
}
