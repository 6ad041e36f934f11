// The three screens between races. Each has a lead, the table, a picture, and Ready at its foot.

import { count } from "../core/formatting.js";
import { bar, tool } from "../parts/bar.js";
import { box, element, mount, setShown, setText } from "../parts/dom.js";
import { invitation, invitationButtons } from "../parts/invitation.js";
import { announce } from "../parts/notices.js";
import { Podium } from "../parts/podium.js";
import { ReadyPanel } from "../parts/ready.js";
import { lobbyRows, resultRows } from "../parts/rows.js";
import { Stage } from "../parts/stage.js";
import { Standings } from "../parts/standings.js";
import { TeamTable } from "../parts/teams.js";
import { Verdict } from "../parts/verdict.js";

/**
 * @typedef {import("./room.js").RoomScreen} Room
 * @typedef {import("../core/race.js").Race} Race
 */

const CLOCK_MS = 250; // between redraws, while a clock runs
const TABLE_MS = 200; // between updates of the table, while the trails play

/** What the three share: the bar, the table and the foot. Everything between them scrolls. */
class Frame {
  lead = box("between-lead");
  picture = box("between-picture");
  table = box("between-table");
  #room;
  #ready;
  #chat;
  #replay;
  #options;

  /** @param {"lobby" | "results" | "podium"} kind @param {Room} room @param {AbortSignal} signal */
  constructor(kind, room, signal) {
    const { menus } = room;
    this.#room = room;
    this.#ready = new ReadyPanel(room, kind === "podium");
    this.#chat = tool("Chat", () => room.chat.open());
    this.#replay = tool("Replay", room.showReplay);
    this.#options = tool("Options", menus.openOptions);
    this.standings = new Standings(room.redraw, signal, room.requests.actionsFor);
    this.teams = new TeamTable((message) => room.connection.send(message));
    this.table.append(this.teams.element, this.standings.element);
    const tools = [
      tool("Invite", menus.openInvitation, kind === "lobby" ? "" : "spare"),
      this.#chat,
      this.#replay,
      this.#options,
      tool("Leaderboard", menus.openTables, "spare"),
      tool("Help", menus.openHelp, "spare"),
      tool("More", menus.openMore),
    ];
    const body = box("between-body", this.lead, this.table, this.picture);
    const foot = box("between-foot", this.#ready.element);
    const top = bar(room.leaveTool(), room.title, tools);
    mount(element("main", { className: `between screen is-${kind}` }, top, body, foot), signal);
  }

  /** Returns in how many ms it must be drawn again.
   * @param {import("../parts/rows.js").Row[]} rows @param {number} nowMs */
  draw(rows, nowMs) {
    const { state, chat } = this.#room;
    setShown(this.#chat, chat.isOn);
    setShown(this.#replay, !state.racing && state.race?.results?.replay);
    setShown(this.#options, state.hasAllPowers);
    this.#chat.classList.toggle("has-news", chat.hasUnread);
    this.standings.draw(rows, state.id);
    this.#ready.draw(nowMs);
    return state.startsMs === null && !state.racing ? null : CLOCK_MS;
  }
}

/** Before the first race: how to join, and who has. */
export class LobbyScreen {
  #state;
  #frame;
  #here = element("h2");

  /** @param {Room} room @param {AbortSignal} signal */
  constructor(room, signal) {
    const { connection } = room;
    this.#state = room.state;
    this.#frame = new Frame("lobby", room, signal);
    this.#frame.lead.append(invitation(connection), invitationButtons(connection.link));
    this.#frame.table.prepend(this.#here);
  }

  /** @param {Race | null} _race @param {number} nowMs */
  draw(_race, nowMs) {
    const here = `${count(this.#state.players.size, "racer")} here`;
    setText(this.#here, here);
    this.#frame.teams.draw(this.#state, this.#state.lobby.teams);
    announce(`In the lobby, with ${here}.`);
    return this.#frame.draw(lobbyRows(this.#state), nowMs);
  }
}

/** After a race: how this racer did, the table, and everyone's trails. */
export class ResultsScreen {
  #state;
  #frame;
  #stage;
  #verdict = new Verdict();
  #listedMs = -Infinity;

  /** @param {Room} room @param {AbortSignal} signal */
  constructor(room, signal) {
    this.#state = room.state;
    this.#frame = new Frame("results", room, signal);
    this.#stage = new Stage(room.redraw, signal, this.#frame.standings.choose);
    this.#frame.lead.append(this.#verdict.heading, this.#verdict.card);
    this.#frame.picture.append(this.#stage.element);
  }

  /** @param {Race | null} race @param {number} nowMs */
  draw(race, nowMs) {
    if (!race?.results) return null;
    const isPlaying = this.#stage.drawShow(this.#state, race, this.#frame.standings.chosen, nowMs);
    if (isPlaying && nowMs - this.#listedMs < TABLE_MS) return 0;
    this.#listedMs = nowMs;
    this.#verdict.draw(this.#state, race, race.results);
    this.#frame.teams.draw(this.#state, race.results.teams);
    const waitMs = this.#frame.draw(resultRows(this.#state, race.results), nowMs);
    return isPlaying ? 0 : waitMs;
  }
}

/** After a match: the podium, this racer's award, and the table with everyone else's. */
export class PodiumScreen {
  #state;
  #frame;
  #podium = new Podium();
  #verdict = new Verdict();

  /** @param {Room} room @param {AbortSignal} signal */
  constructor(room, signal) {
    this.#state = room.state;
    this.#frame = new Frame("podium", room, signal);
    this.#frame.lead.append(this.#verdict.heading, this.#podium.element, this.#verdict.card);
    this.#frame.table.append(this.#frame.teams.element); // the podium has said most of it
  }

  /** @param {Race | null} race @param {number} nowMs */
  draw(race, nowMs) {
    if (!race?.results) return null;
    this.#verdict.draw(this.#state, race, race.results);
    this.#podium.draw(this.#state, race.results);
    this.#frame.teams.draw(this.#state, race.results.teams);
    return this.#frame.draw(resultRows(this.#state, race.results), nowMs);
  }
}
