// Playing a replay, by feeding a State what a server would have sent.

import { count, whoWins } from "../core/formatting.js";
import { Race } from "../core/race.js";
import { ranking } from "../core/ranking.js";
import { State } from "../core/state.js";
import { Timeline } from "../core/timeline.js";
import { Board } from "../drawing/board.js";
import { MOST_TRAIL } from "../drawing/marks.js";
import { isForGame, isOnControl } from "../input/keyboard.js";
import { fetchJson } from "../net/api.js";
import { urlOf } from "../net/urls.js";
import { copyButton } from "../parts/copy.js";
import { byId, element, fill, inputById, setText, show } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";
import { showHelp } from "../parts/help.js";
import { drawScene, setFacts, setHeadline, showView, swapZoom } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { figures, flags, lineColour, SHORT_TRAIL } from "../parts/scenes.js";
import { Standings } from "../parts/standings.js";
import { raceRows } from "./race.js";

/**
 * @typedef {import("../core/messages.js").PlayedReplay} Replay
 * @typedef {(ghost?: string) => void} Leave With the replay's id, to race against it.
 */

const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
const speedMenu = /** @type {HTMLSelectElement} */ (byId("speed"));

/** @param {string} id */
export async function loadReplay(id) {
  return /** @type {Replay} */ (await fetchJson(`api/replays/${encodeURIComponent(id)}`));
}

export class ReplayScreen {
  #open = new AbortController();
  #frames = new Frames((nowMs) => this.#draw(nowMs), this.#open.signal);
  #standings = new Standings(this.#frames.request, this.#open.signal);
  #state = new State();
  #replay;
  #race;
  #board;
  #timelines;
  #endMs;
  #atMs = 0;
  /** @type {number | null} When `atMs` was last right. Null is paused. */
  #movedMs = performance.now();
  #showsRoute = false;

  /** @param {string} id @param {Replay} replay @param {number | null} follow @param {Leave} leave */
  constructor(id, replay, follow, leave) {
    const { signal } = this.#open;
    this.#replay = replay;
    const starts = replay.racers.flatMap(({ id, start }) => (start ? [[id, ...start]] : []));
    this.#race = new Race({ ...replay, type: "course", race: 1, starts });
    this.#endMs = replay.ended_ms + 1; // a place is given the millisecond after its finish
    this.#timelines = [...replay.racers, ...(replay.left ?? [])].map(
      (run) => new Timeline(run, this.#race.maze, replay.speed),
    );
    this.#standings.chosen = follow;
    this.#board = new Board(
      /** @type {HTMLCanvasElement} */ (byId("board")),
      this.#frames.request,
      signal,
    );
    addEventListener("keydown", (event) => this.#press(event), { signal });
    this.#bindControls(id, leave);
    showView("replay", "Replay", { stage: true, player: true });
    show({ blind: false, board: true, pad: false, actions: false });
    fill(byId("race-facts"), id, () => [
      element("p", {}, `Raced on ${new Date(replay.started).toLocaleString()}`),
    ]);
    byId("replay-link").replaceChildren(copyButton("Copy link", urlOf(`replay/${id}`)));
    this.#frames.request();
  }

  close() {
    this.#open.abort();
  }

  /** @param {string} id @param {Leave} leave */
  #bindControls(id, leave) {
    /** @param {() => void} action */
    const andDraw = (action) => () => {
      action();
      this.#frames.request();
    };
    speedMenu.replaceChildren(...SPEEDS.map((speed) => new Option(`× ${speed}`, String(speed))));
    speedMenu.value = "1";
    inputById("scrub").max = String(this.#endMs);
    inputById("scrub").oninput = andDraw(() => this.#seek(inputById("scrub").valueAsNumber));
    byId("play").onclick = andDraw(() => this.#playOrPause());
    byId("zoom").onclick = andDraw(() => swapZoom(this.#board));
    byId("show-route").onclick = andDraw(() => {
      this.#showsRoute = !this.#showsRoute;
    });
    byId("board").onclick = (click) => this.#standings.choose(this.#board.racerAt(click));
    byId("help").onclick = () => showHelp("replay");
    byId("leave").onclick = () => leave();
    byId("race-run").onclick = () => leave(id);
    show({
      "race-run":
        this.#replay.racers.every((run) => !run.start) &&
        this.#replay.standings.some((row) => row.place),
    });
    Object.assign(byId("save-replay"), {
      href: urlOf(`replays/${id}`),
      download: `${id}.mazereplay`,
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!isForGame(event)) return;
    const jumpMs = event.shiftKey ? 10000 : 1000;
    const slower = Math.max(speedMenu.selectedIndex - 1, 0);
    const faster = Math.min(speedMenu.selectedIndex + 1, SPEEDS.length - 1);
    if (event.key === " " && !isOnControl(event)) this.#playOrPause();
    else if (event.key === "ArrowLeft") this.#seek(this.#atMs - jumpMs);
    else if (event.key === "ArrowRight") this.#seek(this.#atMs + jumpMs);
    else if (event.key === "Home") this.#seek(0);
    else if (event.key === "End") this.#seek(this.#endMs);
    else if (event.key === "+" || event.key === "=") speedMenu.selectedIndex = faster;
    else if (event.key === "-") speedMenu.selectedIndex = slower;
    else if (event.key === "Escape") this.#standings.chosen = null;
    else if (event.code === "KeyZ") swapZoom(this.#board);
    else return;
    event.preventDefault();
    this.#frames.request();
  }

  /** @param {number} toMs */
  #seek(toMs) {
    this.#atMs = Math.min(Math.max(toMs, 0), this.#endMs);
  }

  #playOrPause() {
    if (this.#atMs >= this.#endMs) this.#atMs = 0;
    this.#movedMs = this.#movedMs === null ? performance.now() : null;
  }

  /** @param {number} nowMs */
  #advance(nowMs) {
    if (this.#movedMs !== null) {
      this.#seek(this.#atMs + (nowMs - this.#movedMs) * Number(speedMenu.value));
      this.#movedMs = this.#atMs < this.#endMs ? nowMs : null;
    }
    const finishes = new Map(this.#replay.standings.map((row) => [row.id, row]));
    const { gem_spans = [], scores = [], ended_ms } = this.#replay;
    const scored = new Map(
      scores.filter(([, atMs]) => atMs <= this.#atMs).map(([id, , n]) => [id, n]),
    );
    const out = gem_spans.filter(([, shown, , gone]) => shown <= this.#atMs && this.#atMs < gone);
    this.#race.gems.out = new Map(out.map(([tile, , liveMs], n) => [n, { tile, liveMs }]));
    this.#state.looks = this.#state.players;
    this.#state.players.clear();
    for (const timeline of this.#timelines) {
      const { id, name, bot, joined_ms, colour, character, minotaur } = timeline.run;
      if (joined_ms > this.#atMs) continue;
      const row = finishes.get(id);
      const home = (row?.time_ms ?? ended_ms) < this.#atMs ? row : undefined;
      const steps = timeline.stepsBy(this.#atMs);
      const { maze } = this.#race;
      const held = maze.gems.length - maze.gemsLeft(timeline.held[steps]).length;
      const finish = {
        place: home?.place,
        time_ms: home?.time_ms,
        gems: maze.gems.length ? held : undefined,
        score: this.#race.scored ? (scored.get(id) ?? 0) : undefined,
      };
      this.#race.held.set(id, timeline.held[steps]);
      this.#state.players.set(id, {
        ...{ id, name, bot, colour, character, minotaur },
        ready: false,
        connected: Boolean(row) || steps < timeline.run.steps.length,
        wins: 0,
        ...finish,
      });
      this.#race.tiles.set(id, timeline.tiles[steps]);
    }
  }

  /** @param {number} nowMs */
  #draw(nowMs) {
    this.#advance(nowMs);
    const race = this.#race;
    const ranks = ranking(this.#state, race);
    const focusId = this.#standings.chosen;
    const followed = this.#timelines.find(({ run }) => run.id === focusId);
    const steps = followed?.stepsBy(this.#atMs) ?? 0;
    const clockMs = this.#atMs;
    const tiles = followed?.trail(steps, race.scored ? SHORT_TRAIL : MOST_TRAIL) ?? [];
    const scene = {
      ...{ race, clockMs, ownId: null, focusId, tags: true, flags: flags(this.#state, race) },
      racers: figures(this.#state, race, ranks, clockMs, focusId),
      trails: followed ? [{ id: followed.run.id, tiles, colour: lineColour(followed.run) }] : [],
      route: this.#showsRoute ? race.route : null,
    };
    const moving = drawScene(this.#board, scene, nowMs);
    const over = this.#atMs >= this.#endMs;
    const winners = ranks
      .filter(({ player }) => player.place === 1 && player.score !== 0)
      .map(({ player }) => player.name);
    const outcome = winners.length || over ? whoWins(winners) : "";
    const time = `${(this.#atMs / 1000).toFixed(1)} of ${(this.#endMs / 1000).toFixed(1)} s`;
    setHeadline(outcome, winners.length ? "win" : "");
    announce(outcome);
    setFacts([time], followed && `${followed.run.name}: ${count(followed.moves[steps], "move")}`);
    this.#standings.draw(raceRows(ranks, null), null, true);
    inputById("scrub").valueAsNumber = Math.round(this.#atMs);
    inputById("scrub").setAttribute("aria-valuetext", time);
    setText(byId("play"), this.#movedMs !== null ? "Pause" : over ? "Again" : "Play");
    byId("show-route").setAttribute("aria-pressed", String(this.#showsRoute));
    return moving || this.#movedMs !== null ? 0 : null;
  }
}
