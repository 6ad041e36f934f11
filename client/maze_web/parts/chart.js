// A line chart of a rating over its races.

const [WIDTH, HEIGHT, MARGIN] = [360, 110, 36];

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number[]} ratings At least two. */
export function ratingChart(ratings) {
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  /** @param {number} rating */
  const y = (rating) => 8 + ((high - rating) / (high - low || 1)) * (HEIGHT - 16);
  const step = (WIDTH - MARGIN) / (ratings.length - 1);
  const points = ratings.map((rating, index) => `${MARGIN + index * step},${y(rating)}`).join(" ");
  const rules = [...new Set([low, high])].flatMap((rating) => [
    svg("line", { x1: MARGIN, x2: WIDTH, y1: y(rating), y2: y(rating) }),
    svg("text", { x: 0, y: y(rating) + 4 }, String(rating)),
  ]);
  const label = `The rating went from ${ratings[0]} to ${ratings.at(-1)}, between ${low} and ${high}.`;
  const frame = {
    class: "chart",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": label,
  };
  return svg("svg", frame, ...rules, svg("polyline", { points }));
}
