// The teams. Each is known by its shape, so that it is plain with no colour.

const OUTLINE = "#231942";

/** In the order of the server's numbers. Each path lies about (0, 0), and reaches about 1. */
export const TEAMS = [
  { name: "Circles", colour: "#ff9f1c", path: "M-.95 0a.95.95 0 1 0 1.9 0 .95.95 0 1 0-1.9 0z" },
  { name: "Squares", colour: "#3d8bff", path: "M-.85-.85h1.7v1.7h-1.7z" },
  { name: "Triangles", colour: "#c8fff0", path: "M0-1.1 1.1.8h-2.2z" },
  { name: "Hearts", colour: "#ff5c7a", path: "M0 1.05C-1.9-.2-.7-1.5 0-.6.7-1.5 1.9-.2 0 1.05z" },
];

/**
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {number} radius @param {number} team
 */
export function drawTeamShape(context, x, y, radius, team, outline = OUTLINE, thickness = 0.16) {
  const shape = new Path2D(TEAMS[team].path);
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  context.lineJoin = "round";
  context.lineWidth = thickness;
  context.strokeStyle = outline;
  context.fillStyle = TEAMS[team].colour;
  context.fill(shape);
  context.stroke(shape);
  context.restore();
}
