// One level's draft. The server keeps it, and the tab holds only what the server does not yet have.

import { wellFormed } from "../core/formatting.js";
import { tab } from "../net/storage.js";
import { byId, setText } from "../parts/dom.js";
import { whyNot } from "./asking.js";

/** @import { LevelShown, WorkShown } from "../core/messages.js" */

const KEY = "lab draft ";
const SAVE_AFTER_MS = 700;
const RETRY_MS = 3000;

/** So that the next student at this computer finds none. @param {string} [except] A student's id. */
export function forgetDrafts(except) {
  for (const key of tab.keys(KEY)) if (!key.startsWith(`${KEY}${except} `)) tab.set(key, null);
}

export class Draft {
  #level;
  #ask;
  #key;
  #revision = -1; // none that the server has, until it has been read
  #timer = 0;
  #saving = Promise.resolve(true);

  /**
   * @param {LevelShown} level @param {string} owner
   * @param {import("./asking.js").Ask | null} ask With none, only this tab keeps the draft.
   */
  constructor(level, owner, ask) {
    this.#level = level;
    this.#ask = ask;
    this.#key = `${KEY}${owner} ${level.id}`;
  }

  get isUnsaved() {
    return tab.get(this.#key) !== null;
  }

  /**
   * The code to edit.
   * @param {() => boolean} isWanted Whether the caller will still put it in the editor.
   */
  async read(isWanted = () => true) {
    if (!this.#ask) return tab.get(this.#key) ?? this.#level.starter;
    await this.save();
    /** @type {WorkShown} */
    const work = await this.#ask("work", { level: this.#level.id });
    if (!this.isUnsaved && isWanted()) this.#revision = work.revision;
    return tab.get(this.#key) ?? work.draft;
  }

  /** @returns {Promise<WorkShown["versions"]>} */
  async versions() {
    if (!this.#ask) return JSON.parse(tab.get(`${this.#key} versions`) ?? "[]");
    return (await this.#ask("work", { level: this.#level.id })).versions;
  }

  /** @param {string} code */
  write(code) {
    tab.set(this.#key, wellFormed(code));
    this.#timer ||= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  /** Make a version of code that is about to be replaced. Returns whether that worked.
   * @param {string} code */
  async keep(code) {
    this.write(code);
    if (this.#ask) return this.save(true);
    const others = (await this.versions()).filter((version) => version.code !== code);
    const version = { time: Date.now() / 1000, label: "Replaced", code };
    tab.set(`${this.#key} versions`, JSON.stringify([version, ...others]));
    return true;
  }

  /** One request at a time, so that they arrive in order. Returns whether all is saved. */
  save(keep = false) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const code = tab.get(this.#key);
    this.#saving = this.#saving.then(() => this.#send(keep ? code : tab.get(this.#key), keep));
    return this.#saving;
  }

  /** @param {string | null} code @param {boolean} keep */
  async #send(code, keep) {
    if (!this.#ask || code === null) return true;
    try {
      const draft = { level: this.#level.id, code, revision: this.#revision, keep };
      this.#revision = await this.#ask("draft", draft);
    } catch (error) {
      setText(byId("unsaved"), `Not saved, so keep this tab open. ${whyNot(error)}`);
      this.#timer ||= setTimeout(() => this.save(), RETRY_MS);
      return false;
    }
    if (tab.get(this.#key) === code) tab.set(this.#key, null);
    setText(byId("unsaved"), "");
    return true;
  }
}
