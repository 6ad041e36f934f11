// A race under way, for a racer, a watcher or a TV. Whoever uses it lays its parts out.

import { hunterIsNear, recentCatch } from "../core/hunt.js";
import { ranking } from "../core/ranking.js";
import { HEADINGS } from "../rules/maze.js";
import { setShown } from "./dom.js";
import { GemTrays } from "./gem_trays.js";
import { Lanes } from "./lanes.js";
import { MomentCard } from "./moment.js";
import { announce } from "./notices.js";
import { describe, facts, headline, moment } from "./race_words.js";
import { raceRows, watcherRows } from "./rows.js";
import { fetchedGems, figures, flags, liveTrails, pickupOf } from "./scenes.js";
import { Stage } from "./stage.js";
import { Facts, Headline } from "./status.js";

/**
 * @typedef {import("../core/race.js").Race} Race
 * @typedef {import("../core/ranking.js").Rank} Rank
 * @typedef {import("./rows.js").Row} Row
 */

const LIST_MS = 200; // between updates of the standings
const GEM_RING_MS = 50; // between frames, while a gem may be about to appear
const REST_MS = 700; // before a screen reader is told where the racer has stopped
const BURST_MS = 450;
const BUMP_MS = 280;

/** It draws the maze at each frame, and the lists a few times a second. */
export class RaceView {
  facts = new Facts();
  headline = new Headline();
  trays = new GemTrays();
  #lanes = new Lanes();
  #moment = new MomentCard();
  #state;
  #standings;
  #listedMs = -Infinity;
  #resting = { tile: -1, sinceMs: 0 };

  /**
   * @param {import("../core/state.js").State} state
   * @param {Pick<import("./standings.js").Standings, "chosen" | "choose" | "drawLive">} standings
   * @param {() => void} redraw @param {AbortSignal} signal
   */
  constructor(state, standings, redraw, signal) {
    this.#state = state;
    this.#standings = standings;
    this.stage = new Stage(redraw, signal, (id) => state.me?.canStep || standings.choose(id));
    this.stage.element.append(this.#lanes.element, this.#moment.element);
  }

  /**
   * Returns in how many ms it must be drawn again.
   * @param {Race} race @param {number} nowMs
   * @param {{step: string, atMs: number} | null} [bump] When this racer last met a wall.
   */
  draw(race, nowMs, bump) {
    const state = this.#state;
    const clockMs = state.clockMs(nowMs);
    state.reachGem(clockMs);
    const ranks = ranking(state, race);
    const isBlind = race.fog > 0 && !race.me;
    const caught = recentCatch(state, clockMs);
    const bumped = bump && nowMs < bump.atMs + BUMP_MS ? bump.step : "";
    const { board } = this.stage;
    const isMoving = !isBlind && board.draw(this.#scene(race, ranks, clockMs, bumped), nowMs);
    const isInDanger = hunterIsNear(state, clockMs) || caught?.id === state.id;
    setShown(this.#lanes.element, isBlind);
    this.stage.element.classList.toggle("alarmed", isInDanger);
    this.facts.draw(...facts(state, race, ranks, this.#standings.chosen, clockMs));
    this.headline.draw(...headline(state, race, clockMs));
    this.#moment.draw(moment(state, race, clockMs));
    const hasJustStepped = this.#noteStep(race, nowMs);
    // The frame that shows a step does nothing else, unless the lists would fall far behind.
    const listMs = hasJustStepped ? 2 * LIST_MS : LIST_MS - 1;
    if (nowMs - this.#listedMs >= listMs) {
      this.#listedMs = nowMs;
      this.#standings.drawLive([...raceRows(state, ranks), ...watcherRows(state)], state.id);
      this.trays.draw(state, race);
      if (isBlind) this.#lanes.draw(race, ranks, caught?.id);
      if (isInDanger || this.#isResting(race, nowMs)) {
        announce(describe(state, race, ranks, clockMs, board.view?.plan));
      }
    }
    if (isMoving) return 0;
    const toNextSecondMs = 1000 - (((clockMs % 1000) + 1000) % 1000);
    return Math.min(race.gems.out.size ? GEM_RING_MS : LIST_MS, toNextSecondMs);
  }

  /** @param {Race} race @param {Rank[]} ranks @param {number} clockMs @param {string} bumped
   * @returns {import("../drawing/board.js").Scene} */
  #scene(race, ranks, clockMs, bumped) {
    const state = this.#state;
    const isRunning = Boolean(race.me && !race.me.racer.finished);
    const { chosen } = this.#standings;
    const focusId = isRunning || !race.tiles.has(chosen ?? -1) ? state.id : chosen;
    const pickup = pickupOf(state, race, focusId ?? -1);
    const fraction = pickup ? Math.max(clockMs - pickup.clockMs, 0) / BURST_MS : 1;
    const racers = figures(state, race, ranks, clockMs, focusId);
    const own = bumped && racers.find(({ id }) => id === state.id);
    const facing = [...HEADINGS].find((way) => this.stage.board.view?.plan.step(way) === bumped);
    if (own && facing) Object.assign(own, { mood: "ouch", facing });
    return {
      race,
      clockMs,
      racers,
      ownId: state.id,
      focusId,
      trails: liveTrails(state, race),
      flags: flags(state, race),
      fetched: fetchedGems(state, race, focusId),
      burst: pickup && fraction < 1 ? { tile: pickup.tile, fraction } : undefined,
      tags: !isRunning,
      beacon: clockMs < 0,
    };
  }

  /** Returns whether this racer has moved since the last frame. @param {Race} race @param {number} nowMs */
  #noteStep({ me }, nowMs) {
    if (!me || me.racer.tile === this.#resting.tile) return false;
    this.#resting = { tile: me.racer.tile, sinceMs: nowMs };
    return true;
  }

  /** @param {Race} race @param {number} nowMs */
  #isResting({ me }, nowMs) {
    if (!me || me.racer.finished || !me.racer.trail.length) return true;
    return nowMs - this.#resting.sinceMs >= REST_MS;
  }
}
