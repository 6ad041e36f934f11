// The types of messages and of the JSON API. Do not edit: `make types` writes this.

/**
 * @typedef {Record<string, string | number | boolean | null>} Settings
 *
 * @typedef {object} Hello
 * @property {"hello"} type
 * @property {number} protocol
 * @property {"racer" | "watcher"} role
 * @property {string} [name]
 * @property {string} [password]
 * @property {string} [host_key]
 * @property {string} [token]
 * @property {Settings} [settings]
 * @property {boolean} [bot]
 * @property {string} [secret]
 * @property {boolean} [claim]
 * @property {string} [run]
 *
 * @typedef {object} Ready
 * @property {"ready"} type
 * @property {boolean} ready
 * @property {"always" | "once"} [keep]
 *
 * @typedef {object} Move
 * @property {"move"} type
 * @property {number} race
 * @property {number} seq
 * @property {string} steps
 *
 * @typedef {object} Start
 * @property {"start"} type
 *
 * @typedef {object} Kick
 * @property {"kick"} type
 * @property {number} id
 *
 * @typedef {object} Configure
 * @property {"configure"} type
 * @property {Settings} settings
 * @property {boolean} [once]
 *
 * @typedef {object} Again
 * @property {"again"} type
 * @property {"bigger" | "new" | "same"} maze
 *
 * @typedef {object} Stop
 * @property {"stop"} type
 *
 * @typedef {object} Say
 * @property {"say"} type
 * @property {string} text
 *
 * @typedef {object} Ping
 * @property {"ping"} type
 * @property {number} t
 *
 * @typedef {object} Welcome
 * @property {"welcome"} type
 * @property {number} protocol
 * @property {string[]} features
 * @property {string} room
 * @property {number} race
 * @property {number} [id]
 * @property {string} [name]
 * @property {string} [token]
 * @property {number} [seq]
 * @property {string} [trail]
 * @property {string} [host_key]
 * @property {boolean} [host]
 * @property {string} [link]
 * @property {number[]} [gems]
 * @property {number} [twin]
 * @property {string} [run]
 *
 * @typedef {object} Players
 * @property {"players"} type
 * @property {Player[]} changed
 * @property {number[]} left
 *
 * @typedef {object} Watchers
 * @property {"watchers"} type
 * @property {Watcher[]} watchers
 *
 * @typedef {object} Lobby
 * @property {"lobby"} type
 * @property {number} min_players
 * @property {number} [starts_in_ms]
 * @property {Settings} [settings]
 * @property {MatchTable} [match]
 * @property {boolean} [fixed_seed]
 * @property {boolean} [server_hold]
 * @property {boolean} [rated]
 * @property {string} [next]
 * @property {string} [waiting]
 * @property {boolean} [again]
 *
 * @typedef {object} CourseShown
 * @property {"course"} type
 * @property {number} race
 * @property {number} width
 * @property {number} height
 * @property {number[]} start
 * @property {number[][]} goals
 * @property {number} speed
 * @property {number} fog
 * @property {string} [walls]
 * @property {string} [known]
 * @property {number[][]} [gems]
 *
 * @typedef {object} Reveal
 * @property {"reveal"} type
 * @property {number[]} floor
 * @property {number[]} wall
 *
 * @typedef {object} Phase
 * @property {"phase"} type
 * @property {string} phase
 * @property {number} race
 * @property {number} clock_ms
 * @property {number} [ends_ms]
 * @property {boolean} [unless_moved]
 *
 * @typedef {object} Tick
 * @property {"tick"} type
 * @property {number[][]} racers
 * @property {number[]} [hidden]
 * @property {number[]} [held]
 *
 * @typedef {object} Refused
 * @property {"refused"} type
 * @property {number} race
 * @property {number} seq
 * @property {string} reason
 *
 * @typedef {object} Win
 * @property {"win"} type
 * @property {number} race
 * @property {number[]} winners
 * @property {number} time_ms
 * @property {string} [text]
 * @property {boolean} [ghost_won]
 *
 * @typedef {object} Summary
 * @property {"summary"} type
 * @property {number} race
 * @property {string[]} lines
 * @property {string} [share]
 *
 * @typedef {object} Results
 * @property {"results"} type
 * @property {number} race
 * @property {Standing[]} standings
 * @property {number} shortest
 * @property {string} [seed]
 * @property {string} [replay]
 * @property {Best} [best]
 * @property {number} [previous_best_ms]
 * @property {Best} [ghost]
 * @property {string} [daily]
 * @property {MatchTable} [match]
 * @property {string} [text]
 *
 * @typedef {object} Configured
 * @property {"configured"} type
 *
 * @typedef {object} Said
 * @property {"said"} type
 * @property {string} name
 * @property {string} text
 * @property {number} [id]
 *
 * @typedef {object} Notice
 * @property {"notice"} type
 * @property {string} text
 *
 * @typedef {object} Pong
 * @property {"pong"} type
 * @property {number} t
 *
 * @typedef {object} Failure
 * @property {"error"} type
 * @property {string} code
 * @property {string} message
 * @property {string} [url]
 * @property {string} [request]
 * @property {string} [option]
 *
 * @typedef {object} ListedRoom
 * @property {string} code
 * @property {string} url
 * @property {number} racers
 * @property {string} phase
 * @property {Settings} settings
 * @property {string} description
 *
 * @typedef {object} Known
 * @property {string} player
 * @property {string} name
 *
 * @typedef {object} Leaderboard
 * @property {Ranked[]} people
 * @property {Ranked[]} bots
 *
 * @typedef {object} PlayerPage
 * @property {string} player
 * @property {string} name
 * @property {boolean} bot
 * @property {number | null} rating
 * @property {boolean} provisional
 * @property {number} races
 * @property {number} wins
 * @property {RatingThen[]} history
 * @property {RecentRace[]} recent
 *
 * @typedef {object} Daily
 * @property {string} date
 * @property {Attempt[]} table
 *
 * @typedef {object} Replay
 * @property {string} started
 * @property {number} width
 * @property {number} height
 * @property {string} walls
 * @property {number[]} start
 * @property {number[][]} goals
 * @property {string | null} seed
 * @property {number} shortest
 * @property {number} speed
 * @property {number} fog
 * @property {number} grace_ms
 * @property {number} time_limit_ms
 * @property {number} ended_ms
 * @property {Run[]} racers
 * @property {Standing[]} standings
 * @property {number[][]} [gems]
 * @property {Run[]} [left]
 *
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {boolean} bot
 * @property {boolean} ready
 * @property {boolean} connected
 * @property {number} wins
 * @property {number} [place]
 * @property {number} [time_ms]
 * @property {boolean} [host]
 * @property {boolean} [idle]
 * @property {number} [gems]
 * @property {boolean} [ghost]
 * @property {string} [player]
 * @property {number} [rating]
 * @property {boolean} [provisional]
 * @property {number} [points]
 * @property {number} [twin]
 * @property {string} [keep]
 *
 * @typedef {object} Watcher
 * @property {number} id
 * @property {string} name
 *
 * @typedef {object} MatchTable
 * @property {number} race
 * @property {number} of
 * @property {Score[]} table
 *
 * @typedef {object} Standing
 * @property {number} id
 * @property {string} name
 * @property {number} moves
 * @property {number} [place]
 * @property {number} [time_ms]
 * @property {number} [steps]
 * @property {number} [rating]
 * @property {number} [rating_change]
 *
 * @typedef {object} Best
 * @property {string} name
 * @property {number} time_ms
 *
 * @typedef {object} Ranked
 * @property {string} player
 * @property {string} name
 * @property {number} rating
 * @property {number} races
 * @property {number} wins
 * @property {boolean} provisional
 *
 * @typedef {object} RatingThen
 * @property {string} started
 * @property {number} rating
 *
 * @typedef {object} RecentRace
 * @property {string} started
 * @property {number} racers
 * @property {number} [place]
 * @property {number} [time_ms]
 * @property {number} [rating_change]
 * @property {string} [replay]
 *
 * @typedef {object} Attempt
 * @property {string} player
 * @property {string} name
 * @property {number} moves
 * @property {number} [time_ms]
 *
 * @typedef {object} Run
 * @property {number} id
 * @property {string} name
 * @property {boolean} bot
 * @property {number} joined_ms
 * @property {string} steps
 * @property {number[]} waits
 *
 * @typedef {object} Score
 * @property {string} name
 * @property {number} points
 * @property {number} gained
 * @property {number} place
 * @property {number} [id]
 *
 * @typedef {Hello | Ready | Move | Start | Kick | Configure | Again | Stop | Say | Ping} Outgoing
 * @typedef {Welcome | Players | Watchers | Lobby | CourseShown | Reveal | Phase | Tick | Refused | Win | Summary | Results | Configured | Said | Notice | Pong | Failure} Incoming
 */

export {};
