// A table of figures.

import { element } from "./dom.js";

/**
 * @param {string[]} headings
 * @param {{cells: (Node | string | number)[], own?: boolean}[]} rows
 * @param {string} ifEmpty
 */
export function table(headings, rows, ifEmpty = "Nobody is here yet. Be the first!") {
  if (!rows.length) return element("p", {}, ifEmpty);
  const lines = rows.map(({ cells, own }) => {
    const made = cells.map((cell) =>
      element("td", {}, typeof cell === "number" ? String(cell) : cell),
    );
    return element("tr", { className: own ? "own" : "" }, ...made);
  });
  const head = element("tr", {}, ...headings.map((heading) => element("th", {}, heading)));
  return element("table", {}, head, ...lines);
}
