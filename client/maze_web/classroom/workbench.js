// One level at a time: its task, the editor, running and handing in, and what came of that.

import { count, ordinal, wellFormed } from "../core/formatting.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { button, byId, element, inputById, setText, show } from "../parts/dom.js";
import { download, whyNot } from "./asking.js";
import { Editor } from "./editor.js";
import { RunView } from "./run_view.js";

/** @import { Checked, LevelShown, RunAnswer, RunWanted, ShownRun, Version } from "../core/messages.js" */

/**
 * Whose work is on the bench.
 * @typedef {object} Desk
 * @property {LevelShown} level
 * @property {string} title
 * @property {import("./asking.js").Ask} ask
 * @property {import("./draft.js").Draft | null} draft With none, the code can only be read.
 * @property {() => Promise<Version[]>} versions
 * @property {() => void} [handedIn] With none, there is no handing in.
 */

export class Workbench {
  #editor = new Editor(
    () => this.#desk?.draft?.write(this.#editor.code),
    () => this.run(),
  );
  #view = new RunView();
  /** @type {Desk | null} */
  #desk = null;
  #mostBytes;
  #latestRun = 0; // only the latest run's answer is shown
  #running = 0;

  /** @param {number} mostBytes Of code. */
  constructor(mostBytes) {
    this.#mostBytes = mostBytes;
    document.body.classList.add("levels");
    show({ panels: false, legend: false });
    byId("run").onclick = () => this.run();
    byId("stop").onclick = () => this.#desk?.ask("stop", {}).catch(whyNot);
    byId("hand-in").onclick = () => this.#handIn();
    byId("versions").onclick = () => this.#offerVersions();
    byId("starter").onclick = () => this.#replace(this.#desk?.level.starter ?? "");
    byId("open").onclick = () => byId("file").click();
    byId("download").onclick = () => download(this.#desk?.level.file ?? "", this.#editor.code);
    inputById("file").onchange = () => this.#openFile();
    byId("trying").onsubmit = (event) => {
      event.preventDefault();
      const seed = Number(inputById("seed").value);
      this.run({ seed, size: inputById("size").value, fog: Number(inputById("fog").value) });
    };
  }

  /** @param {Desk} desk @param {string} code */
  open(desk, code) {
    const { level, draft } = desk;
    this.#desk = desk;
    this.#latestRun += 1;
    show({ work: true, playing: true, starter: draft, open: draft, "hand-in": desk.handedIn });
    show({ "for-step": level.calls === "step", "for-search": level.calls === "search" });
    show({ trying: level.calls !== "route", fogging: level.calls === "step" });
    inputById("fog").value = String(level.fog);
    inputById("speed").value = level.calls === "route" ? "5" : "20";
    this.#view.dotsTiles = level.calls === "route";
    setText(byId("title"), desk.title);
    byId("task").replaceChildren(...withCode(level.text));
    say("outcome", "");
    say("handed", "");
    byId("checks").replaceChildren(...level.checks.map((check) => checkLine(check, "○")));
    byId("mazes").replaceChildren();
    this.#editor.load(code, Boolean(draft));
    this.#view.load(level.preview, "end");
  }

  /** For when another tab has changed the draft. @param {string} code */
  catchUp(code) {
    if (code !== this.#editor.code) this.#editor.load(code, true);
  }

  /** @param {RunWanted["trying"]} [trying] */
  async run(trying) {
    const number = ++this.#latestRun;
    const isLatest = () => number === this.#latestRun;
    const { code } = this.#editor;
    this.#editor.markLine(undefined);
    const answer = await this.#send({ trying }, (words) => isLatest() && say("outcome", words));
    if (!isLatest()) return;
    say("outcome", answer.text, answer.is_refusal);
    this.#showRuns(answer, code);
  }

  /** It has a line of its own, so that no run wipes out what became of it. */
  async #handIn() {
    const desk = this.#desk;
    const { code } = this.#editor;
    const number = this.#latestRun;
    /** @param {string} words @param {boolean} [isBad] */
    const tell = (words, isBad) =>
      say("handed", desk === this.#desk ? words : `${desk?.title}: ${words}`, isBad);
    const answer = await this.#send({ hand_in: true }, tell);
    if (answer.is_refusal) tell(`Not handed in. ${answer.text}`, true);
    else tell(answer.text ?? "");
    desk?.handedIn?.();
    if (number !== this.#latestRun) return;
    say("outcome", "");
    this.#showRuns(answer, code);
  }

  /**
   * @param {Partial<RunWanted>} how @param {(words: string) => unknown} tell How it is going.
   * @returns {Promise<RunAnswer>}
   */
  async #send(how, tell) {
    if (!this.#desk) return {};
    const { level, ask, draft } = this.#desk;
    const wanted = { ...how, level: level.id, code: wellFormed(this.#editor.code) };
    tell("Running…");
    draft?.save();
    this.#countRunning(1);
    try {
      /** @type {RunAnswer} */
      let answer = await ask("run", wanted);
      while (answer.place !== undefined) {
        tell(answer.place ? `Waiting: you are ${ordinal(answer.place)} in the queue.` : "Running…");
        answer = await ask("run", { ...wanted, again: true });
      }
      return answer;
    } catch (error) {
      return { text: whyNot(error), is_refusal: true };
    } finally {
      this.#countRunning(-1);
    }
  }

  /** @param {number} change */
  #countRunning(change) {
    this.#running += change;
    byId("stop").toggleAttribute("disabled", !this.#running);
  }

  /** @param {RunAnswer} answer @param {string} code That was run. */
  #showRuns({ checks = [], runs = [], printed = "" }, code) {
    const level = this.#desk?.level;
    if (!level) return;
    /** @param {ShownRun} run */
    const watch = (run) => {
      this.#view.load(run, run.line ? "end" : "play");
      if (code === this.#editor.code) this.#editor.markLine(run.line);
      for (const [index, choice] of choices.entries()) {
        choice.setAttribute("aria-pressed", String(runs[index] === run));
      }
    };
    const choices = runs.map((run) => button(`Maze ${run.maze}`, () => watch(run), "small"));
    byId("mazes").replaceChildren(...(runs.length > 1 ? choices : []));
    const lines = checks.map((check, index) => {
      const isRepeat = checks.slice(0, index).some((other) => other.reason === check.reason);
      const line = checkLine(check, check.passed ? "✓" : "✗");
      if (check.reason && !isRepeat) line.append(...fault(check.reason, check.advice));
      return line;
    });
    if (!checks.length) lines.push(...level.checks.map((check) => checkLine(check, "○")));
    if (!checks.length && runs[0]?.advice) lines[0].append(...fault(runs[0].text, runs[0].advice));
    byId("checks").replaceChildren(...lines);
    const failedOn = checks.find((check) => !check.passed)?.maze;
    const [[start]] = level.preview.frames;
    /** @type {ShownRun} */
    const noRun = { ...level.preview, frames: [[start, "", printed, []]] };
    watch(runs.find((run) => run.maze === failedOn) ?? runs[0] ?? noRun);
  }

  /** What was there becomes a version first, or else it stays. @param {string} code */
  async #replace(code) {
    const desk = this.#desk;
    if (desk?.draft && !(await desk.draft.keep(this.#editor.code))) return;
    if (desk !== this.#desk) return;
    this.#editor.load(code, Boolean(desk?.draft));
    desk?.draft?.write(this.#editor.code);
  }

  async #offerVersions() {
    const action = this.#desk?.draft ? "Bring back" : "Show";
    try {
      const versions = (await this.#desk?.versions()) ?? [];
      const cards = versions.map(({ time, label, code }) => {
        const bringBack = () => {
          closeDialog();
          this.#replace(code);
        };
        const when = time ? `, ${new Date(time * 1000).toLocaleString()}` : "";
        const top = element("div", { className: "row" }, button(action, bringBack, "small"));
        top.append(label + when);
        return element("div", {}, top, element("pre", { tabIndex: 0 }, code));
      });
      const none = "None yet. Code is kept here when it is handed in or replaced.";
      openDialog("Versions", ...(cards.length ? cards : [element("p", {}, none)]));
    } catch (error) {
      say("outcome", whyNot(error), true);
    }
  }

  async #openFile() {
    const file = inputById("file").files?.[0];
    if (!file) return;
    const isTooLarge = file.size > this.#mostBytes;
    const text = isTooLarge ? "" : await file.text();
    inputById("file").value = "";
    if (isTooLarge) {
      say("outcome", `Code can be ${this.#mostBytes / 1024} KiB at most.`, true);
    } else if (text.includes("\0") || text.includes("\ufffd")) {
      say("outcome", "That is not a Python file saved as UTF-8 text. Save it as that.", true);
    } else {
      await this.#replace(text);
    }
  }
}

/** @param {string} id @param {string} [words] @param {boolean} [isBad] */
export function say(id, words = "", isBad = false) {
  setText(byId(id), words);
  byId(id).classList.toggle("error", isBad);
}

/** @param {Checked} check @param {string} sign */
function checkLine({ name, points }, sign) {
  return element("li", {}, `${sign} ${name} (${count(points, "point")})`);
}

/** @param {string} reason @param {string} [advice] */
function fault(reason, advice = "") {
  return [element("p", { className: "error" }, reason), element("p", {}, ...withCode(advice))];
}

/** What stands between backticks is code. @param {string} text */
function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}
