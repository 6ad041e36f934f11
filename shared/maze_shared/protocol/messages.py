"""Every message, declared once with its bounds."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field

from maze_shared.mazes.limits import MAX_GEMS, MAX_GOALS, MAX_SIDE
from maze_shared.protocol.limits import HINT_TILES, MAX_FOG, MAX_SPEED
from maze_shared.protocol.looks import CHARACTERS, COLOURS, TEAMS

Count = Annotated[int, Meta(ge=0, le=2**53)]
Clock = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Coordinate = Annotated[int, Meta(ge=0, lt=MAX_SIDE)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Speed = Annotated[int, Meta(ge=1, le=MAX_SPEED)]
Fog = Annotated[int, Meta(ge=0, le=MAX_FOG)]
Seed = Annotated[int, Meta(ge=0)]
Steps = Annotated[str, Meta(pattern=r"\A[NESWU]*\Z")]
Trail = Annotated[str, Meta(pattern=r"\A[NESW]*\Z")]
Colour = Annotated[int, Meta(ge=0, lt=len(COLOURS))]
Character = Annotated[int, Meta(ge=0, lt=len(CHARACTERS))]
TeamNumber = Annotated[int, Meta(ge=0, lt=len(TEAMS))]
Percentage = Annotated[int, Meta(ge=0, le=100)]
GemIndexes = list[Annotated[int, Meta(ge=0, lt=MAX_GEMS)]]
Keep = Literal["once", "always"]  # for how many races a racer is ready in advance
Settings = dict[str, str | float | int | bool | None]


class Message(Struct, tag=str.lower, tag_field="type", omit_defaults=True):
    """Its `type` on the wire is its class name in lower case, unless it names another."""


class Hello(Message):
    protocol: int
    role: Literal["racer", "watcher"]
    name: str | None = None
    password: str | None = None
    host_key: str | None = None
    token: str | None = None
    settings: Any = None  # checked later, so that a mistake here is `bad_settings`
    bot: bool | None = None
    secret: Annotated[str, Meta(min_length=22, max_length=64)] | None = None
    claim: bool | None = None
    if_seated: Literal["take_over", "refuse"] | None = None
    run: str | None = None
    colour: Colour | None = None
    character: Character | None = None


# The numbers in these are checked by the room, so that a wrong one is only `not_allowed`.
class Profile(Message):
    name: str | None = None
    colour: int | None = None
    character: int | None = None


class React(Message):
    n: int


class Assist(Message):
    id: int
    on: bool


class Lantern(Message):
    id: int


class Choose(Message):
    n: int


class Team(Message):
    n: int


class Shuffle(Message):
    pass


class Wait(Message):
    pass


class Ready(Message):
    ready: bool
    keep: Keep | None = None


class Move(Message):
    race: Count
    seq: Annotated[int, Meta(ge=1, le=2**53)]
    steps: Steps


class UncheckedMove(Move, tag="move"):
    """A `Move` on its way to `codec.checked`, which is faster than the pattern of `Steps`."""

    steps: str


class Start(Message):
    pass


class Kick(Message):
    id: Count


class Configure(Message):
    settings: Any  # checked later, so that a mistake here is only `not_allowed`
    once: bool | None = None


class Configured(Message):
    pass


class Again(Message):
    maze: Literal["same", "new", "bigger"]


class Stop(Message):
    pass


class NewMatch(Message, tag="new_match"):
    pass


class Say(Message):
    text: str


class Said(Message):
    name: str
    text: str
    id: Count | None = None


class Reaction(Message):
    n: Count
    id: Count | None = None


class Ping(Message):
    t: int | float


class Pong(Message):
    t: int | float


class Spot(Struct, array_like=True):
    x: Coordinate
    y: Coordinate


class Row(Struct, array_like=True, gc=False):
    id: Count
    x: Coordinate
    y: Coordinate
    seq: Count


class StartRow(Struct, array_like=True):
    id: Count
    x: Coordinate
    y: Coordinate


class Round(Struct):
    name: str
    text: str


class Words(Struct, omit_defaults=True):
    """A mode's sentences for one member, for moments that only its client knows of."""

    aim: str = ""
    goal_open: str = ""
    hunter_near: str = ""
    blind: str = ""


class Player(Struct, omit_defaults=True):
    id: Count
    name: str
    bot: bool
    ready: bool
    connected: bool
    wins: Count
    place: Count | None = None
    time_ms: Count | None = None
    host: bool | None = None
    idle: bool | None = None
    gems: Count | None = None
    ghost: bool | None = None
    player: str | None = None
    rating: Clock | None = None
    provisional: bool | None = None
    points: Count | None = None
    twin: Count | None = None
    keep: str | None = None
    colour: Colour | None = None
    character: Character | None = None
    head_start: Percentage | None = None
    assisted: bool | None = None
    score: Count | None = None
    worth: Count | None = None
    minotaur: bool | None = None
    lantern: bool | None = None
    limited: bool | None = None
    team: TeamNumber | None = None
    took: Count | None = None
    for_fun: bool | None = None
    late: bool | None = None
    out: str | None = None


class Watcher(Struct):
    id: Count
    name: str


class Standing(Struct, omit_defaults=True):
    id: Count
    name: str
    moves: Count
    place: Count | None = None
    time_ms: Count | None = None
    steps: Count | None = None
    rating: Clock | None = None
    rating_change: Clock | None = None
    score: Count | None = None
    progress: Percentage | None = None
    points: Count | None = None
    team: TeamNumber | None = None


class TrailShown(Struct):
    """A racer's run, for the show after a race."""

    id: Count
    start: Spot
    steps: Steps
    counts: list[Count]  # how many steps it had taken at the end of each equal part of the race


class Best(Struct):
    name: str
    time_ms: Count


class Award(Struct):
    title: str
    text: str


class Score(Struct, omit_defaults=True):
    name: str
    points: Count
    gained: Count
    place: Count
    id: Count | None = None
    colour: Colour | None = None
    character: Character | None = None
    award: Award | None = None
    season_points: Count | None = None
    bonus: Count | None = None
    left_id: Count | None = None
    team: TeamNumber | None = None


class TeamScore(Struct):
    team: TeamNumber
    name: str
    gained: Count
    points: Count
    place: Count


class MatchTable(Struct):
    race: Count
    of: Count
    table: list[Score]


class Welcome(Message):
    protocol: int
    features: list[str]
    room: str
    race: Count
    id: Count | None = None
    name: str | None = None
    token: str | None = None
    seq: Count | None = None
    trail: Trail | None = None
    host_key: str | None = None
    host: bool | None = None
    link: str | None = None
    gems: GemIndexes | None = None
    twin: Count | None = None
    run: str | None = None
    ssh_port: Annotated[int, Meta(ge=1, le=65535)] | None = None


class Players(Message):
    changed: list[Player]
    left: list[Count]


class Watchers(Message):
    watchers: list[Watcher]


class Lobby(Message):
    min_players: Count
    starts_in_ms: Count | None = None
    settings: Settings = {}
    match: MatchTable | None = None
    fixed_seed: bool | None = None
    server_hold: bool | None = None
    rated: bool | None = None
    next: str = ""
    waiting: str = ""
    again: bool | None = None
    round: Round | None = None
    choices: list[Round] | None = None
    chooser: Count | None = None
    choose_in_ms: Count | None = None
    can_wait: bool | None = None
    show_round: bool | None = None
    note: str = ""
    ask: str = ""
    can_restart: bool | None = None
    teams: list[TeamScore] | None = None
    can_change_team: bool | None = None


class CourseShown(Message, tag="course"):
    race: Count
    width: Side
    height: Side
    start: Spot
    goals: Annotated[list[Spot], Meta(max_length=MAX_GOALS)]
    speed: Speed
    fog: Fog
    walls: bytes | None = None
    known: bytes | None = None
    gems: Annotated[list[Spot], Meta(max_length=MAX_GEMS)] | None = None
    held: GemIndexes | None = None
    starts: list[StartRow] | None = None
    shortest: Count | None = None
    mode: str | None = None
    round: Round | None = None
    scored: bool | None = None
    words: Words | None = None
    end_warning_ms: Count = 0
    together: bool | None = None


class GemAdded(Struct, array_like=True):
    gem: Count
    x: Coordinate
    y: Coordinate
    live_ms: Clock


class GemTaken(Struct, array_like=True):
    gem: Count
    ids: list[Count]
    at_ms: Clock


class Gems(Message):
    added: list[GemAdded]
    taken: list[GemTaken]
    hidden: list[Count] | None = None


class Caught(Message):
    id: Count
    at_ms: Clock
    safe_until_ms: Clock
    text: str = ""


class Hint(Message):
    giver: Count = field(name="from")
    tiles: Annotated[list[Count], Meta(max_length=HINT_TILES)]


class ProgressRow(Struct, array_like=True):
    id: Count
    tenths: Annotated[int, Meta(ge=0, le=10)]


class Progress(Message):
    racers: list[ProgressRow]


class Reveal(Message):
    floor: list[Count]
    wall: list[Count]


class Phase(Message):
    phase: str
    race: Count
    clock_ms: Clock
    ends_ms: Clock | None = None
    unless_moved: bool | None = None


class Tick(Message):
    racers: list[Row]
    hidden: list[Count] | None = None
    held: list[Count] | None = None


class Refused(Message):
    race: Count
    seq: Count
    reason: str


class Win(Message):
    race: Count
    winners: list[Count]
    time_ms: Count
    text: str = ""
    ghost_won: bool | None = None


class Results(Message):
    race: Count
    standings: list[Standing]
    shortest: Count
    seed: Seed | None = None
    replay: str | None = None
    best: Best | None = None
    previous_best_ms: Count | None = None
    ghost: Best | None = None
    daily: str | None = None
    match: MatchTable | None = None
    text: str = ""
    trails: list[TrailShown] | None = None
    teams: list[TeamScore] | None = None


class Summary(Message):
    race: Count
    lines: list[str]
    share: str | None = None
    text: str = ""


class Notice(Message):
    text: str


class Error(Message):
    code: str
    message: str
    url: str | None = None
    request: str | None = None
    option: str | None = None
    retry: bool | None = None


# A type that is added here fails mypy and tsc until every receiver has a case for it.
# fmt: off
FromClient = (
    Hello | Ready | Move | Start | Kick | Configure | Again | Stop | Say | Ping | Profile | React
    | Assist | Lantern | Choose | Wait | NewMatch | Team | Shuffle
)
FromServer = (
    Welcome | Players | Watchers | Lobby | CourseShown | Reveal | Phase | Tick | Refused | Win
    | Summary | Results | Configured | Said | Notice | Pong | Error | Reaction | Gems | Caught
    | Hint | Progress
)
# fmt: on
FROM_CLIENT: tuple[type[FromClient], ...] = get_args(FromClient)
FROM_SERVER: tuple[type[FromServer], ...] = get_args(FromServer)


def type_name(kind: type[Message]) -> str:
    return str(kind.__struct_config__.tag)


# Any other error that this version knows is followed by a close.
HARMLESS_ERRORS = ("unknown_type", "not_allowed")
