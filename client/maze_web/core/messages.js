// The types of the protocol's messages. See docs/protocol.md.

/**
 * @typedef {Record<string, string | number | boolean | null>} Settings
 *
 * @typedef {object} Hello
 * @property {"racer" | "watcher"} role
 * @property {string} [name]
 * @property {string} [password]
 * @property {string} [host_key]
 * @property {string} [token]
 * @property {Settings} [settings]
 *
 * @typedef {{id?: number, name: string, points: number, gained: number, place: number}} Score
 * @typedef {{race: number, of: number, table: Score[]}} Match
 * @typedef {{type: "said", id?: number, name: string, text: string}} Said
 *
 * @typedef {{type: string, [field: string]: unknown}} Outgoing
 *
 * @typedef {object} Welcome
 * @property {"welcome"} type
 * @property {string} room
 * @property {number} race
 * @property {number} [id]
 * @property {string} [name]
 * @property {string} [token]
 * @property {number} [seq]
 * @property {string} [trail]
 * @property {boolean} [host]
 * @property {string} [host_key]
 * @property {string} [link]
 * @property {number[]} [gems]
 *
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {boolean} bot
 * @property {boolean} ready
 * @property {boolean} connected
 * @property {number} wins
 * @property {boolean} [host]
 * @property {boolean} [idle]
 * @property {boolean} [sits_out]
 * @property {number} [gems]
 * @property {boolean} [ghost]
 * @property {string} [player]
 * @property {number} [rating]
 * @property {boolean} [provisional]
 * @property {number} [place]
 * @property {number} [time_ms]
 *
 * @typedef {object} Standing
 * @property {number} id
 * @property {string} name
 * @property {number} moves
 * @property {number} [steps]
 * @property {number} [rating]
 * @property {number} [rating_change]
 * @property {number} [place]
 * @property {number} [time_ms]
 *
 * @typedef {object} Results
 * @property {"results"} type
 * @property {number} race
 * @property {Standing[]} standings
 * @property {number} shortest
 * @property {string} [seed]
 * @property {string} [replay]
 * @property {{name: string, time_ms: number}} [ghost]
 * @property {string} [daily]
 * @property {Match} [match]
 *
 * @typedef {object} Lobby
 * @property {"lobby"} type
 * @property {number} min_players
 * @property {number} [starts_in_ms]
 * @property {Settings} settings
 * @property {Match} [match]
 * @property {boolean} [fixed_seed]
 * @property {boolean} [server_hold]
 * @property {boolean} [rated]
 *
 * @typedef {import("../rules/maze.js").Layout} Layout
 * @typedef {Layout & {type: "course", race: number, speed: number, fog: number}} Course
 * @typedef {{type: "players", changed: Player[], left: number[]}} Players
 * @typedef {{type: "phase", phase: string, race: number, clock_ms: number, ends_ms?: number}} Phase
 * @typedef {{type: "tick", racers: number[][], hidden?: number[], held?: number[]}} Tick
 * @typedef {{type: "reveal", floor: number[], wall: number[]}} Reveal
 * @typedef {{type: "refused", race: number, seq: number, reason: string}} Refused
 * @typedef {{type: "win", race: number, winners: number[], time_ms: number}} Win
 * @typedef {{type: "pong", t: number}} Pong
 * @typedef {{type: "error", code: string, message: string, url?: string}} Failure
 *
 * @typedef {Welcome | Players | Lobby | Course | Phase | Tick | Reveal | Refused | Win | Results
 *   | Said | Pong | Failure} Incoming
 *
 * @typedef {object} Run
 * @property {number} id
 * @property {string} name
 * @property {boolean} bot
 * @property {number} joined_ms
 * @property {string} steps
 * @property {number[]} waits
 *
 * @typedef {Layout & {speed: number, fog: number, ended_ms: number, shortest: number,
 *   started: string, racers: Run[], left?: Run[], standings: Standing[]}} Replay
 */

export {};
