// Where to cut names that are too long to show, so that what is left still tells them apart.

const ALIKE_LETTERS = 6; // a shorter start than this is never all that shows of a name

/**
 * Each name as a start that may be cut short, and an end that must show. The end is empty unless
 * another name starts alike.
 * @param {string[]} names @returns {Map<string, [string, string]>}
 */
export function splitNames(names) {
  const sorted = [...new Set(names)].sort();
  return new Map(
    sorted.map((name, index) => {
      const neighbours = [sorted[index - 1] ?? "", sorted[index + 1] ?? ""];
      const alike = Math.max(...neighbours.map((other) => sharedLength(name, other)));
      const at = cutFor(name, alike);
      return [name, [name.slice(0, at), name.slice(at)]];
    }),
  );
}

/** @param {string} name @param {string} other */
function sharedLength(name, other) {
  let length = 0;
  while (length < name.length && name[length] === other[length]) length += 1;
  return length;
}

/** Before the word or the number that differs. Joined letters and emoji are never parted.
 * @param {string} name @param {number} alike */
function cutFor(name, alike) {
  if (alike < ALIKE_LETTERS || alike === name.length) return name.length;
  const upToTheDifference = name.slice(0, alike + 1);
  const at = upToTheDifference.search(/[ -][^ -]{0,3}$|\d+$|[a-zA-Z]$/);
  return at > 0 ? at : name.length;
}
