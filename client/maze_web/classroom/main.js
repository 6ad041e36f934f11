// Where the lab starts: it asks for the password if there is one, and opens the page in its address.

import { ApiError, fetchJson } from "../net/api.js";
import { tab } from "../net/storage.js";
import { root, urlOf } from "../net/urls.js";
import { byId, inputById, setText, show } from "../parts/dom.js";
import { SearchPage } from "./search_page.js";
import { openStudentPage } from "./student_page.js";
import { openTeacherPage } from "./teacher_page.js";

const path = location.pathname.match(/lab(\/search|\/teacher)?(?=\/?$)/)?.[0] ?? "lab";

async function open() {
  /** @type {import("../core/messages.js").LabFacts} */
  let facts;
  try {
    facts = /** @type {typeof facts} */ (await fetchJson("api/lab/facts"));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const wrong = error.status === 401 && tab.get("password");
    setText(byId("gate-error"), wrong ? "That password is wrong." : error.message);
    show({ gate: true });
    byId("password").focus();
    return;
  }
  show({ gate: false, "to-editor": facts.levels.length });
  if (path === "lab/search") new SearchPage(facts);
  else if (path === "lab/teacher") openTeacherPage(facts);
  else openStudentPage(facts);
}

byId("gate").onsubmit = (event) => {
  event.preventDefault();
  tab.set("password", inputById("password").value);
  open();
};

const password = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("password");
if (root.origin !== location.origin) {
  location.replace(urlOf(path) + location.hash);
} else if (byId("too-old").hidden) {
  if (password) {
    tab.set("password", password);
    history.replaceState(null, "", location.pathname);
  }
  open();
}
