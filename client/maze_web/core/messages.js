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
 * @property {"refuse" | "take_over"} [if_seated]
 * @property {string} [run]
 * @property {number} [colour]
 * @property {number} [character]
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
 * @typedef {object} Profile
 * @property {"profile"} type
 * @property {string} [name]
 * @property {number} [colour]
 * @property {number} [character]
 *
 * @typedef {object} React
 * @property {"react"} type
 * @property {number} n
 *
 * @typedef {object} Assist
 * @property {"assist"} type
 * @property {number} id
 * @property {boolean} on
 *
 * @typedef {object} Lantern
 * @property {"lantern"} type
 * @property {number} id
 *
 * @typedef {object} Choose
 * @property {"choose"} type
 * @property {number} n
 *
 * @typedef {object} Wait
 * @property {"wait"} type
 *
 * @typedef {object} NewMatch
 * @property {"new_match"} type
 *
 * @typedef {object} Team
 * @property {"team"} type
 * @property {number} n
 *
 * @typedef {object} Shuffle
 * @property {"shuffle"} type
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
 * @property {number} [ssh_port]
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
 * @property {Round} [round]
 * @property {Round[]} [choices]
 * @property {number} [chooser]
 * @property {number} [choose_in_ms]
 * @property {boolean} [can_wait]
 * @property {boolean} [show_round]
 * @property {string} [note]
 * @property {string} [ask]
 * @property {boolean} [can_restart]
 * @property {TeamScore[]} [teams]
 * @property {boolean} [can_change_team]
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
 * @property {number[]} [held]
 * @property {number[][]} [starts]
 * @property {number} [shortest]
 * @property {string} [mode]
 * @property {Round} [round]
 * @property {boolean} [scored]
 * @property {Words} [words]
 * @property {number} [end_warning_ms]
 * @property {boolean} [together]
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
 * @property {string} [text]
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
 * @property {TrailShown[]} [trails]
 * @property {TeamScore[]} [teams]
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
 * @property {boolean} [retry]
 *
 * @typedef {object} Reaction
 * @property {"reaction"} type
 * @property {number} n
 * @property {number} [id]
 *
 * @typedef {object} Gems
 * @property {"gems"} type
 * @property {number[][]} added
 * @property {[number, number[], number][]} taken
 * @property {number[]} [hidden]
 *
 * @typedef {object} Caught
 * @property {"caught"} type
 * @property {number} id
 * @property {number} at_ms
 * @property {number} safe_until_ms
 * @property {string} [text]
 *
 * @typedef {object} Hint
 * @property {"hint"} type
 * @property {number} from
 * @property {number[]} tiles
 *
 * @typedef {object} Progress
 * @property {"progress"} type
 * @property {number[][]} racers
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
 * @typedef {object} FoundPlayer
 * @property {string} player
 * @property {string} name
 * @property {boolean} bot
 * @property {number} races
 * @property {string | null} last_raced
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
 * @property {number} daily_streak
 *
 * @typedef {object} Daily
 * @property {string} date
 * @property {Attempt[]} table
 *
 * @typedef {object} Season
 * @property {string} month
 * @property {number} days_left
 * @property {SeasonRow[]} table
 * @property {Champion[]} champions
 *
 * @typedef {object} PlayedReplay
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
 * @property {string} [mode]
 * @property {number} [gems_out]
 * @property {boolean} [scored]
 * @property {number[][]} [gem_spans]
 * @property {number[][]} [scores]
 * @property {number[][]} [fetched]
 *
 * @typedef {object} LabFacts
 * @property {LevelShown[]} levels
 * @property {boolean} signs_in
 * @property {number} most_code_bytes
 * @property {string[][]} searches
 * @property {string[]} heuristics
 * @property {Lesson[]} lessons
 *
 * @typedef {object} SearchTrace
 * @property {"heap" | "queue" | "stack"} frontier
 * @property {[number, number[][], number[], number][]} steps
 * @property {number[]} route
 * @property {number} cost
 *
 * @typedef {object} RunWanted
 * @property {string} level
 * @property {string} code
 * @property {boolean} [hand_in]
 * @property {Trying} [trying]
 * @property {boolean} [again]
 *
 * @typedef {object} RunAnswer
 * @property {number} [place]
 * @property {string} [text]
 * @property {boolean} [is_refusal]
 * @property {Checked[]} [checks]
 * @property {ShownRun[]} [runs]
 * @property {string} [printed]
 *
 * @typedef {object} WorkShown
 * @property {string} draft
 * @property {number} revision
 * @property {Version[]} versions
 * @property {string | null} handed_in
 *
 * @typedef {object} ClassShown
 * @property {StudentShown[]} students
 * @property {boolean} has_list
 * @property {string[]} notes
 *
 * @typedef {object} Change
 * @property {string} student
 * @property {"match" | "new_code" | "remove" | "rename" | "restore"} action
 * @property {string} [to]
 *
 * @typedef {object} Downloads
 * @property {number} [marked]
 * @property {string} [marks]
 * @property {string} [gradebook]
 * @property {string} [gradebook_name]
 * @property {number} [seed]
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
 * @property {number} [colour]
 * @property {number} [character]
 * @property {number} [head_start]
 * @property {boolean} [assisted]
 * @property {number} [score]
 * @property {number} [worth]
 * @property {boolean} [minotaur]
 * @property {boolean} [lantern]
 * @property {boolean} [limited]
 * @property {number} [team]
 * @property {number} [took]
 * @property {boolean} [for_fun]
 * @property {boolean} [late]
 * @property {string} [out]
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
 * @typedef {object} Round
 * @property {string} name
 * @property {string} text
 *
 * @typedef {object} TeamScore
 * @property {number} team
 * @property {string} name
 * @property {number} gained
 * @property {number} points
 * @property {number} place
 *
 * @typedef {object} Words
 * @property {string} [aim]
 * @property {string} [goal_open]
 * @property {string} [hunter_near]
 * @property {string} [blind]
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
 * @property {number} [score]
 * @property {number} [progress]
 * @property {number} [points]
 * @property {number} [team]
 *
 * @typedef {object} Best
 * @property {string} name
 * @property {number} time_ms
 *
 * @typedef {object} TrailShown
 * @property {number} id
 * @property {number[]} start
 * @property {string} steps
 * @property {number[]} counts
 *
 * @typedef {object} Ranked
 * @property {string} player
 * @property {string} name
 * @property {number} rating
 * @property {number} races
 * @property {number} wins
 * @property {boolean} provisional
 * @property {number} place
 *
 * @typedef {object} RatingThen
 * @property {string} started
 * @property {number} rating
 *
 * @typedef {object} RecentRace
 * @property {string} started
 * @property {number} racers
 * @property {string} kind
 * @property {number} [place]
 * @property {number} [time_ms]
 * @property {number} [rating_change]
 * @property {string} [replay]
 * @property {boolean} [practice]
 * @property {string} [share]
 *
 * @typedef {object} Attempt
 * @property {string} player
 * @property {string} name
 * @property {number} moves
 * @property {number} [time_ms]
 * @property {string} [replay]
 * @property {string} [share]
 *
 * @typedef {object} SeasonRow
 * @property {string} player
 * @property {string} name
 * @property {number} points
 * @property {number} days
 * @property {number} place
 *
 * @typedef {object} Champion
 * @property {string} month
 * @property {string} player
 * @property {string} name
 *
 * @typedef {object} Run
 * @property {number} id
 * @property {string} name
 * @property {boolean} bot
 * @property {number} joined_ms
 * @property {string} steps
 * @property {number[]} waits
 * @property {number} [colour]
 * @property {number} [character]
 * @property {number[]} [start]
 * @property {number[]} [held]
 * @property {number} [worth]
 * @property {boolean} [minotaur]
 * @property {number[]} [away_ms]
 * @property {number} [left_ms]
 * @property {number} [team]
 *
 * @typedef {object} LevelShown
 * @property {string} id
 * @property {string} title
 * @property {string} text
 * @property {"route" | "search" | "step"} calls
 * @property {string} starter
 * @property {string} file
 * @property {number} fog
 * @property {number} points
 * @property {Checked[]} checks
 * @property {ShownRun} preview
 *
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} text
 * @property {SetUp} set_up
 *
 * @typedef {object} Trying
 * @property {number} seed
 * @property {string} size
 * @property {number} fog
 *
 * @typedef {object} Checked
 * @property {string} name
 * @property {number} points
 * @property {boolean} passed
 * @property {string} [reason]
 * @property {string} [advice]
 * @property {number} [maze]
 *
 * @typedef {object} ShownRun
 * @property {CourseShown} course
 * @property {number[]} mud
 * @property {[number, string, string, [number, string | null, string | null][]][]} frames
 * @property {string} text
 * @property {number} [maze]
 * @property {string} [advice]
 * @property {number} [line]
 *
 * @typedef {object} Version
 * @property {number} time
 * @property {string} label
 * @property {string} code
 *
 * @typedef {object} StudentShown
 * @property {string} id
 * @property {string} name
 * @property {string} code
 * @property {LevelProgress[]} progress
 * @property {boolean} is_listed
 * @property {boolean} removed
 *
 * @typedef {object} Score
 * @property {string} name
 * @property {number} points
 * @property {number} gained
 * @property {number} place
 * @property {number} [id]
 * @property {number} [colour]
 * @property {number} [character]
 * @property {Award} [award]
 * @property {number} [season_points]
 * @property {number} [bonus]
 * @property {number} [left_id]
 * @property {number} [team]
 *
 * @typedef {object} SetUp
 * @property {number} width
 * @property {number} height
 * @property {string} tiles
 * @property {number} start
 * @property {number} goal
 * @property {string[]} searches
 * @property {string} [heuristic]
 * @property {number} [weight]
 *
 * @typedef {object} LevelProgress
 * @property {string} level
 * @property {number} [points]
 * @property {boolean} [has_file]
 * @property {number} [failures]
 * @property {string} [error]
 *
 * @typedef {object} Award
 * @property {string} title
 * @property {string} text
 *
 * @typedef {Hello | Ready | Move | Start | Kick | Configure | Again | Stop | Say | Ping | Profile | React | Assist | Lantern | Choose | Wait | NewMatch | Team | Shuffle} Outgoing
 * @typedef {Welcome | Players | Watchers | Lobby | CourseShown | Reveal | Phase | Tick | Refused | Win | Summary | Results | Configured | Said | Notice | Pong | Failure | Reaction | Gems | Caught | Hint | Progress} Incoming
 */

export {};
