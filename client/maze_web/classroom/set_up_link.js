// A set-up of searches, as the part of a link after its #.

/** @import { SetUp } from "../core/messages.js" */

const LETTERS = /** @type {Record<string, string>} */ ({ ".": "f", "#": "w", "~": "m" });
const GLYPHS = Object.fromEntries(
  Object.entries(LETTERS).map(([glyph, letter]) => [letter, glyph]),
);

/** A run of like tiles is its letter and then its length. @param {SetUp} setUp */
export function toFragment({ tiles, searches, width, height, start, goal, heuristic, weight }) {
  const rest = { width, height, start, goal, heuristic, weight };
  const runs = tiles.replace(
    /(.)\1*/g,
    (run) => LETTERS[run[0]] + (run.length > 1 ? run.length : ""),
  );
  const fields = Object.entries({ ...rest, searches: searches.join("-"), tiles: runs });
  return `#${fields.map(([name, value]) => `${name}=${value}`).join("&")}`;
}

/** Null if it is not whole. The server checks the rest. @param {string} fragment @returns {SetUp | null} */
export function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const [width, height, start, goal, weight] = ["width", "height", "start", "goal", "weight"].map(
    (name) => Number(fields.get(name) ?? Number.NaN),
  );
  const runs = [...(fields.get("tiles") ?? "").slice(0, 4000).matchAll(/([fwm])(\d{0,4})/g)];
  const tiles = runs
    .map(([, letter, length]) => GLYPHS[letter].repeat(Number(length || 1)))
    .join("");
  const inside = [start, goal].every((end) => end >= 0 && end < tiles.length);
  if (!inside || tiles.length !== width * height || tiles.length > 10000) return null;
  const [searches, heuristic] = [
    fields.get("searches")?.split("-") ?? [],
    fields.get("heuristic") ?? undefined,
  ];
  return {
    width,
    height,
    tiles,
    start,
    goal,
    searches,
    heuristic,
    weight: weight >= 0 ? weight : 1,
  };
}
