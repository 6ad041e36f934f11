// Searches side by side, on one maze that can be drawn on, and on one clock.

import { Race } from "../core/race.js";
import { ApiError, fetchJson } from "../net/api.js";
import { playerSecret } from "../net/identity.js";
import { tab } from "../net/storage.js";
import { copyButton } from "../parts/copy.js";
import { byId, checkbox, element, fill, inputById, setText, show } from "../parts/dom.js";
import { notify } from "../parts/notices.js";
import { FLOOR, NOWHERE, WALL } from "../rules/maze.js";
import { SearchPanel } from "./search_panel.js";
import { fromFragment, toFragment } from "./set_up_link.js";
import { Transport } from "./transport.js";

/** @import { LabFacts, SearchTrace, SetUp } from "../core/messages.js" */

const LOOK = "";
const TOOLS = { Look: LOOK, Wall: "#", Mud: "~", Floor: ".", Start: "start", Goal: "goal" };
const ARROWS = /** @type {Record<string, string | undefined>} */ ({
  ...{ ArrowUp: "N", ArrowRight: "E", ArrowDown: "S", ArrowLeft: "W" },
});
const [LEAST, MOST] = [2, 4];
const SETTLE_MS = 120; // after the last stroke, before the server is asked

export class SearchPage {
  #transport = new Transport((index, nowMs) => this.#draw(index, nowMs));
  /** @type {Map<string, SearchPanel>} */
  #panels = new Map();
  #facts;
  #setUp;
  #race;
  /** @type {SetUp[]} In the menu, after the lessons. */
  #drawings = JSON.parse(tab.get("lab drawings") ?? "[]");
  #menu = /** @type {HTMLSelectElement} */ (byId("lesson"));
  #tool = matchMedia("(pointer: coarse)").matches ? LOOK : "#"; // so that a finger can scroll
  /** @type {number | null} */
  #cursor = null;
  #timer = 0;

  /** @param {LabFacts} facts */
  constructor(facts) {
    this.#facts = facts;
    const linked = fromFragment(location.hash);
    const broken = location.hash && !linked;
    this.#setUp = linked ?? facts.lessons[0].set_up;
    this.#race = raceOf(this.#setUp);
    for (const [name, title] of facts.searches) {
      const panel = new SearchPanel(title, this.#transport.redraw, this.#transport.signal);
      this.#panels.set(name, panel);
      this.#letDraw(panel);
      byId("panels").append(panel.element);
    }
    document.body.className = "searches";
    show({ "set-up": true, playing: true });
    show({ marks: false, debugger: false, "maze-choice": false, trying: false });
    this.#bindControls();
    addEventListener("hashchange", () => location.reload());
    const link = toFragment(this.#setUp);
    const known = [...facts.lessons.map((lesson) => lesson.set_up), ...this.#drawings];
    const index = known.findIndex((setUp) => toFragment(setUp) === link);
    if (index < 0) this.#addDrawing();
    this.#choose(index < 0 ? known.length : index);
    if (broken)
      setText(byId("lesson-text"), "That link is cut short, so this is the first lesson.");
  }

  #bindControls() {
    const { lessons, heuristics } = this.#facts;
    this.#menu.append(
      ...lessons.map(({ name }) => new Option(name)),
      ...this.#drawings.map((_, index) => new Option(`Your drawing ${index + 1}`)),
    );
    this.#menu.onchange = () => this.#choose(this.#menu.selectedIndex);
    byId("heuristic").append(...heuristics.map((name) => new Option(name)));
    byId("heuristic").onchange = () => this.#change({ heuristic: inputById("heuristic").value });
    inputById("weight").onchange = () =>
      inputById("weight").reportValidity() &&
      this.#change({ weight: Number(inputById("weight").value) });
    byId("clear").onclick = () => this.#change({ tiles: ".".repeat(this.#setUp.tiles.length) });
    for (const [label, tool] of Object.entries(TOOLS)) {
      const radio = element("input", { type: "radio", name: "tool", checked: tool === this.#tool });
      radio.onchange = () => {
        this.#tool = tool;
      };
      byId("tools").append(element("label", { className: "switch" }, radio, label));
    }
    for (const [name, title] of this.#facts.searches) {
      const box = checkbox(title, false, (on) => {
        const others = this.#setUp.searches.filter((each) => each !== name);
        // A fifth takes the place of the one that was chosen first, and the last two stay.
        const searches = on ? [...others, name].slice(-MOST) : others;
        this.#change(searches.length < LEAST ? {} : { searches });
      });
      box.dataset.search = name;
      byId("which").append(box);
    }
  }

  /** @param {number} index */
  #choose(index) {
    const { lessons } = this.#facts;
    this.#menu.selectedIndex = index;
    setText(byId("lesson-text"), lessons[index]?.text ?? "");
    this.#change(lessons[index]?.set_up ?? this.#drawings[index - lessons.length], "play");
  }

  #addDrawing() {
    this.#drawings.push(this.#setUp);
    this.#menu.append(new Option(`Your drawing ${this.#drawings.length}`, "", false, true));
  }

  /** Drawing on a lesson makes a copy of it, so that choosing another loses nothing. */
  #keepDrawing() {
    const { lessons } = this.#facts;
    const lesson = lessons[this.#menu.selectedIndex]?.set_up;
    const { tiles, start, goal } = this.#setUp;
    if (lesson?.tiles === tiles && lesson.start === start && lesson.goal === goal) return;
    if (lesson) this.#addDrawing();
    this.#drawings[this.#menu.selectedIndex - lessons.length] = this.#setUp;
    tab.set("lab drawings", JSON.stringify(this.#drawings));
  }

  /** @param {SearchPanel} panel */
  #letDraw(panel) {
    const { canvas } = panel;
    /** @type {string | null} */
    let held = null;
    canvas.onpointerdown = (event) => {
      const tile = panel.tileAt(event);
      const { start, goal } = this.#setUp;
      if (tile === null) return;
      held = tile === start ? "start" : tile === goal ? "goal" : this.#toolFor(tile);
      this.#cursor = tile;
      canvas.setPointerCapture(event.pointerId);
      this.#apply(held, tile);
      this.#transport.redraw();
    };
    canvas.addEventListener("touchstart", (event) => held && event.preventDefault());
    canvas.onpointermove = (event) => {
      const [from, to] = [this.#cursor, panel.tileAt(event)];
      if (held && to !== null)
        for (const tile of line(from ?? to, to, this.#setUp.width)) this.#apply(held, tile);
      this.#cursor = to;
      this.#transport.redraw();
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      held = null;
    };
    canvas.onpointerleave = canvas.onblur = (event) => {
      if (event instanceof PointerEvent && event.pointerType === "touch") return;
      this.#cursor = null;
      this.#transport.redraw();
    };
    canvas.onkeydown = (event) => {
      const [tile, way] = [this.#cursor ?? this.#setUp.start, ARROWS[event.key]];
      if (!way && event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      const next = way ? this.#race.maze.beside(tile, way) : NOWHERE;
      this.#cursor = next === NOWHERE ? tile : next;
      if (!way) this.#apply(this.#toolFor(tile), tile);
      this.#transport.redraw();
    };
  }

  /** Drawing on what is already there rubs it out. @param {number} tile */
  #toolFor(tile) {
    return this.#setUp.tiles[tile] === this.#tool ? "." : this.#tool;
  }

  /** @param {string} tool @param {number} tile */
  #apply(tool, tile) {
    const { start, goal, tiles } = this.#setUp;
    if (tool === LOOK || tile === start || tile === goal || tiles[tile] === tool) return;
    if (tool.length === 1)
      this.#change({ tiles: tiles.slice(0, tile) + tool + tiles.slice(tile + 1) });
    else if (tiles[tile] !== "#") this.#change({ [tool]: tile });
  }

  /** @param {Partial<SetUp>} changes @param {"play" | "stay"} how */
  #change(changes, how = "stay") {
    const setUp = { heuristic: "manhattan", weight: 1, ...this.#setUp, ...changes };
    if (setUp.width !== this.#setUp.width || setUp.height !== this.#setUp.height) {
      for (const panel of this.#panels.values()) panel.trace = null;
    }
    this.#setUp = setUp;
    this.#race = raceOf(setUp);
    this.#keepDrawing();
    inputById("heuristic").value = setUp.heuristic ?? "manhattan";
    inputById("weight").value = String(setUp.weight);
    for (const label of byId("which").querySelectorAll("label")) {
      /** @type {HTMLInputElement} */ (label.control).checked = setUp.searches.includes(
        label.dataset.search ?? "",
      );
    }
    for (const [name, panel] of this.#panels) {
      panel.element.hidden = !setUp.searches.includes(name);
    }
    byId("panels").dataset.count = String(setUp.searches.length);
    byId("panels").style.setProperty("--shape", String(setUp.width / setUp.height));
    this.#transport.redraw();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#search(setUp, how), how === "play" ? 0 : SETTLE_MS);
  }

  /** @param {SetUp} setUp @param {"play" | "stay"} how */
  async #search(setUp, how) {
    history.replaceState(null, "", toFragment(setUp));
    fill(byId("share"), location.href, () => [copyButton("Copy link", location.href)]);
    /** @param {string} name @param {SearchTrace | null} trace */
    const showTrace = (name, trace) => {
      if (setUp !== this.#setUp) return;
      Object.assign(this.#panels.get(name) ?? {}, { trace });
      const shown = [...this.#panels.values()].filter((panel) => !panel.element.hidden);
      this.#transport.load(
        Math.max(...shown.map((panel) => panel.trace?.steps.length ?? 1), 1) - 1,
        how,
      );
    };
    try {
      const traces = await fetchJson("api/lab/searches", { "Maze-Secret": playerSecret() }, setUp);
      for (const [index, trace] of /** @type {SearchTrace[]} */ (traces).entries())
        showTrace(setUp.searches[index], trace);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      for (const name of setUp.searches) showTrace(name, null);
      notify(error.message);
    }
  }

  /** @param {number} index @param {number} nowMs */
  #draw(index, nowMs) {
    const shown = [...this.#panels.values()].filter((panel) => !panel.element.hidden);
    return shown
      .map((panel) => panel.draw(this.#race, this.#setUp, index, this.#cursor, nowMs))
      .includes(true);
  }
}

/** A quick stroke skips tiles. These are all of them. @param {number} from @param {number} to @param {number} width */
function line(from, to, width) {
  const [across, down] = [
    (to % width) - (from % width),
    Math.floor(to / width) - Math.floor(from / width),
  ];
  const steps = Math.max(Math.abs(across), Math.abs(down), 1);
  return Array.from({ length: steps }, (_, n) => {
    const share = (n + 1) / steps;
    return from + Math.round(across * share) + Math.round(down * share) * width;
  });
}

/** The board draws races, so the maze is given to it as one. @param {SetUp} setUp */
function raceOf({ width, height, tiles, start, goal }) {
  /** @param {number} tile */
  const point = (tile) => [tile % width, Math.floor(tile / width)];
  const ends = { start: point(start), goals: [point(goal)] };
  const race = new Race({ type: "course", race: 1, width, height, speed: 1, fog: 0, ...ends });
  race.maze.tiles.set([...tiles].map((glyph) => (glyph === "#" ? WALL : FLOOR)));
  return race;
}
