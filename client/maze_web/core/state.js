// What the page knows. It takes messages and times, and returns the messages to send.

import { Prediction } from "./prediction.js";
import { Race } from "./race.js";

/** @import { Course, Incoming, Outgoing, Phase, Player, Welcome } from "./messages.js" */

export class OutOfStep extends Error {}

export class State {
  /** @type {Welcome | null} */
  welcome = null;
  /** @type {number | null} Null for a watcher. */
  id = null;
  phase = ""; // until the server has sent all of the present state
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {Race | null} */
  race = null;
  /** @type {Race | null} */
  previous = null;
  /** @type {import("./messages.js").Lobby} */
  lobby = { type: "lobby", min_players: 1, settings: {} };
  /** @type {number | null} The local time at which the lobby stops waiting. */
  startsMs = null;
  /** @type {number[]} */
  roundTrips = [];
  /** @type {Race | null} */
  #interrupted = null;
  /** @type {Map<number, string>} Winners who have left. */
  #departed = new Map();

  /** Whether a race is on, or about to be. */
  get racing() {
    return (this.phase === "countdown" || this.phase === "racing") && this.race !== null;
  }

  /** This racer, while its steps can count. */
  get me() {
    return this.racing && this.race && !this.race.results ? this.race.me : null;
  }

  get own() {
    return this.players.get(this.id ?? -1);
  }

  get isHost() {
    return Boolean(this.welcome?.host || this.own?.host);
  }

  /**
   * What the race clock will read when a step sent now arrives, so that ping costs no time.
   * @param {number} nowMs
   */
  clockMs(nowMs) {
    const zeroMs = this.race?.zeroMs ?? null;
    if (zeroMs === null) return 0;
    return nowMs - zeroMs + (this.roundTrips.length ? Math.min(...this.roundTrips) : 0);
  }

  /**
   * Take a step at once, and return the message that asks the server for it.
   * @param {Prediction} me @param {string} steps @param {number} nowMs
   */
  step(me, steps, nowMs) {
    const seq = me.seq + me.pending.length + 1;
    for (const step of steps) me.take(step, this.clockMs(nowMs));
    return { type: "move", race: this.race?.number, seq, steps };
  }

  /** @param {Incoming} message @param {number} nowMs @returns {Outgoing[]} */
  receive(message, nowMs) {
    switch (message.type) {
      case "welcome":
        this.#reset(message);
        break;
      case "players":
        this.#seat(message.changed, message.left);
        break;
      case "lobby":
        this.lobby = message;
        this.startsMs = message.starts_in_ms === undefined ? null : nowMs + message.starts_in_ms;
        break;
      case "pong":
        this.roundTrips = [...this.roundTrips.slice(-4), nowMs - message.t];
        break;
      case "course":
        this.#setCourse(message);
        break;
      case "phase":
        return this.#enterPhase(message, nowMs);
      default:
        if (this.race) this.#follow(this.race, message);
    }
    return [];
  }

  /** @param {Welcome} welcome */
  #reset(welcome) {
    const sameSeat = this.welcome?.token === welcome.token;
    this.#interrupted = sameSeat ? (this.#interrupted ?? this.race) : null;
    this.welcome = welcome;
    this.id = welcome.id ?? null;
    this.phase = "";
    this.players = new Map();
    this.race = this.startsMs = null;
    this.roundTrips = [];
  }

  /** @param {Player[]} changed @param {number[]} left */
  #seat(changed, left) {
    for (const player of changed) this.players.set(player.id, player);
    for (const id of left) {
      const gone = this.players.get(id);
      if (gone?.place === 1) this.#departed.set(id, gone.name);
      this.players.delete(id);
      this.race?.tiles.delete(id);
    }
  }

  /** @param {Course} course */
  #setCourse(course) {
    if (this.race?.number === course.race) {
      if (course.walls && !course.known) this.race.liftFog(course);
      return;
    }
    this.previous = this.race;
    this.#departed.clear();
    this.race = new Race(course);
    if (this.id === null) return;
    const resumed = this.welcome?.race === course.race ? this.welcome : null;
    const racer = Prediction.walked(this.race.maze, resumed?.trail ?? "", resumed?.gems ?? []);
    this.race.me = new Prediction(racer, resumed?.seq ?? 0, course.speed);
  }

  /** @param {Phase} phase @param {number} nowMs */
  #enterPhase(phase, nowMs) {
    this.phase = phase.phase;
    const { race, me } = this;
    const before = this.#interrupted?.number === phase.race ? this.#interrupted.me : null;
    this.#interrupted = null;
    if (!race || !this.racing || race.number !== phase.race) return [];
    // The message that was least delayed gives the earliest zero, which is the truest.
    race.zeroMs = Math.min(race.zeroMs ?? Infinity, nowMs - phase.clock_ms);
    race.endsMs = phase.ends_ms ?? Infinity;
    this.startsMs = null;
    if (!before || !me?.canStep || me.seq < before.seq) return [];
    // The server has forgotten the steps that it had not applied: send them again.
    const lost = before.pending.slice(me.seq - before.seq).join("");
    return lost ? [this.step(me, lost, nowMs)] : [];
  }

  /** @param {Race} race @param {Incoming} message */
  #follow(race, message) {
    if (message.type === "tick") {
      for (const [id, x, y, seq] of message.racers) {
        const tile = race.maze.tileAt([x, y]);
        if (this.players.has(id)) race.tiles.set(id, tile);
        if (id === this.id && race.me && !race.me.confirm(seq, tile)) throw new OutOfStep();
      }
      for (const [index, held] of message.held?.entries() ?? [])
        race.held.set(message.racers[index][0], held);
      for (const id of message.hidden ?? []) race.tiles.delete(id);
    } else if (message.type === "reveal" && race.fog) {
      race.reveal(message);
    } else if (message.type === "refused" && message.race === race.number) {
      if (message.reason === "not_racing") race.me?.settle();
    } else if (message.type === "win" && message.race === race.number) {
      race.win = message;
      race.winners = message.winners.map(
        (id) => this.players.get(id)?.name ?? this.#departed.get(id) ?? "A racer",
      );
    } else if (message.type === "results" && message.race === race.number) {
      race.results = message;
      race.winners = message.standings.filter((row) => row.place === 1).map((row) => row.name);
      race.me?.settle();
    }
  }
}
