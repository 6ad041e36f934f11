// For whoever has the server's host key: who has handed in, and releasing a name.

import { ApiError, fetchJson } from "../net/api.js";
import { button, byId, element, inputById } from "../parts/dom.js";
import { table } from "../parts/table.js";

export function offerClassList() {
  byId("key-form").onsubmit = (event) => {
    event.preventDefault();
    list("hand_ins");
  };
}

/** @param {string[]} names */
async function release(names) {
  for (const name of names) await list("release", { name });
  byId("class-list").focus();
}

/** @param {string} path @param {object} [sent] */
async function list(path, sent) {
  const headers = { "Maze-Host-Key": encodeURIComponent(inputById("host-key").value.trim()) };
  try {
    const found = /** @type {import("../core/messages.js").HandedIn[]} */ (
      await fetchJson(`api/lab/${path}`, headers, sent)
    );
    const rows = found.map(({ name, time, versions, released }, index) => ({
      cells: [
        ...[index + 1, element("bdi", {}, name), new Date(time).toLocaleString(), versions],
        released ? "released" : button("Release", () => release([name]), "small"),
      ],
    }));
    const owned = found.filter(({ released }) => !released).map(({ name }) => name);
    const note = "Release a name when its student has changed device. The next to use it gets it.";
    byId("class-list").replaceChildren(
      table(
        ["#", "Student", "Last handed in", "Versions", "Owner"],
        rows,
        "Nobody has handed in yet.",
      ),
      element("p", { className: "muted" }, note),
      owned.length > 1 ? button("Release all", () => release(owned), "small") : "",
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    byId("class-list").replaceChildren(element("p", { className: "error" }, error.message));
  }
}
