// The page on which a bot is written, run, and stepped through.

import { count } from "../core/formatting.js";
import { Race } from "../core/race.js";
import { Board } from "../drawing/board.js";
import { device } from "../net/storage.js";
import { poseOf } from "../parts/avatar.js";
import { byId, inputById, setText } from "../parts/dom.js";
import { lineColour } from "../parts/scenes.js";
import { table } from "../parts/table.js";
import { UNSEEN, WALL } from "../rules/maze.js";
import { BOT } from "./starters.js";
import { fillTile, labelTile } from "./tiles.js";
import { Transport } from "./transport.js";
import { Workbench } from "./workbench.js";

/** @import { CourseShown, LabFacts, Scoreline } from "../core/messages.js" */

/** A run as it stood at one of its frames. Going back starts again from the first. */
class RunSoFar {
  /** @type {Map<number, [string | null, string | null]>} */
  marks = new Map();
  /** @type {number[]} */
  trail = [];

  /** @param {CourseShown} course @param {import("../core/messages.js").RunDone["frames"] & {}} frames */
  constructor(course, frames) {
    this.course = course;
    this.frames = frames;
    this.whole = new Race(course);
    this.known = course.fog ? new Race({ ...course, walls: undefined }) : this.whole;
  }

  /** @param {number} index */
  at(index) {
    const run = index + 1 < this.trail.length ? new RunSoFar(this.course, this.frames) : this;
    for (const [tile, , , redrawn] of this.frames.slice(run.trail.length, index + 1)) {
      run.trail.push(tile);
      run.#look(tile);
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

/** @param {LabFacts} facts */
export function openBotPage(facts) {
  /** @type {RunSoFar | null} */
  let run = null;
  const transport = new Transport((index, nowMs) => {
    run = run?.at(index) ?? null;
    return run ? draw(board, run, index, nowMs) : false;
  });
  const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
  const board = new Board(canvas, transport.redraw, transport.signal);
  const workbench = new Workbench(facts, BOT, () => go(false));
  byId("ten").onclick = () => go(true);
  byId("lift").onchange = transport.redraw;
  for (const id of ["seed", "size", "fog"]) {
    inputById(id).value = device.get(`lab ${id}`) ?? inputById(id).value;
    inputById(id).onchange = () => device.set(`lab ${id}`, inputById(id).value);
  }
  setText(byId("did"), "Press Run, and your bot's run will play here.");

  /** @param {boolean} ten */
  async function go(ten) {
    if (!inputById("seed").reportValidity()) return;
    const [seed, fog] = ["seed", "fog"].map((id) => Number(inputById(id).value));
    const done = await workbench.run({ seed, fog, size: inputById("size").value, ten });
    if (done?.scores) byId("outcome").append(scoreTable(done.scores));
    if (!done?.course || !done.frames) return;
    run = new RunSoFar(done.course, done.frames);
    transport.load(done.frames.length - 1, done.fault ? "end" : "play");
  }
}

/** @param {Board} board @param {RunSoFar} run @param {number} index @param {number} nowMs */
function draw(board, run, index, nowMs) {
  const [tile, did, printed] = run.frames[index];
  const race = inputById("lift").checked ? run.whole : run.known;
  const looks = { colour: 1, character: 6, ...JSON.parse(device.get("looks") ?? "{}") };
  const steps = run.frames.length - 1;
  const when = index < steps ? `Step ${index + 1} of ${steps}` : `After ${count(steps, "step")}`;
  setText(byId("did"), `${when}, at (${race.maze.point(tile).join(", ")}). ${did}`);
  setText(byId("printed"), printed);
  const home = race.maze.goals.has(tile);
  const mood = home ? "happy" : did.endsWith("wall") || !did ? "ouch" : undefined;
  /** @type {import("../drawing/board.js").Scene} */
  const scene = {
    ...{ race, clockMs: 0, ownId: 1, focusId: 1, whole: true, upright: true },
    racers: [{ id: 1, name: "", tile, mood, ...poseOf(looks) }],
    trails:
      run.frames[0][1] === "Expanded"
        ? []
        : [{ id: 1, tiles: run.trail.slice(0, -1), colour: `${lineColour(looks)}66` }],
    paint(context, view) {
      for (const [marked, [colour, text]] of run.marks) {
        context.fillStyle = "transparent"; // it stays so if the colour has no such name
        context.fillStyle = colour ?? "transparent";
        context.globalAlpha = 0.6;
        fillTile(context, view, marked, 0.9);
        context.globalAlpha = 1;
        if (text) labelTile(context, view, marked, text);
      }
    },
  };
  return board.draw(scene, nowMs);
}

/** @param {Scoreline[]} scores */
function scoreTable(scores) {
  const rows = scores.map(({ name, finishes, mean_steps, mean_ratio }, index) => ({
    cells: [name, finishes, mean_steps ?? "–", mean_ratio ?? "–"],
    own: !index,
  }));
  return table(["Bot", "Finishes", "Mean steps", "× shortest"], rows);
}
