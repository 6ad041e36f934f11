// What a player asks of the room apart from steps: being ready, and choosing the next race.

const RESULTS_MS = 3000; // a racer who is ready in advance still gets to see them
const PODIUM_MS = 8000;

export class Session {
  /** @type {number | null} When `advance` next has something to do. */
  wakeMs = null;
  alwaysReady = false;
  #state;
  #send;
  #wantsNextRace = false;
  /** @type {import("./messages.js").Settings} What to put back after the next race. */
  #forOneRace = {};
  /** @type {import("./messages.js").Settings} The host's own choices, where known. "" is off. */
  #usual = {};
  /** @type {number | undefined} */
  #lastRace;

  /**
   * @param {import("./state.js").State} state
   * @param {(message: import("./messages.js").Outgoing) => void} send
   */
  constructor(state, send) {
    this.#state = state;
    this.#send = send;
  }

  get isReady() {
    return this.#wantsNextRace || (!this.#state.racing && Boolean(this.#state.own?.ready));
  }

  /** @param {boolean} on */
  setAlwaysReady(on) {
    this.alwaysReady = on;
    this.#wantsNextRace &&= on;
  }

  /** Be ready now, or after this race if this racer is home. Or stop being ready. */
  toggleReady() {
    const { own, racing, me } = this.#state;
    if (!own || me?.canStep) return;
    const ready = !this.isReady;
    this.#wantsNextRace = ready && racing;
    this.alwaysReady &&= ready;
    if (ready) this.configure({ ...this.#forOneRace });
    if (!racing) this.#sayReady(ready);
  }

  /** @param {number} nowMs */
  advance(nowMs) {
    const { phase, racing, race, own } = this.#state;
    if (!racing && race && race.number !== this.#lastRace) this.configure({ ...this.#forOneRace });
    if (phase === "countdown") this.#wantsNextRace = false;
    if (this.alwaysReady && !racing && own && !own.ready) this.#wantsNextRace = true;
    if (racing || !phase || !this.#wantsNextRace) {
      this.wakeMs = null;
      return;
    }
    this.wakeMs ??= nowMs + (race ? (race.endsMatch ? PODIUM_MS : RESULTS_MS) : 0);
    if (nowMs < this.wakeMs) return;
    this.wakeMs = null;
    this.#sayReady(true);
  }

  /** @param {import("./messages.js").Settings} settings */
  configure(settings) {
    for (const name of Object.keys(settings)) delete this.#forOneRace[name];
    Object.assign(this.#usual, settings);
    if (Object.keys(settings).length) this.#send({ type: "configure", settings });
  }

  /** Whether this is a host who plays alone, and has just raced. */
  get mayChooseNextRace() {
    const { isHost, players, id, race, racing } = this.#state;
    const alone = [...players.values()].every((player) => player.bot || player.id === id);
    return isHost && alone && !racing && Boolean(race?.results && race.me);
  }

  /** The same course again, against the ghost of this racer's best run on it. */
  retry() {
    const { race, lobby } = this.#state;
    const { seed, daily } = race?.results ?? {};
    const { ghost, algorithm, maze } = lobby.settings;
    if (!ghost) this.#usual.ghost = "";
    /** @type {import("./messages.js").Settings} */
    const settings = this.#usual.ghost === "" ? { ghost: "best" } : {};
    // A daily course stays the same by itself, as does a replay's, which has no source.
    if (seed && !daily && (algorithm || maze)) settings.seed = seed;
    this.#raceOn(settings);
  }

  /** @param {string} [size] */
  raceNewMaze(size) {
    const { lobby, race } = this.#state;
    /** @type {import("./messages.js").Settings} */
    const settings = {};
    if (lobby.fixed_seed && this.#usual.seed !== "")
      settings.seed = String(Math.floor(Math.random() * 2 ** 53));
    if (size || lobby.settings.daily || !lobby.settings.algorithm)
      settings.size = size ?? `${race?.maze.width}x${race?.maze.height}`;
    this.#raceOn(settings);
  }

  /** @param {import("./messages.js").Settings} settings */
  #raceOn(settings) {
    const { lobby, race } = this.#state;
    if (!lobby.fixed_seed) this.#usual.seed = "";
    if (Object.keys(settings).length) this.#send({ type: "configure", settings });
    for (const name of ["seed", "ghost"])
      if (name in settings) this.#forOneRace[name] = this.#usual[name] ?? null;
    this.#lastRace = race?.number;
    this.#sayReady(true);
  }

  /** @param {boolean} ready */
  #sayReady(ready) {
    const { own } = this.#state;
    this.#wantsNextRace = false;
    if (own) own.ready = ready;
    this.#send({ type: "ready", ready });
  }
}
