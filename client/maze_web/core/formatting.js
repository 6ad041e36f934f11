// Numbers and names as the screens say them.

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.floor(Math.max(ms, 0) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number} ms */
export function secondsLeft(ms) {
  return Math.max(Math.ceil(ms / 1000), 0);
}

/** @param {number} ms */
export function raceTime(ms) {
  return `${(ms / 1000).toFixed(3)} s`;
}

/** @param {number} number */
export function ordinal(number) {
  const teens = Math.floor(number / 10) % 10 === 1;
  return number + ((!teens && ["th", "st", "nd", "rd"][number % 10]) || "th");
}

/** @param {number} number @param {string} thing */
export function count(number, thing) {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}

/** A name within a sentence, kept from turning the words around it. @param {string} name */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}

/** @param {string[]} names */
export function whoWins(names) {
  const [first, second] = names.map(isolated);
  if (names.length < 2) return first ? `${first} wins` : "Nobody finished";
  return `${first} and ${names.length === 2 ? second : count(names.length - 1, "other")} win`;
}

/** Text that the server can decode: half of an emoji is not. @param {string} text */
export function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "");
}

/** @param {number} points @param {boolean} [provisional] */
export function rating(points, provisional) {
  return provisional ? `${points}?` : String(points);
}

/** @param {number} change */
export function signed(change) {
  return change < 0 ? `−${-change}` : `+${change}`;
}

/** @param {string} month Such as 2026-12. */
export function monthName(month) {
  return new Date(month).toLocaleDateString("en", {
    month: "long",
    year: "numeric",
    timeZone: "UTC",
  });
}

/** @param {{month: string, days_left: number}} season */
export function seasonTitle({ month, days_left }) {
  const left = days_left === 1 ? "the last day" : `${count(days_left, "day")} left`;
  return `${monthName(month)}: ${days_left ? left : "the final table"}`;
}
