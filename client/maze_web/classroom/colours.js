// Python's colours: a source as one element for each line.

import { element } from "../parts/dom.js";

const WORDS =
  "and|as|assert|async|await|break|class|continue|def|del|elif|else|except|False|finally|for|" +
  "from|global|if|import|in|is|lambda|None|nonlocal|not|or|pass|raise|return|True|try|while|" +
  "with|yield";
const TOKENS = new RegExp(
  [
    /(#.*)/.source,
    /("""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/.source,
    `\\b(${WORDS})\\b`,
    /\b(\d[\d_.]*)/.source,
  ].join("|"),
  "g",
);
const KINDS = ["comment", "string", "keyword", "number"];

/** For each line, its pieces of text with their kinds. @param {string} source */
export function tokenLines(source) {
  /** @type {[string, string][][]} */
  const lines = [[]];
  /** @param {string} text @param {string} kind */
  const add = (text, kind) => {
    text.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      if (part) lines.at(-1)?.push([part, kind]);
    });
  };
  let end = 0;
  for (const found of source.matchAll(TOKENS)) {
    add(source.slice(end, found.index), "");
    add(found[0], KINDS[found.slice(1).findIndex(Boolean)]);
    end = found.index + found[0].length;
  }
  add(source.slice(end), "");
  return lines;
}

/** @param {[string, string][]} pieces */
export function coloured(pieces) {
  return pieces.map(([text, className]) =>
    className ? element("span", { className }, text) : text,
  );
}
