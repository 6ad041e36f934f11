// The student's page: signing in and out, and choosing a level.

import { wellFormed } from "../core/formatting.js";
import { ApiError } from "../net/api.js";
import { playerSecret } from "../net/identity.js";
import { device, tab } from "../net/storage.js";
import { root } from "../net/urls.js";
import { openDialog } from "../parts/dialog.js";
import { byId, element, inputById, setText, show } from "../parts/dom.js";
import { notify } from "../parts/notices.js";
import { asker, REFUSED, whyNot } from "./asking.js";
import { Draft, forgetDrafts } from "./draft.js";
import { say, Workbench } from "./workbench.js";

/** @import { LabFacts, LevelShown, StudentShown } from "../core/messages.js" */
/** @import { Ask } from "./asking.js" */

const TOKEN = `lab token ${root.pathname}`;

/** @param {LabFacts} facts */
export async function openStudentPage(facts) {
  if (!facts.signs_in) {
    new Levels(facts, asker({ "Maze-Secret": playerSecret() }), null);
    return;
  }
  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    signIn(facts);
  };
  const token = tab.get(TOKEN) ?? device.get(TOKEN);
  try {
    if (token) await enter(facts, token);
  } catch (error) {
    setText(byId("sign-in-error"), whyNot(error));
  }
  show({ "sign-in": byId("who").hidden });
}

/** @param {LabFacts} facts */
async function signIn(facts) {
  const name = wellFormed(inputById("name").value);
  const code = wellFormed(inputById("sign-in-code").value).trim();
  inputById("start").disabled = true; // a second tap would find its own name taken
  try {
    const token = await asker({})("sign_in", { name, code });
    forgetToken();
    (inputById("stay").checked ? device : tab).set(TOKEN, token);
    const student = await enter(facts, token);
    byId("new-code").append(...aboutTheCode(student));
    show({ "sign-in": false, "new-code": !code });
  } catch (error) {
    setText(byId("sign-in-error"), whyNot(error));
  }
  inputById("start").disabled = false;
}

/** @param {LabFacts} facts @param {string} token */
async function enter(facts, token) {
  const withToken = asker({ "Maze-Token": token });
  /** @type {StudentShown} */
  const student = await withToken("student");
  /** @type {Ask} */
  const ask = (path, sent) =>
    withToken(path, sent).catch((error) => {
      if (error instanceof ApiError && error.status === REFUSED) location.reload();
      throw error;
    });
  forgetDrafts(student.id);
  const levels = new Levels(facts, ask, student);
  setText(byId("own-name"), student.name);
  show({ who: true });
  byId("show-code").onclick = () =>
    openDialog("Signing in", element("p", {}, ...aboutTheCode(student)));
  byId("sign-out").onclick = async () => {
    if (!(await levels.saveAll()) && !confirm("Your latest changes will be lost. Sign out?"))
      return;
    forgetDrafts();
    forgetToken();
    setText(byId("unsaved"), "");
    location.replace(location.pathname); // a new page has none of their code, even for Undo
  };
  // They may have signed out in another tab.
  addEventListener("storage", () => {
    if ((tab.get(TOKEN) ?? device.get(TOKEN)) !== token) location.reload();
  });
  return student;
}

function forgetToken() {
  tab.set(TOKEN, null);
  device.set(TOKEN, null);
}

/** @param {StudentShown} student */
function aboutTheCode({ code }) {
  return [
    "Your sign-in code is ",
    element("code", {}, code),
    ". Write it down: you need it next time.",
  ];
}

/** The row of levels, and the one that is open, which the address names. */
class Levels {
  #levels;
  #ask;
  #student;
  #bench;
  /** @type {Map<LevelShown, Draft>} */
  #drafts = new Map();
  /** @type {LevelShown | null} */
  #current = null;

  /** @param {LabFacts} facts @param {Ask} ask @param {StudentShown | null} student */
  constructor({ levels, most_code_bytes }, ask, student) {
    this.#levels = levels;
    this.#ask = ask;
    this.#student = student;
    this.#bench = new Workbench(most_code_bytes);
    for (const level of levels) {
      const draft = new Draft(level, student?.id ?? "anyone", student && ask);
      this.#drafts.set(level, draft);
      draft.save(); // what a reload left unsaved
    }
    addEventListener("hashchange", () => this.#open());
    addEventListener("focus", () => this.#catchUp());
    addEventListener("blur", () => this.saveAll());
    document.addEventListener("visibilitychange", () => document.hidden && this.saveAll());
    addEventListener("beforeunload", (event) => {
      this.saveAll();
      if (byId("unsaved").textContent) event.preventDefault();
    });
    this.#open();
  }

  async saveAll() {
    const saved = await Promise.all([...this.#drafts.values()].map((draft) => draft.save()));
    return saved.every(Boolean);
  }

  async #open() {
    const { hash } = location;
    const levels = this.#levels;
    const next = levels.find((each) => !this.#isFull(each)) ?? levels[0];
    const level = levels.find((each) => `#${each.id}` === hash) ?? next;
    const draft = /** @type {Draft} */ (this.#drafts.get(level));
    try {
      const code = await draft.read();
      if (hash !== location.hash) return;
      const handedIn = this.#student ? () => this.#readPoints() : undefined;
      const versions = () => draft.versions();
      this.#bench.open(
        { level, title: level.title, ask: this.#ask, draft, versions, handedIn },
        code,
      );
      this.#current = level;
    } catch (error) {
      notify(whyNot(error));
    }
    history.replaceState(null, "", `#${this.#current?.id ?? ""}`);
    this.#list();
  }

  /** Take what another tab has written, unless something has been typed here meanwhile. */
  async #catchUp() {
    const level = this.#current;
    const draft = level && this.#drafts.get(level);
    if (!draft || !this.#student) return;
    const typed = inputById("code").value;
    const isWanted = () => level === this.#current && typed === inputById("code").value;
    try {
      const code = await draft.read(isWanted);
      if (isWanted()) this.#bench.catchUp(code);
    } catch (error) {
      whyNot(error); // the next save will say so
    }
  }

  async #readPoints() {
    try {
      this.#student = await this.#ask("student");
      this.#list();
    } catch (error) {
      say("outcome", whyNot(error), true);
    }
  }

  /** @param {LevelShown} level */
  #pointsOn(level) {
    return this.#student?.progress.find((each) => each.level === level.id)?.points;
  }

  /** @param {LevelShown} level */
  #isFull(level) {
    return this.#pointsOn(level) === level.points;
  }

  #list() {
    const links = this.#levels.map((level) => {
      const points = this.#pointsOn(level);
      const words = points === undefined ? level.id : `${level.id} ${points}/${level.points}`;
      const className = this.#isFull(level) ? "full" : "";
      const link = element("a", { href: `#${level.id}`, title: level.title, className }, words);
      if (level === this.#current) link.setAttribute("aria-current", "page");
      return link;
    });
    byId("levels").replaceChildren(...links);
    show({ levels: true });
  }
}
