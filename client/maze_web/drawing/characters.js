// The twelve characters, as vectors. Each is drawn about (0, 0), with a body 44 units in radius.

/**
 * @typedef {"calm" | "happy" | "ouch" | "scared"} Mood
 * @typedef {{character: number, colour: string, facing?: string, mood?: Mood, stride?: number}} Pose
 *
 * @typedef {object} Character
 * @property {string} name
 * @property {string} [body] A disc, unless this says otherwise.
 * @property {string} [behind] Ears and the like, in the body's colour.
 * @property {string} [pale] Patches on those.
 * @property {string} [muzzle] A pale patch, which turns with the face, as do the rest.
 * @property {string} [nose] Filled in dark.
 * @property {string} [beak] Filled in yellow. It stands in for the mouth.
 * @property {string} [lines]
 * @property {number[]} [eyes] How far apart, how high, and how large.
 */

/** @param {number} x @param {number} y @param {number} across @param {number} down */
const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;
/** @param {number} x @param {number} y @param {number} across @param {number} [down] */
const pair = (x, y, across, down) => oval(-x, y, across, down) + oval(x, y, across, down);

/** @type {Character[]} In the order of the server's numbers. */
export const CHARACTERS = [
  {
    name: "cat",
    behind: "M-42-10-44-58-8-40zM42-10 44-58 8-40z",
    pale: "M-36-30-37-46-24-39zM36-30 37-46 24-39z",
    nose: "M-5 6H5L0 12z",
    lines: "M-24 12-50 8M-24 19-48 24M24 12 50 8M24 19 48 24",
  },
  { name: "frog", body: oval(0, 5, 48, 38), behind: pair(23, -30, 20), eyes: [23, -29, 13] },
  {
    name: "rabbit",
    behind: pair(19, -48, 13, 28),
    pale: pair(19, -52, 5, 15),
    muzzle: oval(0, 18, 18, 15),
    nose: oval(0, 8, 5, 4),
  },
  {
    name: "bear",
    behind: pair(32, -34, 16),
    pale: pair(33, -35, 7),
    muzzle: oval(0, 18, 21, 17),
    nose: oval(0, 8, 8, 5),
  },
  {
    name: "fox",
    body: "M0-40Q40-40 42-4L55 12Q36 44 0 44T-55 12L-42-4Q-40-40 0-40z",
    behind: "M-42-8-36-64-4-38zM42-8 36-64 4-38z",
    pale: "M-34-34-32-50-20-40zM34-34 32-50 20-40z",
    muzzle: "M-38 10Q-14 2 0 14 14 2 38 10 24 38 0 38T-38 10z",
    nose: oval(0, 12, 6, 4),
  },
  {
    name: "owl",
    behind: `M-38-20-46-52-10-40zM38-20 46-52 10-40z${pair(43, 14, 10, 22)}`,
    muzzle: pair(17, -7, 21),
    beak: "M-8 8H8L0 24z",
    eyes: [17, -7, 13],
  },
  {
    name: "robot",
    body: "M-28-38H28Q42-38 42-24V28Q42 42 28 42H-28Q-42 42-42 28V-24Q-42-38-28-38z",
    behind: `M-3-36V-54H3V-36zM-52-8H52V14H-52z${oval(0, -58, 9)}`,
    pale: oval(0, -58, 4),
    muzzle: "M-31-22H31V6H-31z",
  },
  {
    name: "pig",
    behind: "M-38-16Q-58-44-44-50-26-52-14-38zM38-16Q58-44 44-50 26-52 14-38z",
    muzzle: oval(0, 9, 17, 11),
    nose: pair(6, 9, 3, 5),
    eyes: [19, -13, 9],
  },
  {
    name: "chick",
    behind: `M-6-40Q-24-62-10-62L0-50Q0-70 12-64 14-54 6-40z${pair(44, 12, 12, 15)}`,
    beak: "M-13 12 0 3 13 12 0 24z",
  },
  {
    name: "mouse",
    body: oval(0, 4, 40),
    behind: pair(35, -33, 24),
    pale: pair(37, -35, 14),
    nose: oval(0, 10, 6, 5),
    lines: "M-20 16-42 14M20 16 42 14",
  },
  {
    name: "alien",
    body: "M0-42Q48-42 46-4 42 44 0 44T-46-4Q-48-42 0-42z",
    behind: `M-16-36-30-56-26-58-10-38zM16-36 30-56 26-58 10-38z${pair(30, -58, 8)}`,
    eyes: [0, -10, 19],
  },
  {
    name: "dragon",
    behind:
      "M-36 0-66-22-62 2-54 4-52 20-36 22zM36 0 66-22 62 2 54 4 52 20 36 22zM-12-40 0-62 12-40z",
    pale: "M-34-28-36-54-18-40zM34-28 36-54 18-40z",
    muzzle: oval(0, 18, 26, 16),
    nose: pair(8, 10, 3),
  },
];

/** @type {Character} */
const BULL = {
  name: "Minotaur",
  behind: pair(48, -8, 14, 9),
  pale: "M-26-34Q-62-34-58-68-46-50-16-42zM26-34Q62-34 58-68 46-50 16-42z",
  muzzle: oval(0, 20, 27, 18),
  nose: pair(11, 12, 4, 5),
  lines: "M-30-26-6-17M30-26 6-17",
};
export const MINOTAUR = -1; // in place of a character's number
/** How far a character reaches from its middle, as a multiple of its body's radius. */
export const REACH = 1.95;

const [DARK, PALE, YELLOW] = ["#231942", "#fff6e5", "#ffb703"];
/** @type {Record<string, number[] | undefined>} */
const LOOKING = { N: [0, -1], E: [1, 0], S: [0, 0.7], W: [-1, 0] };
const MOUTHS = {
  calm: "M-9 21Q0 29 9 21",
  happy: "M-13 19H13Q12 35 0 35T-13 19z",
  ouch: "M-12 26-6 22 0 27 6 22 12 26",
  scared: oval(0, 26, 6, 8),
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x @param {number} y @param {number} radius @param {Pose} pose
 */
export function drawCharacter(context, x, y, radius, pose) {
  const { colour, facing = "", mood = "calm", stride = 0 } = pose;
  const shape = CHARACTERS[pose.character] ?? BULL;
  const [dx, dy] = LOOKING[facing] ?? [0, 0];
  /** @param {string | undefined} path @param {string | null} fill @param {number} outline */
  const paint = (path, fill, outline = 0) => {
    if (!path) return;
    const made = new Path2D(path);
    context.fillStyle = fill ?? "transparent";
    context.lineWidth = outline || 1;
    context.fill(made);
    if (outline) context.stroke(made);
  };
  context.save();
  context.translate(x, y);
  context.scale(radius / 44, radius / 44);
  context.lineCap = context.lineJoin = "round";
  if (mood === "ouch") context.scale(dx ? 0.82 : 1.12, dx ? 1.1 : 0.84);
  else context.rotate(0.14 * dx);
  const feet = oval(-18, 44 - 7 * stride, 13, 8) + oval(18, 44 + 7 * stride, 13, 8);
  const body = shape.body ?? oval(0, 0, 44);
  context.strokeStyle = "#ffffff"; // a rim, so that the dark outline shows on a dark floor
  for (const part of [feet, shape.behind, shape.pale, body]) paint(part, null, 13);
  context.strokeStyle = DARK;
  paint(feet, DARK, 4);
  paint(shape.behind, colour, 6);
  paint(shape.pale, PALE, shape === BULL ? 5 : 0);
  paint(body, colour, 6);
  context.translate(9 * dx, 6 * dy);
  paint(shape.muzzle, PALE);
  const [apart, high, size] = shape.eyes ?? [17, -8, 11];
  for (const at of apart ? [-apart, apart] : [0]) {
    const side = Math.sign(at) || 1;
    if (mood === "happy") paint(`M${at - 9} ${high + 4}q9-16 18 0`, null, 6);
    else if (mood === "ouch")
      paint(`M${at + 8 * side} ${high - 8}l${-15 * side} 8 ${15 * side} 8`, null, 6);
    else {
      const pupil = size * (mood === "scared" ? 0.34 : 0.58);
      paint(oval(at, high, size), "#ffffff", 3);
      paint(oval(at + size * 0.36 * dx, high + size * 0.36 * dy, pupil), DARK);
    }
  }
  paint(shape.nose, DARK);
  paint(shape.lines, null, 4);
  if (shape.beak) paint(shape.beak, YELLOW, 4);
  else paint(MOUTHS[mood], mood === "happy" || mood === "scared" ? DARK : null, 5);
  context.restore();
}
