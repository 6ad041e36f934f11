// A run on its maze, which can be played and stepped through.

import { Race } from "../core/race.js";
import { Board } from "../drawing/board.js";
import { palette } from "../drawing/palette.js";
import { poseOf } from "../parts/avatar.js";
import { byId, inputById, setText, show } from "../parts/dom.js";
import { lineColour } from "../parts/scenes.js";
import { UNSEEN, WALL } from "../rules/maze.js";
import { fillTile, labelTile } from "./tiles.js";
import { Transport } from "./transport.js";

/** @import { ShownRun } from "../core/messages.js" */

const LOOKS = { colour: 1, character: 6 };
const DOT_SIZE = 0.15; // of a tile
const MOST_PRINTED = 4000; // characters in view

/** A run as it stood at one of its frames. Going back starts again from the first. */
class RunSoFar {
  /** @type {Map<number, [string | null, string | null]>} */
  marks = new Map();
  /** @type {number[]} */
  trail = [];
  printed = "";

  /** @param {ShownRun} shown */
  constructor(shown) {
    const { course } = shown;
    this.shown = shown;
    this.whole = new Race(course);
    this.known = course.fog ? new Race({ ...course, walls: undefined }) : this.whole;
  }

  /** @param {number} index */
  at(index) {
    const run = index + 1 < this.trail.length ? new RunSoFar(this.shown) : this;
    for (const [tile, , printed, redrawn] of this.shown.frames.slice(run.trail.length, index + 1)) {
      run.trail.push(tile);
      run.printed = (run.printed + printed).slice(-MOST_PRINTED);
      run.#look(tile);
      for (const { maze } of [run.whole, run.known]) {
        maze.gems = maze.gems.filter((gem) => gem !== tile);
      }
      for (const [marked, colour, text] of redrawn) {
        if (colour === null && text === null) run.marks.delete(marked);
        else run.marks.set(marked, [colour, text]);
      }
    }
    return run;
  }

  /** @param {number} tile */
  #look(tile) {
    const { maze, fog } = this.known;
    const [x, y] = maze.point(tile);
    for (let b = Math.max(y - fog, 0); fog && b <= Math.min(y + fog, maze.height - 1); b++) {
      for (let a = Math.max(x - fog, 0); a <= Math.min(x + fog, maze.width - 1); a++) {
        const seen = maze.tileAt([a, b]);
        if (maze.tiles[seen] !== UNSEEN) continue;
        const isWall = this.whole.maze.tiles[seen] === WALL;
        this.known.reveal({
          type: "reveal",
          floor: isWall ? [] : [seen],
          wall: isWall ? [seen] : [],
        });
      }
    }
  }
}

export class RunView {
  dotsTiles = false; // so that they can be counted
  /** @type {RunSoFar | null} */
  #run = null;
  #transport = new Transport((index, nowMs) => this.#draw(index, nowMs));
  #canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
  #board = new Board(this.#canvas, this.#transport.redraw, this.#transport.signal);

  constructor() {
    byId("lift").onchange = this.#transport.redraw;
  }

  /** @param {ShownRun} shown @param {"play" | "end"} how */
  load(shown, how) {
    this.#run = new RunSoFar(shown);
    show({ lifting: shown.course.fog });
    this.#transport.load(shown.frames.length - 1, how);
  }

  /** @param {number} index @param {number} nowMs */
  #draw(index, nowMs) {
    if (!this.#run) return false;
    const run = this.#run.at(index);
    this.#run = run;
    const { frames, text } = run.shown;
    const [tile, did] = frames[index];
    const race = inputById("lift").checked ? run.whole : run.known;
    const steps = frames.length - 1;
    const where = `(${race.maze.point(tile).join(", ")})`;
    setText(byId("did"), did ? `Step ${index + 1} of ${steps}, at ${where}. ${did}` : text);
    showPrinted(run.printed);
    const hasFailed = did.endsWith("wall") || (!did && Boolean(text));
    const mood = race.maze.goals.has(tile) ? "happy" : hasFailed ? "ouch" : undefined;
    const trail = { id: 1, tiles: run.trail.slice(0, -1), colour: `${lineColour(LOOKS)}66` };
    /** @type {import("../drawing/board.js").Scene} */
    const scene = {
      ...{ race, clockMs: 0, ownId: 1, focusId: null, whole: true, upright: true },
      racers: [{ id: 1, name: "", tile, mood, ...poseOf(LOOKS) }],
      trails: frames[0][1] === "Expanded" ? [] : [trail],
      paint: (context, view) => {
        context.fillStyle = getComputedStyle(this.#canvas).getPropertyValue("--mud");
        for (const muddy of run.shown.mud) fillTile(context, view, muddy);
        context.fillStyle = palette().ink;
        for (const [each, kind] of this.dotsTiles ? race.maze.tiles.entries() : []) {
          if (kind !== WALL) fillTile(context, view, each, DOT_SIZE);
        }
        for (const [marked, [colour, label]] of run.marks) {
          context.fillStyle = "transparent"; // it stays so if the colour has no such name
          context.fillStyle = colour ?? "transparent";
          context.globalAlpha = 0.75;
          fillTile(context, view, marked, 0.7);
          context.globalAlpha = 1;
          if (label) labelTile(context, view, marked, label);
        }
      },
    };
    return this.#board.draw(scene, nowMs);
  }
}

/** @param {string} text */
function showPrinted(text) {
  const printed = byId("printed");
  if (printed.textContent === text) return;
  printed.textContent = text;
  printed.scrollTop = printed.scrollHeight;
}
