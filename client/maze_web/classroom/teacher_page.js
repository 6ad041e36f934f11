// The teacher's page: the class's points and troubles as they happen, its cards, and its marks.

import { count, wellFormed } from "../core/formatting.js";
import { ApiError } from "../net/api.js";
import { tab } from "../net/storage.js";
import { urlOf } from "../net/urls.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { button, byId, element, fill, inputById, setText, show } from "../parts/dom.js";
import { notify } from "../parts/notices.js";
import { table } from "../parts/table.js";
import { asker, download, REFUSED, whyNot } from "./asking.js";
import { Workbench } from "./workbench.js";

/** @import { Change, ClassShown, Downloads, LabFacts, LevelShown, LevelProgress, StudentShown, WorkShown } from "../core/messages.js" */

const KEY = "lab host key";
const REFRESH_MS = 2000;
const FAILURES_WHEN_STUCK = 3; // in a row

let marksAreStale = false; // whether the class has changed since marking last began

/** @param {LabFacts} facts */
export function openTeacherPage(facts) {
  const page = new TeacherPage(facts);
  byId("key-form").onsubmit = (event) => {
    event.preventDefault();
    tab.set(KEY, encodeURIComponent(wellFormed(inputById("host-key").value.trim())));
    page.refresh();
  };
  if (tab.get(KEY)) page.refresh();
  else show({ "key-form": true });
}

/** @param {string} [student] The id of the one whose work is asked for. */
function asTeacher(student = "") {
  return asker({ "Maze-Host-Key": tab.get(KEY) ?? "", "Maze-Student": student });
}

/** @param {LevelProgress | undefined} progress */
function isStuck(progress) {
  return (progress?.failures ?? 0) >= FAILURES_WHEN_STUCK;
}

class TeacherPage {
  #levels;
  #bench;
  #timer = 0;
  #pointsShown = "";

  /** @param {LabFacts} facts */
  constructor(facts) {
    this.#levels = facts.levels;
    this.#bench = new Workbench(facts.most_code_bytes);
    document.body.classList.add("teacher");
    byId("print").onclick = () => print();
    byId("mark").onclick = markClass;
  }

  async refresh() {
    try {
      /** @type {ClassShown} */
      const shown = await asTeacher()("students");
      show({ "key-form": false, class: true });
      this.#draw(shown);
    } catch (error) {
      const isRefused = error instanceof ApiError && error.status === REFUSED;
      if (isRefused || byId("class").hidden) {
        setText(byId("key-error"), whyNot(error));
        show({ "key-form": true, class: false, work: false, playing: false });
        return;
      }
      notify(whyNot(error));
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), REFRESH_MS);
  }

  /** @param {ClassShown} shown */
  #draw(shown) {
    const present = shown.students.filter((each) => !each.removed);
    const focused = document.activeElement?.id ?? "";
    this.#withdrawStaleMarks(present);
    fill(byId("attention"), shown, () => this.#attention(shown, present));
    fill(byId("cards"), present, () => present.map(card));
    fill(byId("grid"), shown, () => {
      const headings = ["Student", ...this.#levels.map((level) => level.id), "Points"];
      const rows = present.map((student) => ({ cells: this.#row(student, shown) }));
      return [table(headings, rows, `Nobody has signed in yet. Give the class ${urlOf("lab")}`)];
    });
    if (focused.startsWith("cell ")) byId(focused)?.focus({ preventScroll: true });
  }

  /** @param {StudentShown[]} present */
  #withdrawStaleMarks(present) {
    const handedIn = present.map(({ name, progress }) => [
      name,
      progress.filter((each) => each.has_file).map((each) => [each.level, each.points]),
    ]);
    const points = JSON.stringify(handedIn);
    if (points !== this.#pointsShown) marksAreStale = true;
    this.#pointsShown = points;
    if (marksAreStale && byId("downloads").querySelector("button")) {
      setText(byId("downloads"), "The class has changed since it was marked. Mark it again.");
    }
  }

  /** What the teacher may want to act on. @param {ClassShown} shown @param {StudentShown[]} present */
  #attention(shown, present) {
    /** @type {(Node | string)[][]} */
    const lines = shown.notes.map((note) => [note]);
    for (const student of present) {
      for (const { level, error } of student.progress.filter(isStuck)) {
        lines.push([element("bdi", {}, student.name), ` is stuck on ${level}. ${error}`]);
      }
    }
    /** @type {[string, StudentShown[]][]} */
    const groups = [
      ["Not begun: ", present.filter((each) => !each.progress.length)],
      ["Not on the class list: ", present.filter((each) => shown.has_list && !each.is_listed)],
      ["Removed: ", shown.students.filter((each) => each.removed)],
    ];
    for (const [words, students] of groups) {
      const names = students.map((student) => this.#nameButton(student, shown));
      if (names.length) lines.push([words, ...names]);
    }
    return lines.map((line) => element("li", {}, ...line));
  }

  /** @param {StudentShown} student @param {ClassShown} shown */
  #row(student, shown) {
    const cells = this.#levels.map((level) => {
      const progress = student.progress.find((each) => each.level === level.id);
      if (!progress) return "";
      const points = progress.points ?? (progress.has_file ? "in" : "…");
      const cell = button(`${points}`, () => this.#openWork(student, level, progress), "small");
      if (isStuck(progress)) cell.append(" stuck");
      cell.classList.toggle("full", points === level.points);
      cell.classList.toggle("stuck", isStuck(progress));
      cell.id = `cell ${student.id} ${level.id}`;
      cell.title = progress.error ?? "";
      cell.setAttribute("aria-label", `${student.name}, ${level.id}: ${cell.textContent}`);
      return cell;
    });
    const total = student.progress.reduce((sum, each) => sum + (each.points ?? 0), 0);
    return [this.#nameButton(student, shown), ...cells, total];
  }

  /** @param {StudentShown} student @param {LevelShown} level @param {LevelProgress} progress */
  async #openWork(student, level, progress) {
    const ask = asTeacher(student.id);
    try {
      /** @type {WorkShown} */
      const work = await ask("work", { level: level.id });
      // While their runs fail, what they are working on says more than what they handed in.
      const handedIn = progress.failures ? null : work.handed_in;
      const title = `${student.name}: ${level.title}`;
      const all = [{ time: 0, label: "In their editor", code: work.draft }, ...work.versions];
      const desk = { level, title, ask, draft: null, versions: async () => all };
      this.#bench.open(desk, handedIn ?? work.draft);
      byId("work").scrollIntoView();
      this.#bench.run();
    } catch (error) {
      notify(whyNot(error));
    }
  }

  /** @param {StudentShown} student @param {ClassShown} shown */
  #nameButton(student, shown) {
    return button(student.name, () => this.#offerChanges(student, shown), "small name");
  }

  /** @param {StudentShown} student @param {ClassShown} shown */
  #offerChanges(student, shown) {
    const problem = element("p", { className: "error", role: "alert" });
    /** @param {string} label @param {Change["action"]} action @param {{value: string}} [field] */
    const offer = (label, action, field) =>
      button(label, async () => {
        const to = wellFormed(field?.value ?? "");
        try {
          await asTeacher()("change", { student: student.id, action, to });
          closeDialog();
          this.refresh();
        } catch (error) {
          setText(problem, whyNot(error));
        }
      });
    /** @param {(Node | string)[]} parts */
    const row = (...parts) => element("div", { className: "row" }, ...parts);
    const name = element("input", { value: student.name });
    const rows = [
      row(
        "Their sign-in code is ",
        element("code", {}, student.code),
        offer("New code", "new_code"),
      ),
      row(element("label", {}, "Name", name), offer("Rename", "rename", name)),
    ];
    const free = shown.students.filter((each) => each.is_listed && !each.progress.length);
    if (!student.is_listed && free.length) {
      const menu = element("select", {}, ...free.map((each) => new Option(each.name, each.id)));
      rows.push(row(element("label", {}, "On the list as", menu), offer("Match", "match", menu)));
    }
    if (student.removed) rows.push(row(offer("Bring back", "restore")));
    else
      rows.push(row(offer("Remove", "remove"), "Their files stay, and you can bring them back."));
    openDialog(student.name, ...rows, problem);
  }
}

/** @param {StudentShown} student */
function card({ name, code }) {
  const how = element("p", {}, `Go to ${urlOf("lab")}`);
  const signIn = element("p", {}, "Sign-in code: ", element("code", {}, code));
  return element("div", {}, element("h2", {}, name), how, signIn);
}

async function markClass() {
  const status = byId("downloads");
  inputById("mark").disabled = true;
  marksAreStale = false;
  try {
    /** @type {Downloads} */
    let answer = {};
    for (let again = false; !answer.marks; again = true) {
      setText(status, `Marking on unseen mazes: ${count(answer.marked ?? 0, "file")} so far…`);
      answer = await asTeacher()("marks", { again });
    }
    const { marks, gradebook, gradebook_name, seed } = answer;
    status.replaceChildren(
      button("Download for Excel", () => download("marks.csv", marks), "small"),
    );
    if (gradebook) {
      const save = () => download(`marks-for-${gradebook_name}.csv`, gradebook);
      status.append(button(`Download for ${gradebook_name}`, save, "small"));
    }
    const time = new Date().toLocaleTimeString([], { timeStyle: "short" });
    status.append(`Marked at ${time}, on unseen mazes. Their seed is ${seed}.`);
  } catch (error) {
    setText(status, whyNot(error));
  }
  inputById("mark").disabled = false;
}
