// What the page knows of one race.

import { FLOOR, Maze, WALL } from "../rules/maze.js";
import { GemsOut } from "./gems_out.js";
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
  resultsMs = 0; // the local time at which the results came
  /** @type {Map<number, number[]>} Where each racer in sight has been. */
  trails = new Map();
  /** @type {Map<number, number>} The tile on which each racer started, unless they share one. */
  starts = new Map();
  /** @type {number | undefined} The steps of the whole route, if racers start along it. */
  shortest;
  /** @type {import("./messages.js").Hint | null} */
  hint = null;
  /** @type {Map<number, number>} How far each racer is, for a watcher in a party's fog. */
  tenths = new Map();
  /** @type {{gem: number, id: number, atMs: number}[]} Who took which gem for a team, in order. */
  fetches = [];
  #heldAtStart;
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
    this.scored = Boolean(course.scored); // whether racers rank by score, and not by time
    this.together = Boolean(course.together); // whether a gem counts for its taker's whole team
    this.words = course.words ?? {};
    this.endWarningMs = course.end_warning_ms ?? 0;
    this.round = course.round;
    this.gems = new GemsOut(this.maze);
    this.#heldAtStart = (course.held ?? []).reduce((mask, gem) => mask | (1 << gem), 0);
    if (!this.fog) this.#survey(course);
  }

  /** @param {import("./messages.js").CourseShown} course */
  liftFog(course) {
    this.maze.tiles.set(new Maze(course).tiles);
    this.fog = 0;
    this.#survey(course);
  }

  /** @param {import("./messages.js").CourseShown} course */
  #survey({ starts = [], shortest }) {
    this.#routes = this.maze.goals.size ? new Routes(this.maze) : null;
    this.starts = new Map(starts.map(([id, x, y]) => [id, this.maze.tileAt([x, y])]));
    this.shortest = shortest;
  }

  /** @param {import("./messages.js").Reveal} reveal */
  reveal({ floor, wall }) {
    for (const tile of floor) this.maze.tiles[tile] = FLOOR;
    for (const tile of wall) this.maze.tiles[tile] = WALL;
    this.revealed.push(...floor, ...wall);
  }

  /** @param {import("./messages.js").Gems} message */
  hearFetches({ taken }) {
    for (const [gem, [id], atMs] of taken) {
      this.fetches.push({ gem, id, atMs });
      this.me?.gain(1 << gem);
    }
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
   * @param {number} from @param {number} held */
  nearestTarget(from, held) {
    const { maze } = this;
    const gems = [...maze.gemsLeft(held), ...[...this.gems.out.values()].map(({ tile }) => tile)];
    const targets = gems.length ? gems : [...maze.goals];
    return targets.sort((one, other) => maze.apart(from, one) - maze.apart(from, other)).at(0);
  }

  /** The tiles of a shortest route from this start. */
  get route() {
    this.#route ??= this.#routes?.route(this.#heldAtStart) ?? null;
    return this.#route;
  }
}
