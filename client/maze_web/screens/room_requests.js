// What someone in a room can ask of it, and the questions that come first.

import { isolated } from "../core/formatting.js";
import { answer, ask } from "../parts/dialog.js";

/** @typedef {import("../parts/standings.js").Action} Action */

/** Buttons, keys and menus all go through here, so each asks the same. */
export class RoomRequests {
  #connection;
  #state;
  #leave;

  /** @param {import("../net/connection.js").Connection} connection @param {() => void} leave */
  constructor(connection, leave) {
    this.#connection = connection;
    this.#state = connection.state;
    this.#leave = leave;
  }

  /** For the next race, whether or not this one is over. */
  get isReady() {
    const { own, racing } = this.#state;
    return Boolean(racing ? own?.keep : own?.ready);
  }

  /** @param {boolean} ready @param {"once" | "always"} keep */
  setReady(ready, keep) {
    if (ready) this.#sendOnceSure({ type: "ready", ready, keep });
    else this.#connection.send({ type: "ready", ready, keep });
  }

  toggleReady() {
    const { own, me } = this.#state;
    if (own && !me?.canStep) this.setReady(!this.isReady, "once");
  }

  readyOrJoin = () => {
    if (this.#state.id === null) this.#connection.rejoin({ role: "racer" });
    else this.toggleReady();
  };

  start = () => this.#sendOnceSure({ type: "start" });

  /** @param {import("../core/messages.js").Outgoing} message One that may start a race. */
  #sendOnceSure(message) {
    const send = () => this.#connection.send(message);
    const question = this.#state.lobby.ask;
    if (question) ask("Start now?", question, answer("Start", send, "primary"), answer("Not yet"));
    else send();
  }

  askToStop = () => {
    const words = "It ends at once, with the results as they stand.";
    ask("Stop the race?", words, answer("Keep racing", undefined, "primary"), this.#stopAnswer());
  };

  askToStartOver = () => {
    const startOver = () => this.#connection.send({ type: "new_match" });
    const answers = [answer("Play on", undefined, "primary"), answer("Start over", startOver)];
    ask("Start over?", "Everyone's points in this match will be lost.", ...answers);
  };

  askToTakeOver = () => {
    const name = isolated(this.#state.firstSeat?.name ?? "");
    const claim = () => this.#connection.rejoin({ claim: true, name: "" });
    const answers = [answer("Stay as I am", undefined, "primary"), answer("Take over", claim)];
    ask(
      `Race as ${name}?`,
      "You give this seat up, and whoever has that one loses it.",
      ...answers,
    );
  };

  askToLeave = () => {
    const { own, hasAllPowers, racing } = this.#state;
    if (!own || !(racing || hasAllPowers)) return this.#leave();
    const answers = [
      answer(racing ? "Keep racing" : "Stay", undefined, "primary"),
      answer("Give up my seat", this.#leave),
    ];
    if (hasAllPowers && racing) answers.push(this.#stopAnswer());
    if (racing) ask("Leave the race?", "It goes on without you.", ...answers);
    else ask("Leave the room that you host?", "Someone else will become its host.", ...answers);
  };

  #stopAnswer() {
    return answer("End it for everyone", () => this.#connection.send({ type: "stop" }));
  }

  /** What a host can do to one racer or watcher. @param {number} id */
  actionsFor = (id) => {
    const state = this.#state;
    const player = state.players.get(id);
    const isOther = id !== state.id;
    /** @type {Action[]} */
    const actions = [];
    const mayAssist = state.hasAllPowers || (state.isHost && isOther);
    if (player && mayAssist && !state.racing && state.lobby.settings.head_starts) {
      const on = !player.assisted;
      const assist = () => this.#connection.send({ type: "assist", id, on });
      actions.push([on ? "Assist" : "No assist", assist]);
    }
    const isHere = player || state.watchers.some((watcher) => watcher.id === id);
    if (state.hasAllPowers && isOther && isHere) {
      const label = state.sharesDevice(id) ? "Kick all on their device" : "Kick";
      actions.push([label, () => this.#connection.send({ type: "kick", id })]);
    }
    return actions;
  };
}
