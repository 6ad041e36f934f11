// What the page knows. It takes messages and times, and returns the messages to send.

import { Prediction } from "./prediction.js";
import { Race } from "./race.js";
import { extend } from "./trails.js";

/** @import { CourseShown, Incoming, Lobby, Move, Outgoing, Phase, Player, Settings, Watcher, Welcome } from "./messages.js" */

const MOST_TRAILS = 40;

export class OutOfStep extends Error {}

export class State {
  /** @type {Welcome | null} */
  welcome = null;
  /** @type {number | null} Null for a watcher. */
  id = null;
  phase = ""; // until the server has sent all of the present state
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {Map<number, Player>} The same, with those who have left since the race began. */
  looks = new Map();
  /** @type {Watcher[]} Only a host is told of them. */
  watchers = [];
  /** @type {Race | null} */
  race = null;
  /** @type {Race | null} */
  previous = null;
  /** @type {Lobby & {settings: Settings}} */
  lobby = { type: "lobby", min_players: 1, settings: {} };
  /** @type {number | null} The local time at which the lobby stops waiting. */
  startsMs = null;
  /** @type {number[]} */
  roundTrips = [];
  /** @type {Race | null} */
  #interrupted = null;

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

  /** If this is its player's second seat, the first, which it can take over. */
  get firstSeat() {
    const twin = this.own?.twin;
    return twin && twin !== this.id ? this.players.get(twin) : undefined;
  }

  get isHost() {
    return Boolean(this.welcome?.host || this.own?.host);
  }

  /** A party's host who has no key can only start races and assist others. */
  get hasAllPowers() {
    return this.isHost && !this.own?.limited;
  }

  get hunter() {
    if (!this.race) return undefined;
    return [...this.players.values()].find((player) => player.minotaur);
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
   * @param {Prediction} me @param {string} steps @param {number} nowMs @returns {Move}
   */
  step(me, steps, nowMs) {
    const seq = me.seq + me.pending.length + 1;
    for (const step of steps) {
      this.reachGem(this.clockMs(nowMs));
      me.take(step, this.clockMs(nowMs));
    }
    return { type: "move", race: this.race?.number ?? 0, seq, steps };
  }

  /** Call it before shared gems are drawn. @param {number} clockMs */
  reachGem(clockMs) {
    if (this.me && !this.own?.minotaur) this.race?.gems.reach(this.me.racer.tile, clockMs);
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
      case "lobby": {
        const waitMs = message.choose_in_ms ?? message.starts_in_ms;
        this.lobby = { settings: {}, ...message };
        this.startsMs = waitMs === undefined ? null : nowMs + waitMs;
        this.#dropStaleTable();
        break;
      }
      case "watchers":
        this.watchers = message.watchers;
        break;
      case "pong":
        this.roundTrips = [...this.roundTrips.slice(-4), nowMs - message.t];
        break;
      case "course":
        this.#setCourse(message);
        break;
      case "phase":
        return this.#enterPhase(message, nowMs);
      case "tick":
      case "reveal":
      case "refused":
      case "win":
      case "summary":
      case "results":
        if (this.race) this.#follow(this.race, message, nowMs);
        break;
      case "gems":
        if (this.race?.together) this.race.hearFetches(message);
        else this.race?.gems.hear(message, this.clockMs(nowMs));
        break;
      case "caught":
        this.race?.gems.catches.set(message.id, message);
        break;
      case "hint":
        if (this.race) this.race.hint = message;
        break;
      case "progress":
        if (this.race) this.race.tenths = new Map(message.racers.map(([id, n]) => [id, n]));
        break;
      case "reaction":
      case "said":
      case "notice":
      case "error":
      case "configured":
        break; // the screen shows these as they come
      default:
        ignore(message);
    }
    return [];
  }

  /** Whether another seat is that racer's player's too, and not this client's. @param {number} id */
  sharesDevice(id) {
    const first = this.players.get(id)?.twin ?? id;
    const seats = [...this.players.values()].filter((each) => (each.twin ?? each.id) === first);
    return seats.length > 1 && !seats.some((each) => each.id === this.id);
  }

  /** The last results' table says nothing once its match has been started over. */
  #dropStaleTable() {
    const results = this.race?.results;
    if (!results?.match || results.match.race >= results.match.of) return;
    if ((this.lobby.match?.race ?? 0) > results.match.race) return;
    results.match = undefined;
    results.teams = undefined;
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
    this.watchers = [];
    this.roundTrips = [];
  }

  /** @param {Player[]} changed @param {number[]} left */
  #seat(changed, left) {
    for (const player of changed) {
      this.players.set(player.id, player);
      this.looks.set(player.id, player);
    }
    for (const id of left) {
      this.players.delete(id);
      this.race?.tiles.delete(id);
      this.race?.trails.delete(id);
    }
    if (changed.some(({ id }) => id === this.id)) this.#stopIfFinished();
  }

  #stopIfFinished() {
    if (this.race?.together && this.own?.time_ms !== undefined) this.me?.stop();
  }

  /** @param {CourseShown} course */
  #setCourse(course) {
    if (this.race?.number === course.race) {
      if (course.walls && !course.known) this.race.liftFog(course);
      return;
    }
    this.previous = this.race;
    const shown = new Set(this.previous?.results?.standings.map(({ id }) => id));
    this.looks = new Map([...this.looks].filter(([id]) => this.players.has(id) || shown.has(id)));
    this.race = new Race(course);
    if (this.id === null) return;
    const resumed = this.welcome?.race === course.race ? this.welcome : null;
    const gems = [...(course.held ?? []), ...(resumed?.gems ?? [])];
    const racer = Prediction.walked(this.race.maze, resumed?.trail ?? "", gems);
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
    race.unlessMoved = Boolean(phase.unless_moved);
    this.startsMs = null;
    if (this.welcome?.race === race.number) this.#stopIfFinished(); // or its row is the last race's
    if (!before || !me?.canStep || me.seq < before.seq) return [];
    // The server has forgotten the steps that it had not applied: send them again.
    const lost = before.pending.slice(me.seq - before.seq).join("");
    return lost ? [this.step(me, lost, nowMs)] : [];
  }

  /** @param {Race} race @param {Incoming} message @param {number} nowMs */
  #follow(race, message, nowMs) {
    if (message.type === "tick") {
      for (const [id, x, y, seq] of message.racers) {
        const tile = race.maze.tileAt([x, y]);
        if (this.players.has(id)) race.tiles.set(id, tile);
        if (
          !race.fog &&
          id !== this.id &&
          (race.trails.has(id) || race.trails.size < MOST_TRAILS)
        ) {
          if (!race.trails.has(id)) race.trails.set(id, []);
          extend(race.maze, race.trails.get(id) ?? [], tile);
        }
        if (id === this.id && race.me && !race.me.confirm(seq, tile)) throw new OutOfStep();
      }
      for (const [index, held] of message.held?.entries() ?? [])
        race.held.set(message.racers[index][0], held);
      for (const id of message.hidden ?? []) race.tiles.delete(id);
    } else if (message.type === "reveal" && race.fog) {
      race.reveal(message);
    } else if (!("race" in message) || message.race !== race.number) {
      return;
    } else if (message.type === "refused") {
      if (message.reason === "not_racing") race.me?.settle();
      else race.me?.refuse(message.seq);
    } else if (message.type === "win") {
      race.win = message;
    } else if (message.type === "summary") {
      race.summary = message;
    } else if (message.type === "results") {
      race.results = message;
      race.resultsMs ||= nowMs;
      race.me?.settle();
    }
  }
}

/** A later server may send more types. One that is declared and has no case fails tsc here.
 * @param {never} _message */
function ignore(_message) {}
