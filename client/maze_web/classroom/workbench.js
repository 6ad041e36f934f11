// What surrounds the editor: running, files, and handing in.

import { ordinal, wellFormed } from "../core/formatting.js";
import { ApiError, fetchJson } from "../net/api.js";
import { playerSecret } from "../net/identity.js";
import { device } from "../net/storage.js";
import { byId, element, inputById, show } from "../parts/dom.js";
import { Editor } from "./editor.js";
import { offerClassList } from "./teacher.js";

/** @import { HandedIn, LabFacts, RunDone, RunWanted } from "../core/messages.js" */

const own = () => ({ "Maze-Secret": playerSecret() });

export class Workbench {
  #editor;
  #facts;
  #starter;
  #earlierKey;
  #runs = 0;
  #ranWell = ""; // the latest code that ran with no fault

  /** @param {LabFacts} facts @param {typeof import("./starters.js").BOT} starter @param {() => void} run */
  constructor(facts, starter, run) {
    const editor = new Editor(starter.key, starter.code, run);
    this.#editor = editor;
    this.#facts = facts;
    this.#starter = starter;
    this.#earlierKey = `${starter.key} earlier`;
    byId("run").onclick = run;
    byId("starter").onclick = () => this.#replace(starter.code);
    byId("earlier").onclick = () => this.#replace(device.get(this.#earlierKey) ?? editor.code);
    byId("open").onclick = () => byId("file").click();
    inputById("file").onchange = () => this.#openFile();
    byId("download").onclick = () => {
      const href = URL.createObjectURL(new Blob([editor.code], { type: "text/x-python" }));
      element("a", { href, download: starter.file }).click();
    };
    inputById("name").value = device.get("lab name") ?? device.get("name") ?? "";
    byId("hand-in").onsubmit = (event) => {
      event.preventDefault();
      this.#handIn();
    };
    show({ "hand-in": facts.takes_hand_ins, teacher: facts.takes_hand_ins });
    show({ earlier: Boolean(device.get(this.#earlierKey)) });
    for (const [name, does] of starter.reference) {
      byId("reference").append(
        element("dt", {}, element("code", {}, name)),
        element("dd", {}, does),
      );
    }
    offerClassList();
  }

  /**
   * Null if it was refused, or a later run has taken its place.
   * @param {Omit<RunWanted, "code">} how
   */
  async run(how) {
    const number = ++this.#runs;
    const { code } = this.#editor;
    this.#editor.markLine(undefined);
    say("Running…");
    try {
      let answer = await fetchJson("api/lab/run", own(), { ...how, code: wellFormed(code) });
      for (
        let place = placeIn(answer);
        number === this.#runs && place !== undefined;
        place = placeIn(answer)
      ) {
        say(place ? `Waiting: you are ${ordinal(place)} in the queue.` : "Running…");
        answer = await fetchJson("api/lab/result", own());
      }
      if (number !== this.#runs) return null;
      const done = /** @type {RunDone} */ (answer);
      say(done.text);
      if (done.fault) complain(`${done.fault.text}.`, done.fault.advice);
      else this.#ranWell = code;
      if (code === this.#editor.code) this.#editor.markLine(done.fault?.line);
      return done;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (number === this.#runs) complain(error.message);
      return null;
    }
  }

  /** The student's own code is kept, since Undo does not outlast a reload. @param {string} code */
  #replace(code) {
    const own = this.#editor.code;
    if (own.trim() && own !== this.#starter.code) device.set(this.#earlierKey, own);
    show({ earlier: Boolean(device.get(this.#earlierKey)) });
    this.#editor.replaceAll(code);
  }

  async #openFile() {
    const file = inputById("file").files?.[0];
    const most = this.#facts.most_code_bytes;
    if (!file) return;
    const text = file.size > most ? "" : await file.text();
    inputById("file").value = "";
    if (file.size > most) return complain(`Code can be ${most / 1024} KiB at most.`);
    if (text.includes("\0")) return complain("That is not a Python file saved as UTF-8 text.");
    this.#replace(text);
    say(`Opened ${file.name}.`);
    if (text.includes("\ufffd"))
      complain("Some letters show as \ufffd, since the file is not UTF-8. Save it as that.");
  }

  async #handIn() {
    const name = wellFormed(inputById("name").value);
    try {
      const sent = { name, code: wellFormed(this.#editor.code), file: this.#starter.file };
      const done = /** @type {HandedIn} */ (await fetchJson("api/lab/hand_in", own(), sent));
      device.set("lab name", done.name);
      say(`Handed in as ${done.name}, version ${done.versions}.`);
      if (sent.code !== this.#ranWell) byId("outcome").append(" Press Run to check that it works.");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      complain(`Not handed in. ${error.message}`);
    }
  }
}

/** @param {unknown} answer */
function placeIn(answer) {
  return /** @type {{place?: number}} */ (answer).place;
}

/** @param {string} sentence */
function say(sentence) {
  byId("outcome").replaceChildren(element("b", {}, sentence));
}

/** @param {string} sentence @param {string} [advice] */
function complain(sentence, advice = "") {
  const earlier = byId("outcome").textContent ?? "";
  const kept = earlier.startsWith("Finished") ? [element("b", {}, earlier)] : [];
  byId("outcome").replaceChildren(...kept, element("p", { className: "error" }, sentence), advice);
}
