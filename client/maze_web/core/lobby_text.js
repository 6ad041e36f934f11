// What the lobby waits for and what the next race will be, in words.

import { count, isolated, secondsLeft } from "./formatting.js";

/** @typedef {import("./state.js").State} State */

/** @param {State} state @param {number} nowMs @param {boolean} willing Ready, or about to be. */
export function waitingFor(state, nowMs, willing) {
  if (state.racing) return `The next race starts in ${secondsLeft(-state.clockMs(nowMs))} s.`;
  const { min_players: wanted, settings, server_hold } = state.lobby;
  const here = [...state.players.values()].filter((player) => player.connected && !player.sits_out);
  const late = here.filter(({ id, ready, idle }) => !ready && !idle && id !== state.id);
  const names = late.map(({ name }) => isolated(name));
  const who = late.length < 3 ? names.join(" and ") : `${names[0]} and ${late.length - 1} more`;
  if (state.startsMs !== null) {
    const seconds = secondsLeft(state.startsMs - nowMs);
    return who && wanted ? `Waiting ${seconds} s for ${who}.` : `The race starts in ${seconds} s.`;
  }
  if (settings.hold && state.isHost) return "The start is held until you say so.";
  if (settings.hold)
    return server_hold ? "This server waits for its host to start." : "The host will start.";
  if (here.length < wanted) return `Waiting for ${count(wanted - here.length, "more racer")}.`;
  if (state.own && !willing) return who ? `Waiting for you, and ${who}.` : "Waiting for you.";
  if (who) return `Waiting for ${who}.`;
  if (wanted > 1) return `The race needs ${wanted} racers, not counting house bots.`;
  return state.own ? "The race starts soon." : "Waiting for a racer.";
}

/** @param {import("./messages.js").Lobby} lobby */
export function nextRace({ settings, match, fixed_seed, rated }) {
  const words = describeSettings(settings);
  if (fixed_seed) words.push("a set maze");
  words.push(rated ? "rated" : "unrated");
  if (match) words.unshift(`race ${match.race} of ${match.of}`);
  return `Next: ${words.join(", ")}`;
}

/** The maze, and what differs from the defaults. @param {import("./messages.js").Settings} settings */
export function describeSettings(settings) {
  const { maze, micromouse, size, algorithm, loops, fog, gems, speed, locked } = settings;
  const generated = `${micromouse ? "micromouse" : String(size).replace("x", "×")} ${algorithm ?? "maze"}`;
  const ghost = settings.ghost ? ["a ghost"] : [];
  if (settings.daily) return ["the daily maze", ...ghost];
  const words = [maze ? (maze === "file" ? "a maze file" : `the ${maze} maze`) : generated];
  if (loops) words.push("loops");
  if (fog) words.push(`fog ${fog}`);
  if (gems) words.push(gems === 1 ? "1 gem" : `${gems} gems`);
  if (speed && speed !== 20) words.push(`pace ${speed}`);
  if (locked) words.push("locked");
  return [...words, ...ghost];
}
