// What the page knows of one race.

import { FLOOR, Maze, WALL } from "../rules/maze.js";
import { Routes } from "./routes.js";

export class Race {
  /** @type {Map<number, number>} The tile of each racer in sight, by id. */
  tiles = new Map();
  /** @type {Map<number, number>} The gems of each racer, unless fog hides that. */
  held = new Map();
  /** @type {import("./prediction.js").Prediction | null} */
  me = null;
  /** @type {number | null} The local time at which the race clock read 0. */
  zeroMs = null;
  endsMs = Infinity;
  unlessMoved = false; // whether a step by anyone would put that end off
  /** @type {import("./messages.js").Win | null} */
  win = null;
  /** @type {import("./messages.js").Summary | null} */
  summary = null;
  /** @type {import("./messages.js").Results | null} */
  results = null;
  /** @type {number[]} The tiles that fog has shown, in order, so that a picture can keep up. */
  revealed = [];
  /** @type {Routes | null} */
  #routes = null;
  /** @type {number[] | null} */
  #route = null;

  /** @param {import("./messages.js").CourseShown} course */
  constructor(course) {
    this.number = course.race;
    this.speed = course.speed;
    this.maze = new Maze(course);
    this.fog = course.walls && !course.known ? 0 : course.fog;
    if (!this.fog) this.#routes = new Routes(this.maze);
  }

  /** @param {import("./messages.js").CourseShown} course */
  liftFog(course) {
    this.maze.tiles.set(new Maze(course).tiles);
    this.fog = 0;
    this.#routes = new Routes(this.maze);
  }

  /** @param {import("./messages.js").Reveal} reveal */
  reveal({ floor, wall }) {
    for (const tile of floor) this.maze.tiles[tile] = FLOOR;
    for (const tile of wall) this.maze.tiles[tile] = WALL;
    this.revealed.push(...floor, ...wall);
  }

  get endsMatch() {
    const match = this.results?.match;
    return match !== undefined && match.race >= match.of;
  }

  /** The gems of this racer, or if it is a watcher, of the one it follows. @param {number | null} id */
  heldBy(id) {
    return this.me?.racer.held ?? this.held.get(id ?? -1) ?? 0;
  }

  /** The steps that are left, unless fog hides that. @param {number} tile @param {number} held */
  stepsLeft(tile, held) {
    return this.#routes?.stepsLeft(tile, held) ?? null;
  }

  /** The gem, or else the goal, that is nearest as the crow flies.
   * @param {{x: number, y: number}} from @param {number} held */
  nearestTarget({ x, y }, held) {
    const gems = this.maze.gemsLeft(held);
    /** @param {number[]} point */
    const far = ([a, b]) => Math.abs(a - x) + Math.abs(b - y);
    const points = [...(gems.length ? gems : this.maze.goals)].map((tile) => this.maze.point(tile));
    return points.reduce((best, point) => (far(point) < far(best) ? point : best));
  }

  /** The tiles of a shortest route. */
  get route() {
    this.#route ??= this.#routes?.route() ?? null;
    return this.#route;
  }
}
