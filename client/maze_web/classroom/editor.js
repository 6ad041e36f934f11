// The editor: a transparent textarea over a coloured copy of its text.

import { device } from "../net/storage.js";
import { byId, element, fill } from "../parts/dom.js";
import { coloured, tokenLines } from "./colours.js";

const INDENT = "    ";

export class Editor {
  #area = /** @type {HTMLTextAreaElement} */ (byId("code"));
  #tabLeaves = false;

  /** @param {string} key Under which the browser keeps the code. @param {string} starter @param {() => void} run */
  constructor(key, starter, run) {
    const area = this.#area;
    area.value = device.get(key) ?? starter;
    area.oninput = () => {
      device.set(key, area.value);
      this.markLine(undefined);
      this.#draw();
    };
    area.onscroll = () => this.#follow();
    area.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
      else if (event.isComposing || !this.#press(event)) return;
      event.preventDefault();
    };
    // Another tab has changed it, and this one must not write its older copy over that.
    addEventListener("storage", () => {
      area.value = device.get(key) ?? area.value;
      this.#draw();
    });
    this.#draw();
  }

  get code() {
    return this.#area.value;
  }

  /** In a way that Undo takes back. @param {string} code */
  replaceAll(code) {
    this.#replace(0, this.code.length, code.replace(/\r\n?/g, "\n"));
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
  }

  /** @param {number | undefined} number */
  markLine(number) {
    byId("shown").querySelector(".fault")?.classList.remove("fault");
    const lines = byId("shown").children;
    const line = number ? lines[Math.min(number, lines.length) - 1] : null;
    if (!(line instanceof HTMLElement)) return;
    line.classList.add("fault");
    this.#area.scrollTop = line.offsetTop - this.#area.clientHeight / 2;
  }

  /** Returns whether the key has been dealt with. @param {KeyboardEvent} event */
  #press({ key, shiftKey }) {
    const { selectionStart: from, selectionEnd: to, value } = this.#area;
    const lineStart = from && value.lastIndexOf("\n", from - 1) + 1;
    const before = value.slice(lineStart, from);
    const leaves = this.#tabLeaves;
    if (key !== "Shift") this.#tabLeaves = key === "Escape";
    if (key === "Tab" && !leaves) {
      if (from === to && !shiftKey) this.#replace(from, to, INDENT.slice(before.length % 4));
      else this.#shiftLines(lineStart, to, shiftKey);
    } else if (key === "Enter") {
      const indent = before.match(/^[ \t]*/)?.[0] ?? "";
      const opens = /^[^#]*:\s*(#.*)?$/.test(before);
      const closes = /^\s*(return|pass|break|continue|raise)\b[^([{]*$|^\s*return\b.*[)\]}]$/.test(
        before,
      );
      this.#replace(from, to, `\n${opens ? indent + INDENT : closes ? indent.slice(4) : indent}`);
    } else if (key === ":" && from === to && continuesBlockAbove(value.slice(0, from))) {
      this.#replace(lineStart, to, `${before.slice(4)}:`);
    } else if (key === "Backspace" && from === to && /^ +$/.test(before)) {
      this.#replace(from - (before.length % 4 || 4), to, "");
    } else {
      return false;
    }
    return true;
  }

  /** @param {number} from @param {number} to @param {boolean} outwards */
  #shiftLines(from, to, outwards) {
    const wasEmpty = this.#area.selectionStart === to;
    const end = `${this.code}\n`.indexOf("\n", wasEmpty ? to : to - 1);
    const lines = this.code.slice(from, end);
    const shifted = outwards
      ? lines.replace(/^( {1,4}|\t)/gm, "")
      : lines.replace(/^(?=.)/gm, INDENT);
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
    if (text || from !== to) document.execCommand(text ? "insertText" : "delete", false, text);
  }

  #draw() {
    const [shown, lines] = [byId("shown"), tokenLines(this.code)];
    while (shown.children.length > lines.length) shown.lastElementChild?.remove();
    lines.forEach((pieces, index) => {
      const line = shown.children[index] ?? shown.appendChild(element("div"));
      fill(line, pieces, () => coloured(pieces));
    });
    this.#follow();
  }

  #follow() {
    byId("shown").style.translate = `${-this.#area.scrollLeft}px ${-this.#area.scrollTop}px`;
  }
}

/** Whether the last line is an `else` or the like, as far in as the line before. @param {string} code */
function continuesBlockAbove(code) {
  const [above = "", line = ""] = code.split("\n").slice(-2);
  const indent = line.match(/^( {4,})(else|finally|(elif|except)\b[^([{]*|elif\b.*[)\]}])$/)?.[1];
  const isOneLineBlock = /^ *(if|elif|try|except)\b/.test(above);
  return indent === above.match(/^ */)?.[0] && !isOneLineBlock;
}
