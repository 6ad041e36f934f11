// The pace rule, in beats of 1 / speed ms. The tests hold it to the server's.

const GAP = 1000;
const LAG_MADE_GOOD_MS = 250;

export class Pace {
  #due = GAP;
  #last = 0;
  #credit;

  /** @param {number} speed */
  constructor(speed) {
    this.#credit = LAG_MADE_GOOD_MS * speed;
  }

  /** The time at which the next step counts. @param {number} arrival */
  when(arrival) {
    return Math.max(arrival, this.#due, this.#last);
  }

  /** @param {number} at */
  spend(at) {
    this.#due = Math.max(this.#due, at - this.#credit) + GAP;
    this.#last = at;
  }
}
