// From keys and swipes to steps, at the race's pace.

import { UNSEEN, WALL } from "../rules/maze.js";
import { runOn, STOP, WAIT } from "../rules/running.js";
import { UNDO } from "../rules/step.js";

const HOLD_MS = 200; // before a key that is held starts to repeat, whatever the keyboard
const FRAME_MS = 16; // the pace lets a rested racer take several steps at once: a run spreads them
const MAX_ORDERS = 4096;

/** @typedef {{step: string, run: boolean}} Order */

export class Steering {
  /** @type {number | null} When `advance` next has a step to take. */
  wakeMs = null;
  /** @type {{step: string, atMs: number} | null} The last order that a wall was in the way of. */
  bump = null;
  /** @type {Order[]} */
  #orders = [];
  /** @type {(Order & {way: string, fromMs: number})[]} The keys that are down, the latest last. */
  #down = [];
  #running = false;
  #lastStep = UNDO;
  #steppedMs = -Infinity;
  #raceNumber = 0;
  #state;

  /** @param {import("./state.js").State} state */
  constructor(state) {
    this.#state = state;
  }

  /** @type {(way: string) => string} The step for a way on the screen, where the maze may be turned. */
  stepFor = (way) => way;

  /** An order waits for any run before it, so an early one is kept for the junction.
   * @param {Order} order */
  press(order) {
    this.#haltOnNewRace();
    if (this.#state.me && this.#orders.length < MAX_ORDERS) {
      this.#orders.push({ ...order, step: this.stepFor(order.step) });
    }
  }

  /** @param {Order} order @param {number} nowMs */
  hold(order, nowMs) {
    this.release(order.step);
    this.press(order);
    this.#down.push({
      ...order,
      step: this.stepFor(order.step),
      way: order.step,
      fromMs: nowMs + HOLD_MS,
    });
  }

  /** @param {string} [way] With none, every key. */
  release(way) {
    this.#down = way ? this.#down.filter((order) => order.way !== way) : [];
  }

  halt() {
    this.#orders = [];
    this.#running = false;
  }

  /** Take the steps that are due, and return their message. @param {number} nowMs */
  advance(nowMs) {
    this.#haltOnNewRace();
    this.wakeMs = null;
    const { me, race } = this.#state;
    const moves = [];
    while (race && me?.canStep) {
      const order = this.#next(me.racer, nowMs);
      if (!order) break;
      let waitMs = me.dueMs - this.#state.clockMs(nowMs);
      const repeat = this.#down.some((key) => key === order);
      // A held key never uses the pace's credit, so that it is easy to stop.
      const gapMs = repeat ? Math.max(1000 / race.speed - 4, FRAME_MS) : FRAME_MS;
      if (repeat || (this.#running && 2 * FRAME_MS * race.speed <= 1000)) {
        waitMs = Math.max(waitMs, this.#steppedMs + gapMs - nowMs);
      }
      if (waitMs > 0) {
        this.wakeMs = nowMs + waitMs;
        break;
      }
      if (order === this.#orders[0]) this.#orders.shift();
      this.#running = order.run;
      this.#lastStep = order.step;
      this.#steppedMs = nowMs;
      moves.push(this.#state.step(me, order.step, nowMs));
    }
    return moves.length ? { ...moves[0], steps: moves.map((move) => move.steps).join("") } : null;
  }

  #haltOnNewRace() {
    const number = this.#state.race?.number ?? this.#raceNumber;
    if (number !== this.#raceNumber) this.halt();
    this.#raceNumber = number;
  }

  /**
   * What to do next, or null if there is nothing, or fog still hides it.
   * @param {import("../rules/step.js").Racer} racer @param {number} nowMs
   * @returns {Order | null}
   */
  #next(racer, nowMs) {
    const { maze, tile } = racer;
    if (this.#running) {
      const onward = runOn(racer, this.#lastStep);
      if (onward !== STOP) return onward === WAIT ? null : { step: onward, run: true };
      this.#running = false;
    }
    /** @param {Order} order */
    const possible = ({ step }) =>
      step === UNDO ? racer.trail.length > 0 : maze.ahead(tile, step) !== WALL;
    for (; this.#orders.length && !possible(this.#orders[0]); this.#orders.shift()) {
      this.bump = { step: this.#orders[0].step, atMs: nowMs };
    }
    const order = this.#orders[0] ?? this.#repeat(racer, nowMs);
    if (!order || !possible(order)) return null;
    return order.step !== UNDO && maze.ahead(tile, order.step) === UNSEEN ? null : order;
  }

  /** @param {import("../rules/step.js").Racer} racer @param {number} nowMs */
  #repeat({ maze, tile, trail }, nowMs) {
    const key = this.#down.at(-1);
    if (!key) return null;
    if (nowMs < key.fromMs) {
      this.wakeMs = key.fromMs;
      return null;
    }
    // After a run round a bend, the key still held may point back the way it came.
    return key.run && maze.beside(tile, key.step) === trail.at(-1) ? null : key;
  }
}
