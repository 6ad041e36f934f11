// A race as a racer or a watcher sees it: the maze, the standings and the status.

import * as words from "../core/formatting.js";
import { ranking } from "../core/ranking.js";
import { byId, fill, setText, show } from "../parts/dom.js";
import { drawScene, setFacts, setHeadline } from "../parts/layout.js";
import { announce } from "../parts/notices.js";
import { notes, watcherRows } from "../parts/standings.js";
import { FLOOR, HEADINGS } from "../rules/maze.js";

/**
 * @typedef {import("../core/race.js").Race} Race
 * @typedef {import("../core/ranking.js").Rank} Rank
 */

const LIST_MS = 200; // between updates of the standings
const REST_MS = 700; // before a screen reader is told where the racer has stopped
const BURST_MS = 450;
const PICKUP_SHOWN_MS = 1200;
const WAYS = ["up", "right", "down", "left"];
const touch = matchMedia("(pointer: coarse)");

/** @param {Rank[]} ranks @param {number | null} ownId */
export function raceRows(ranks, ownId) {
  return ranks.map(({ player, place, progress, gems }) => {
    const held = gems === undefined ? "" : `◆${gems} `;
    const progressText = held + (progress === null ? "" : `${Math.floor(progress * 100)}%`);
    return {
      ...{ id: player.id, name: player.name, progress },
      place: String(place ?? "–"),
      note: notes(player, ownId).join(" · "),
      figure: player.time_ms === undefined ? progressText : words.raceTime(player.time_ms),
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

  /** Returns in how many ms it must be drawn again. @param {Race} race @param {number} nowMs */
  draw(race, nowMs) {
    const state = this.#state;
    const clockMs = state.clockMs(nowMs);
    const ranks = ranking(state, race);
    const blind = race.fog > 0 && !race.me;
    show({ "stage-note": blind, board: !blind });
    if (blind) {
      const why = "This race is in fog. Without the host key, a watcher sees only the standings.";
      setText(byId("stage-note"), why);
    }
    const pickup = race.me?.pickup;
    const fraction = pickup ? Math.max(clockMs - pickup.clockMs, 0) / BURST_MS : 1;
    const scene = {
      burst: pickup && fraction < 1 ? { tile: pickup.tile, fraction } : undefined,
      ...{ race, ranks, ownId: state.id, route: null },
      focusId: state.id ?? this.#standings.chosen,
      trail: race.me?.racer.trail ?? null,
      tags: !race.me || race.me.racer.finished,
      beacon: clockMs < 0,
    };
    const moving = drawScene(this.#board, scene, nowMs);
    this.#drawFacts(race, ranks, clockMs);
    this.#drawHeadline(race, clockMs);
    if (nowMs - this.#listedMs >= LIST_MS - 1) {
      this.#listedMs = nowMs;
      this.#standings.draw(
        [...raceRows(ranks, state.id), ...watcherRows(state)],
        state.id,
        state.isHost,
      );
      fill(byId("race-facts"), null, () => []);
      this.#describe(race, ranks, clockMs, nowMs);
    }
    return moving ? 0 : Math.min(LIST_MS, 1000 - (((clockMs % 1000) + 1000) % 1000));
  }

  /** @param {Race} race @param {Rank[]} ranks @param {number} clockMs */
  #drawFacts(race, ranks, clockMs) {
    const state = this.#state;
    const own = ranks.find(({ player }) => player.id === state.id);
    if (!race.me || !own) {
      const followed = state.players.get(this.#standings.chosen ?? -1);
      const role = followed ? `Following ${followed.name}` : "Watching";
      setFacts([words.clock(clockMs), words.count(ranks.length, "racer")], role);
      return;
    }
    const ping = state.roundTrips.at(-1);
    const facts = [
      words.clock(own.player.time_ms ?? clockMs),
      `${own.place ? words.ordinal(own.place) : "–"} of ${ranks.filter(({ player }) => !player.ghost).length}`,
      own.gems === undefined
        ? `Moves: ${race.me.racer.trail.length}`
        : `Gems: ${own.gems}/${race.maze.gems.length}`,
    ];
    setFacts(facts, ping === undefined ? undefined : `ping ${Math.round(ping)} ms`);
  }

  /** @param {Race} race @param {number} clockMs */
  #drawHeadline(race, clockMs) {
    const left = words.secondsLeft(race.endsMs - clockMs);
    const racing = race.me && !race.me.racer.finished;
    const gems = race.maze.gemsLeft(race.heldBy(null)).length;
    if (clockMs < 0) {
      setHeadline(String(words.secondsLeft(-clockMs)), "count");
    } else if (racing && clockMs < (race.me?.pickup?.clockMs ?? -Infinity) + PICKUP_SHOWN_MS) {
      setHeadline(gems ? `◆ ${gems} to go` : "The star is open!", gems ? "" : "win");
    } else if (race.win) {
      const rest = left < 100 ? ` · ${left} s left` : "";
      const warning = racing && race.unlessMoved && `Move, or the race ends in ${left} s`;
      const tone = race.win.ghost_won ? "" : "win";
      setHeadline(
        warning || race.win.text + rest,
        warning || (racing && left <= 5) ? "hurry" : tone,
      );
    } else if (clockMs < 1000) {
      setHeadline("Go!", "count");
    } else if (left <= 30) {
      setHeadline(`${left} s left`, left <= 10 ? "hurry" : "");
    } else if (racing) {
      const how = touch.matches ? "Swipe to run" : "Arrows or WASD step, and Shift runs";
      setHeadline(`${how}. ${gems ? "Get every gem." : "Reach the star."}`, "hint");
    } else {
      setHeadline("");
    }
  }

  /** The race in words. @param {Race} race @param {Rank[]} ranks @param {number} clockMs
   * @param {number} nowMs */
  #describe(race, ranks, clockMs, nowMs) {
    const racer = race.me?.racer;
    const won = race.win ? `${race.win.text}. ` : "";
    const start = clockMs < 0 ? `Race ${race.number} is about to start. ` : "Go! ";
    const lead = won || (racer?.trail.length ? "" : start);
    if (!racer || racer.finished) {
      const leader = ranks[0]?.place === 1 && clockMs > 0 ? `${ranks[0].player.name} leads.` : "";
      const own = this.#state.own?.place;
      announce(lead + (own ? `You finished ${words.ordinal(own)}.` : won ? "" : leader));
      return;
    }
    if (racer.tile !== this.#resting.tile) this.#resting = { tile: racer.tile, sinceMs: nowMs };
    if (racer.trail.length && nowMs - this.#resting.sinceMs < REST_MS) return;
    const { maze } = race;
    const open = WAYS.filter((_, index) => maze.ahead(racer.tile, HEADINGS[index]) === FLOOR);
    const [x, y] = maze.point(racer.tile);
    const [a, b] = race.nearestTarget({ x, y }, racer.held);
    const gems = maze.gemsLeft(racer.held).length;
    const target = gems ? `${words.count(gems, "gem")} to go. The nearest` : "The goal";
    const way = `${Math.abs(a - x)} ${a < x ? "left" : "right"}, ${Math.abs(b - y)} ${b < y ? "up" : "down"}`;
    announce(`${lead}You can go ${open.join(", ")}. ${target} is ${way}.`);
  }
}
