// The canvas's colours, read from the style sheet so that they follow light and dark.

/** @typedef {ReturnType<typeof read>} Palette */

const dark = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<boolean, Palette>} */
const palettes = new Map();

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function read() {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    ink: colour("ink"),
    floor: colour("floor"),
    wall: colour("wall"),
    fog: colour("fog"),
    wallShade: colour("wall-shade"),
    wallShine: colour("wall-shine"),
    card: colour("card"),
    halo: colour("halo"),
    accent: colour("accent"),
    goal: colour("goal"),
    gem: colour("gem"),
    route: colour("route"),
    onRacer: colour("on-racer"),
    racers: colour("racers").split(/\s+/),
    lines: colour("racer-lines").split(/\s+/),
    font: style.fontFamily,
  };
}

export function palette() {
  const known = palettes.get(dark.matches) ?? read();
  palettes.set(dark.matches, known);
  return known;
}
