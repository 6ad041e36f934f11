// A race as a racer or a watcher sees it: the maze, the standings and the status.

import * as words from "../core/formatting.js";
import { hunterIsNear, recentCatch } from "../core/hunt.js";
import { ranking } from "../core/ranking.js";
import { byId, fill, setText, show } from "../parts/dom.js";
import { drawLanes } from "../parts/lanes.js";
import { drawScene, setAlarm, setFacts, setHeadline } from "../parts/layout.js";
import { showMoment } from "../parts/moment.js";
import { announce } from "../parts/notices.js";
import { figures, flags, liveTrails, pickupOf } from "../parts/scenes.js";
import { notes, watcherRows } from "../parts/standings.js";
import { describe, facts, headline, moment } from "./race_words.js";

/**
 * @typedef {import("../core/race.js").Race} Race
 * @typedef {import("../core/ranking.js").Rank} Rank
 */

const LIST_MS = 200; // between updates of the standings
const REST_MS = 700; // before a screen reader is told where the racer has stopped
const BURST_MS = 450;
const BUMP_MS = 280;

/** @param {Rank[]} ranks @param {number | null} ownId */
export function raceRows(ranks, ownId) {
  return ranks.map(({ player, place, progress, gems }) => {
    const held = gems === undefined ? "" : `◆${gems} `;
    const along = held + (progress === null ? "" : `${Math.floor(progress * 100 + 1e-9)}%`);
    const sofar = player.score === undefined ? along : `◆${player.score}`;
    const points = player.points === undefined ? [] : [words.count(player.points, "pt")];
    return {
      ...{ id: player.id, name: player.name, looks: player, progress },
      place: String(place ?? "–"),
      note: [...points, ...notes(player, ownId)].join(" · "),
      figure: player.time_ms === undefined ? sofar : words.raceTime(player.time_ms),
    };
  });
}

export class RaceView {
  #state;
  #board;
  #standings;
  #listedMs = 0;
  #resting = { tile: -1, sinceMs: 0 };

  /**
   * @param {import("../core/state.js").State} state
   * @param {import("../drawing/board.js").Board} board
   * @param {import("../parts/standings.js").Standings} standings
   */
  constructor(state, board, standings) {
    this.#state = state;
    this.#board = board;
    this.#standings = standings;
  }

  /**
   * Returns in how many ms it must be drawn again.
   * @param {Race} race @param {number} nowMs
   * @param {{step: string, atMs: number} | null} bump When this racer last met a wall.
   */
  draw(race, nowMs, bump) {
    const state = this.#state;
    const clockMs = state.clockMs(nowMs);
    state.reachGem(clockMs);
    const ranks = ranking(state, race);
    const blind = race.fog > 0 && !race.me;
    const caught = recentCatch(state, clockMs);
    show({ blind, board: !blind });
    const bumped = bump && nowMs < bump.atMs + BUMP_MS ? bump.step : "";
    const moving =
      !blind && drawScene(this.#board, this.#scene(race, ranks, clockMs, bumped), nowMs);
    setFacts(...facts(state, race, ranks, this.#standings.chosen, clockMs));
    setHeadline(...headline(state, race, clockMs));
    showMoment(moment(state, race, clockMs));
    setAlarm(hunterIsNear(state, clockMs) || (caught !== undefined && caught.id === state.id));
    if (nowMs - this.#listedMs >= LIST_MS - 1) {
      this.#listedMs = nowMs;
      this.#standings.draw([...raceRows(ranks, state.id), ...watcherRows(state)], state.id, true);
      fill(byId("race-facts"), null, () => []);
      if (blind) this.#drawBlind(ranks, caught?.id);
      if (this.#isResting(race, nowMs))
        announce(describe(state, race, ranks, clockMs, this.#board.view?.plan));
    }
    if (moving) return 0;
    return Math.min(race.gems.out.size ? 50 : LIST_MS, 1000 - (((clockMs % 1000) + 1000) % 1000));
  }

  /** @param {Race} race @param {Rank[]} ranks @param {number} clockMs @param {string} bumped
   * @returns {import("../drawing/board.js").Scene} */
  #scene(race, ranks, clockMs, bumped) {
    const state = this.#state;
    const running = Boolean(race.me && !race.me.racer.finished);
    const { chosen } = this.#standings;
    const focusId = running || !race.tiles.has(chosen ?? -1) ? state.id : chosen;
    const pickup = pickupOf(state, race, focusId ?? -1);
    const fraction = pickup ? Math.max(clockMs - pickup.clockMs, 0) / BURST_MS : 1;
    const racers = figures(state, race, ranks, clockMs, focusId);
    const own = bumped && racers.find(({ id }) => id === state.id);
    const facing = [..."NESW"].find((way) => this.#board.view?.plan.step(way) === bumped);
    if (own && facing) Object.assign(own, { mood: "ouch", facing });
    return {
      ...{ race, clockMs, racers, ownId: state.id, focusId },
      ...{ trails: liveTrails(state, race), flags: flags(state, race) },
      burst: pickup && fraction < 1 ? { tile: pickup.tile, fraction } : undefined,
      tags: !running,
      beacon: clockMs < 0,
    };
  }

  /** @param {Rank[]} ranks @param {number | undefined} caughtId */
  #drawBlind(ranks, caughtId) {
    setText(byId("stage-note"), this.#state.race?.words.blind ?? "");
    drawLanes(ranks, caughtId);
  }

  /** @param {Race} race @param {number} nowMs */
  #isResting({ me }, nowMs) {
    if (!me || me.racer.finished || !me.racer.trail.length) return true;
    const { tile } = me.racer;
    if (tile !== this.#resting.tile) this.#resting = { tile, sinceMs: nowMs };
    return (
      nowMs - this.#resting.sinceMs >= REST_MS ||
      hunterIsNear(this.#state, this.#state.clockMs(nowMs))
    );
  }
}
