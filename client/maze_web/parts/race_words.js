// The words of a race under way: its figures, its headline, its cards, and what a screen reader says.

import { clock, count, isolated, ordinal, raceTime, secondsLeft } from "../core/formatting.js";
import { hunterIsNear, recentCatch } from "../core/hunt.js";
import { FLOOR, HEADINGS } from "../rules/maze.js";

/**
 * @typedef {import("../core/state.js").State} State
 * @typedef {import("../core/race.js").Race} Race
 * @typedef {import("../core/ranking.js").Rank} Rank
 */

const PICKUP_SHOWN_MS = 1200;
const OPENING_SHOWN_MS = 2500;
const FINISH_SHOWN_MS = 2500;
const CARD_GOES_MS = -2000; // so that there is time to look at the maze
const WAYS = ["up", "right", "down", "left"];
const touch = matchMedia("(pointer: coarse)");

/**
 * @param {State} state @param {Race} race @param {Rank[]} ranks
 * @param {number | null} chosen @param {number} clockMs
 * @returns {[string[], string | undefined]}
 */
export function facts(state, race, ranks, chosen, clockMs) {
  const own = ranks.find(({ player }) => player.id === state.id);
  const time = race.scored ? race.endsMs - Math.max(clockMs, 0) + 999 : clockMs;
  const followed = state.players.get(chosen ?? -1);
  const following = followed && `Following ${followed.name}`;
  if (!race.me || !own) return [[clock(time), count(ranks.length, "racer")], following];
  const { score, time_ms } = own.player;
  let tally = `Moves: ${race.me.racer.trail.length}`;
  if (own.gems !== undefined) tally = `Gems: ${own.gems}/${race.maze.gems.length}`;
  if (score !== undefined) tally = `Score: ${score}`;
  const racers = ranks.filter(({ player }) => !(player.ghost || player.for_fun)).length;
  const ping = state.roundTrips.at(-1);
  const place = own.place ? `${ordinal(own.place)} of ${racers}` : "";
  return [
    [clock(time_ms ?? time), place, tally],
    (race.me.racer.finished && following) ||
      (ping === undefined ? undefined : `ping ${Math.round(ping)} ms`),
  ];
}

/** @param {State} state @param {Race} race @param {number} clockMs
 * @returns {[string, import("./status.js").Tone]} */
export function headline(state, race, clockMs) {
  const left = secondsLeft(race.endsMs - clockMs);
  const running = race.me && !race.me.racer.finished;
  const gems = race.maze.gemsLeft(race.heldBy(null)).length;
  const giver = running && state.players.get(race.hint?.from ?? -1);
  const caught = recentCatch(state, clockMs);
  if (clockMs < 0) return [String(secondsLeft(-clockMs)), "count"];
  if (hunterIsNear(state, clockMs)) return [race.words.hunter_near ?? "", "hurry"];
  if (caught) return [caught.text ?? "", "hurry"];
  if (running && clockMs < (race.me?.pickup?.clockMs ?? -Infinity) + PICKUP_SHOWN_MS) {
    return gems ? [`◆ ${gems} to go`, ""] : [race.words.goal_open ?? "", "win"];
  }
  const fetch = race.fetches.at(-1);
  if (fetch && !race.win && clockMs < fetch.atMs + 2 * PICKUP_SHOWN_MS) {
    const taker = fetch.id === state.id ? "You" : isolated(state.looks.get(fetch.id)?.name ?? "");
    return [`${taker} took a gem`, ""];
  }
  if (running && race.unlessMoved) return [`Move, or the race ends in ${left} s`, "hurry"];
  if (giver) return [`${isolated(giver.name)} lights your way · ${left} s`, "win"];
  if (race.win) {
    const tone = running && left <= 5 ? "hurry" : race.win.ghost_won ? "" : "win";
    return [race.win.text + (left < 100 ? ` · ${left} s left` : ""), tone];
  }
  if (clockMs < 1000) return ["Go!", "count"];
  if (1000 * left <= race.endWarningMs) return [`${left} s left`, left <= 10 ? "hurry" : ""];
  if (!running) return [race.round?.name ?? "", ""];
  const how = touch.matches ? "Swipe to run" : "Arrows or WASD step, and Shift runs";
  if (race.together && !gems) return [race.words.goal_open ?? "", "win"];
  const aim = gems && !race.together ? "Get every gem." : race.words.aim;
  return [`${how}. ${aim ?? ""}`, "hint"];
}

/** @param {State} state @param {Race} race @param {number} clockMs
 * @returns {import("./moment.js").Moment | null} */
export function moment(state, race, clockMs) {
  const { own, hunter } = state;
  if (clockMs < CARD_GOES_MS && race.round) {
    return { kind: "round", title: race.round.name, text: race.round.text, looks: hunter ?? own };
  }
  if (own?.place && own.time_ms !== undefined && clockMs < own.time_ms + FINISH_SHOWN_MS) {
    const title = `You made it! ${race.together ? "" : ordinal(own.place)}`.trim();
    return { kind: "finish", title, text: raceTime(own.time_ms), looks: own, mood: "happy" };
  }
  const lastFetchMs = race.fetches.at(-1)?.atMs ?? -Infinity;
  const hasEveryGem = race.me && !race.maze.gemsLeft(race.me.racer.held).length;
  if (hasEveryGem && clockMs < lastFetchMs + OPENING_SHOWN_MS) {
    return { kind: "opening", title: race.words.goal_open ?? "", looks: own, mood: "happy" };
  }
  const latest = recentCatch(state, clockMs);
  const caught = state.players.get(latest?.id ?? -1);
  if (!caught || !(caught === own || !own || own.minotaur)) return null;
  const title = latest?.text ?? "";
  return { kind: "catch", title, looks: caught, mood: "ouch" };
}

/**
 * The race in words.
 * @param {State} state @param {Race} race @param {Rank[]} ranks @param {number} clockMs
 * @param {import("../drawing/plan.js").Plan | undefined} plan Ways are named as the keys go.
 */
export function describe(state, race, ranks, clockMs, plan) {
  const racer = race.me?.racer;
  const won = race.win ? `${race.win.text}. ` : "";
  const round = race.round ? `${race.round.name}. ${race.round.text} ` : "";
  const start = clockMs < 0 ? `Race ${race.number} is about to start. ${round}` : "Go! ";
  const lead = won || (racer?.trail.length ? "" : start);
  if (!racer || racer.finished || !plan) {
    const leader = ranks[0]?.place === 1 && clockMs > 0 ? `${ranks[0].player.name} leads.` : "";
    const own = state.own?.place;
    return lead + (own ? `You finished ${ordinal(own)}.` : won ? "" : leader);
  }
  const caught = recentCatch(state, clockMs);
  if (caught?.id === state.id) return caught.text ?? "";
  if (hunterIsNear(state, clockMs)) return race.words.hunter_near ?? "";
  const { maze } = race;
  const open = WAYS.filter((_, n) => maze.ahead(racer.tile, plan.step(HEADINGS[n])) === FLOOR);
  const ways = `${lead}You can go ${open.join(", ")}.`;
  const target = race.nearestTarget(racer.tile, racer.held);
  if (target === undefined) return ways;
  const [from, to] = [plan.spot(racer.tile), plan.spot(target)];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const gems = maze.gemsLeft(racer.held).length;
  let what = maze.goals.size ? "The goal" : "The nearest gem";
  if (gems) what = `${count(gems, "gem")} to go. The nearest`;
  return `${ways} ${what} is ${Math.abs(dx)} ${dx < 0 ? "left" : "right"}, ${Math.abs(dy)} ${dy < 0 ? "up" : "down"}.`;
}
