// Playing a replay, by feeding a State what a server would have sent.

import { count, whoWins } from "../core/formatting.js";
import { Race } from "../core/race.js";
import { ranking } from "../core/ranking.js";
import { State } from "../core/state.js";
import { Timeline } from "../core/timeline.js";
import { MOST_TRAIL } from "../drawing/marks.js";
import { fetchJson } from "../net/api.js";
import { urlOf } from "../net/urls.js";
import { bar, tool } from "../parts/bar.js";
import { copyButton } from "../parts/copy.js";
import { openDialog } from "../parts/dialog.js";
import { box, button, element, mount, setShown, setText } from "../parts/dom.js";
import { Frames } from "../parts/frames.js";
import { showHelp } from "../parts/help.js";
import { isForGame, isOnControl } from "../parts/keyboard.js";
import { announce } from "../parts/notices.js";
import { raceRows } from "../parts/rows.js";
import { figures, flags, lineColour, SHORT_TRAIL } from "../parts/scenes.js";
import { Stage } from "../parts/stage.js";
import { Standings } from "../parts/standings.js";
import { Facts, Headline } from "../parts/status.js";

/**
 * @typedef {import("../core/messages.js").PlayedReplay} Replay
 * @typedef {(ghost?: string) => void} Leave With the replay's id, to race against it.
 */

const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32];

/** @param {string} id */
export async function loadReplay(id) {
  return /** @type {Replay} */ (await fetchJson(`api/replays/${encodeURIComponent(id)}`));
}

/** It is laid out as a race is, with a player's controls in the place of the pad. */
export class ReplayScreen {
  #state = new State();
  #facts = new Facts();
  #headline = new Headline();
  #speed = element("select", { ariaLabel: "Speed" });
  #scrub = element("input", { type: "range", min: 0, step: 1, ariaLabel: "Time" });
  #play = button("Pause", () => this.#playOrPause(), "primary");
  #route = button("Shortest route", () => this.#toggleRoute());
  #redraw;
  #standings;
  #stage;
  #zoom;
  #replay;
  #race;
  #timelines;
  #endMs;
  #atMs = 0;
  /** @type {number | null} When `atMs` was last right. Null is paused. */
  #movedMs = performance.now();
  #showsRoute = false;

  /**
   * @param {string} id @param {Replay} replay @param {number | null} follow
   * @param {Leave} leave @param {AbortSignal} signal
   */
  constructor(id, replay, follow, leave, signal) {
    this.#replay = replay;
    const starts = replay.racers.flatMap(({ id, start }) => (start ? [[id, ...start]] : []));
    this.#race = new Race({ ...replay, type: "course", race: 1, starts });
    this.#endMs = replay.ended_ms + 1; // a place is given the millisecond after its finish
    this.#timelines = [...replay.racers, ...(replay.left ?? [])].map(
      (run) => new Timeline(run, this.#race.maze, replay.speed),
    );
    this.#redraw = new Frames((nowMs) => this.#draw(nowMs), signal).request;
    this.#standings = new Standings(this.#redraw, signal);
    this.#standings.chosen = follow;
    this.#stage = new Stage(this.#redraw, signal, this.#standings.choose);
    this.#zoom = tool("Zoom", this.#stage.swapZoom);
    const tools = [this.#zoom, tool("More", () => this.#openMore(id))];
    const back = tool("Back", () => leave());
    const screen = element(
      "main",
      { className: "race screen" },
      bar(back, "Replay", tools, this.#facts.element),
      this.#headline.element,
      this.#stage.element,
      box("race-lists", this.#standings.element),
      box(
        "race-controls",
        this.#controls(() => leave(id)),
      ),
    );
    mount(screen, signal);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    this.#redraw();
  }

  /** @param {() => void} raceIt */
  #controls(raceIt) {
    this.#speed.append(...SPEEDS.map((speed) => new Option(`× ${speed}`, String(speed))));
    this.#speed.value = "1";
    this.#scrub.max = String(this.#endMs);
    this.#scrub.oninput = () => this.#seek(this.#scrub.valueAsNumber);
    const buttons = box("row", this.#play, this.#speed, this.#route);
    const { racers, standings } = this.#replay;
    const makesAGhost = racers.every((run) => !run.start) && standings.some((row) => row.place);
    if (makesAGhost) buttons.append(button("Race this run", raceIt));
    const properties = { className: "replay", role: "group", ariaLabel: "Replay controls" };
    return element("div", properties, this.#scrub, buttons);
  }

  /** @param {string} id */
  #openMore(id) {
    const file = {
      className: "button",
      href: urlOf(`replays/${id}`),
      download: `${id}.mazereplay`,
    };
    const copy = copyButton("Copy link", urlOf(`replay/${id}`), "");
    const help = button("Help", () => showHelp("replay"));
    const raced = element("p", {}, `Raced on ${new Date(this.#replay.started).toLocaleString()}`);
    openDialog("This replay", raced, box("dialog-menu", copy, element("a", file, "Save"), help));
  }

  #toggleRoute() {
    this.#showsRoute = !this.#showsRoute;
    this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!isForGame(event)) return;
    const jumpMs = event.shiftKey ? 10000 : 1000;
    const slower = Math.max(this.#speed.selectedIndex - 1, 0);
    const faster = Math.min(this.#speed.selectedIndex + 1, SPEEDS.length - 1);
    if (event.key === " " && !isOnControl(event)) this.#playOrPause();
    else if (event.key === "ArrowLeft") this.#seek(this.#atMs - jumpMs);
    else if (event.key === "ArrowRight") this.#seek(this.#atMs + jumpMs);
    else if (event.key === "Home") this.#seek(0);
    else if (event.key === "End") this.#seek(this.#endMs);
    else if (event.key === "+" || event.key === "=") this.#speed.selectedIndex = faster;
    else if (event.key === "-") this.#speed.selectedIndex = slower;
    else if (event.code === "KeyZ") this.#stage.swapZoom();
    else return;
    event.preventDefault();
  }

  /** @param {number} toMs */
  #seek(toMs) {
    this.#atMs = Math.min(Math.max(toMs, 0), this.#endMs);
    this.#redraw();
  }

  #playOrPause() {
    if (this.#atMs >= this.#endMs) this.#atMs = 0;
    this.#movedMs = this.#movedMs === null ? performance.now() : null;
    this.#redraw();
  }

  /** @param {number} nowMs */
  #advance(nowMs) {
    if (this.#movedMs !== null) {
      this.#seek(this.#atMs + (nowMs - this.#movedMs) * Number(this.#speed.value));
      this.#movedMs = this.#atMs < this.#endMs ? nowMs : null;
    }
    const finishes = new Map(this.#replay.standings.map((row) => [row.id, row]));
    const { gem_spans = [], scores = [], fetched = [], ended_ms } = this.#replay;
    const scored = new Map(
      scores.filter(([, atMs]) => atMs <= this.#atMs).map(([id, , n]) => [id, n]),
    );
    const out = gem_spans.filter(([, shown, , gone]) => shown <= this.#atMs && this.#atMs < gone);
    this.#race.gems.out = new Map(out.map(([tile, , liveMs], n) => [n, { tile, liveMs }]));
    this.#state.looks = this.#state.players;
    this.#state.players.clear();
    for (const timeline of this.#timelines) {
      const { id, name, bot, joined_ms, colour, character, minotaur, team } = timeline.run;
      if (joined_ms > this.#atMs) continue;
      const row = finishes.get(id);
      const home = (row?.time_ms ?? ended_ms) < this.#atMs ? row : undefined;
      const steps = timeline.stepsBy(this.#atMs);
      const { maze } = this.#race;
      const given = fetched.filter(([holder, atMs]) => holder === id && atMs <= this.#atMs);
      const mask = given.reduce((gems, [, , gem]) => gems | (1 << gem), timeline.held[steps]);
      const held = maze.gems.length - maze.gemsLeft(mask).length;
      const finish = {
        place: home?.place,
        time_ms: home?.time_ms,
        gems: maze.gems.length ? held : undefined,
        score: this.#race.scored ? (scored.get(id) ?? 0) : undefined,
      };
      this.#race.held.set(id, mask);
      this.#state.players.set(id, {
        ...{ id, name, bot, colour, character, minotaur, team },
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
    const moving = this.#stage.board.draw(scene, nowMs);
    setShown(this.#zoom, this.#stage.board.view?.zoomable);
    const over = this.#atMs >= this.#endMs;
    const winners = ranks
      .filter(({ player }) => player.place === 1 && player.score !== 0)
      .map(({ player }) => player.name);
    const outcome = winners.length || over ? whoWins(winners) : "";
    const time = `${(this.#atMs / 1000).toFixed(1)} of ${(this.#endMs / 1000).toFixed(1)} s`;
    this.#headline.draw(outcome || "Replay", winners.length ? "win" : "");
    announce(outcome);
    this.#facts.draw(
      [time],
      followed && `${followed.run.name}: ${count(followed.moves[steps], "move")}`,
    );
    this.#standings.drawLive(raceRows(this.#state, ranks), null);
    this.#scrub.valueAsNumber = Math.round(this.#atMs);
    this.#scrub.setAttribute("aria-valuetext", time);
    setText(this.#play, this.#movedMs !== null ? "Pause" : over ? "Again" : "Play");
    this.#route.ariaPressed = String(this.#showsRoute);
    return moving || this.#movedMs !== null ? 0 : null;
  }
}
