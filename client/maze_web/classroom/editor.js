// The editor: a transparent textarea over a coloured copy of its text.

import { byId, element } from "../parts/dom.js";
import { coloured, tokenLines } from "./colours.js";

const SPACES = "    ";
const MOST_LINES_TO_UNDO = 100; // inserting more in a way that Undo takes back freezes the tab

export class Editor {
  #area = /** @type {HTMLTextAreaElement} */ (byId("code"));
  #tabLeaves = false;
  #lines = tokenLines("");
  /** @type {number | undefined} */
  #faultLine;

  /** @param {() => void} edited @param {() => void} run */
  constructor(edited, run) {
    const area = this.#area;
    area.oninput = () => {
      this.#read();
      edited();
    };
    area.onbeforeinput = (event) => {
      // A keyboard on a screen pastes as if it had typed the text.
      if (event.inputType !== "insertText" || !isLong(event.data ?? "")) return;
      event.preventDefault();
      this.#replace(area.selectionStart, area.selectionEnd, event.data ?? "");
    };
    area.onscroll = () => this.#draw();
    area.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
      else if (event.isComposing || area.readOnly || !this.#press(event)) return;
      event.preventDefault();
    };
  }

  get code() {
    return this.#area.value;
  }

  /** This does not count as an edit. @param {string} code @param {boolean} canBeEdited */
  load(code, canBeEdited) {
    this.#area.value = code;
    this.#area.readOnly = !canBeEdited;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#read();
  }

  /** @param {number | undefined} number */
  markLine(number) {
    this.#faultLine = number && Math.min(number, this.#lines.length);
    if (number) this.#area.scrollTop = number * this.#lineHeight - this.#area.clientHeight / 2;
    this.#draw();
  }

  get #lineHeight() {
    return Number.parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  /** Python refuses a block that mixes tabs and spaces, so follow the line, or else the file.
   * @param {string} line */
  #indentFor(line) {
    const hasTabs = /^[ \t]/.test(line) ? line.startsWith("\t") : /^\t/m.test(this.code);
    return hasTabs ? "\t" : SPACES;
  }

  /** Returns whether the key has been dealt with. @param {KeyboardEvent} event */
  #press({ key, shiftKey }) {
    const { selectionStart: from, selectionEnd: to, value } = this.#area;
    const lineStart = from && value.lastIndexOf("\n", from - 1) + 1;
    const before = value.slice(lineStart, from);
    const unit = this.#indentFor(value.slice(lineStart));
    const leaves = this.#tabLeaves;
    if (key !== "Shift") this.#tabLeaves = key === "Escape";
    if (key === "Tab" && !leaves) {
      if (from === to && !shiftKey)
        this.#replace(from, to, unit.slice(before.length % unit.length));
      else this.#shiftLines(lineStart, to, shiftKey ? "" : unit);
    } else if (key === "Enter") {
      this.#replace(from, to, `\n${indentAfter(before, unit)}`);
    } else if (key === ":" && from === to && continuesBlockAbove(value.slice(0, from))) {
      this.#replace(lineStart, to, `${before.slice(unit.length)}:`);
    } else if (key === "Backspace" && from === to && /^ +$/.test(before)) {
      this.#replace(from - (before.length % SPACES.length || SPACES.length), to, "");
    } else {
      return false;
    }
    return true;
  }

  /** @param {number} from @param {number} to @param {string} added With none, they move out. */
  #shiftLines(from, to, added) {
    const wasEmpty = this.#area.selectionStart === to;
    const end = `${this.code}\n`.indexOf("\n", wasEmpty ? to : to - 1);
    const lines = this.code.slice(from, end);
    const shifted = lines.replace(added ? /^(?=.)/gm : /^( {1,4}|\t)/gm, added);
    if (shifted === lines) return;
    this.#replace(from, end, shifted);
    const caret = Math.max(to + shifted.length - lines.length, from);
    this.#area.setSelectionRange(wasEmpty ? caret : from, wasEmpty ? caret : from + shifted.length);
  }

  /** Setting `value` would empty the browser's own undo history, and this adds to it.
   * @param {number} from @param {number} to @param {string} text */
  #replace(from, to, text) {
    this.#area.focus();
    this.#area.setSelectionRange(from, to);
    if (isLong(text)) {
      this.#area.setRangeText(text, from, to, "end");
      this.#area.dispatchEvent(new Event("input"));
    } else if (text || from !== to) {
      document.execCommand(text ? "insertText" : "delete", false, text);
    }
  }

  #read() {
    this.#lines = tokenLines(this.code);
    this.markLine(undefined);
  }

  /** Only the lines in view are made, so that a long file is as quick as a short one. */
  #draw() {
    const { scrollLeft, scrollTop } = this.#area;
    const height = this.#lineHeight;
    const first = Math.max(Math.floor(scrollTop / height) - 1, 0);
    const inView = this.#lines.slice(
      first,
      first + Math.ceil(Math.max(innerHeight, screen.height) / height),
    );
    const shown = byId("shown");
    shown.style.counterReset = `line ${first}`;
    shown.style.translate = `${-scrollLeft}px ${first * height - scrollTop}px`;
    shown.replaceChildren(
      ...inView.map((pieces, index) => {
        const className = first + index + 1 === this.#faultLine ? "fault" : "";
        return element("div", { className }, ...coloured(pieces));
      }),
    );
  }
}

/** @param {string} text */
function isLong(text) {
  return text.split("\n").length > MOST_LINES_TO_UNDO;
}

/** How far in the next line starts. @param {string} line @param {string} unit */
function indentAfter(line, unit) {
  const indent = line.match(/^[ \t]*/)?.[0] ?? "";
  const opensABlock = /^[^#]*:\s*(#.*)?$/.test(line);
  const endsABlock = /^\s*(return|pass|break|continue|raise)\b[^([{]*$|^\s*return\b.*[)\]}]$/;
  if (opensABlock) return indent + unit;
  return endsABlock.test(line) ? indent.slice(unit.length) : indent;
}

/** Whether the last line is an `else` or the like, as far in as the line before. @param {string} code */
function continuesBlockAbove(code) {
  const [above = "", line = ""] = code.split("\n").slice(-2);
  const indent = line.match(
    /^( {4,}|\t+)(else|finally|(elif|except)\b[^([{]*|elif\b.*[)\]}])$/,
  )?.[1];
  const isOneLineBlock = /^\s*(if|elif|try|except)\b/.test(above);
  return indent === above.match(/^\s*/)?.[0] && !isOneLineBlock;
}
