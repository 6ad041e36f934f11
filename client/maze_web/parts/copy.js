// A button that copies some text.

import { button, element } from "./dom.js";

/** @param {string} label @param {string} text */
export function copyButton(label, text, className = "small") {
  const made = button(label, () => copy(text, made), className);
  return made;
}

/** @param {string} text @param {HTMLElement} beside */
function copy(text, beside) {
  // On plain http:// there is no navigator.clipboard, but this works everywhere.
  const field = element("textarea", { value: text, readOnly: true, className: "unseen" });
  beside.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  beside.focus();
  beside.textContent = copied ? "Copied" : "This browser will not copy";
}
