"""Every message, declared once with its bounds."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from maze_shared.mazes.limits import MAX_GEMS, MAX_GOALS, MAX_SIDE
from maze_shared.protocol.limits import MAX_FOG, MAX_SPEED

Count = Annotated[int, Meta(ge=0, le=2**53)]
Clock = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Coordinate = Annotated[int, Meta(ge=0, lt=MAX_SIDE)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Speed = Annotated[int, Meta(ge=1, le=MAX_SPEED)]
Fog = Annotated[int, Meta(ge=0, le=MAX_FOG)]
Seed = Annotated[int, Meta(ge=0)]
Steps = Annotated[str, Meta(pattern=r"\A[NESWU]*\Z")]
Trail = Annotated[str, Meta(pattern=r"\A[NESW]*\Z")]


class Message(Struct, tag=str.lower, tag_field="type", omit_defaults=True):
    """Its `type` on the wire is its class name in lower case."""


class Hello(Message):
    protocol: int
    role: Literal["racer", "watcher"]
    name: str | None = None
    password: str | None = None
    host_key: str | None = None
    token: str | None = None
    settings: Any = None  # checked later, so that a mistake here is `bad_settings`
    bot: bool | None = None
    can: list[str] | None = None
    secret: Annotated[str, Meta(min_length=22, max_length=64)] | None = None


class Ready(Message):
    ready: bool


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


class Stop(Message):
    pass


class Say(Message):
    text: str


class Said(Message):
    name: str
    text: str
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
    sits_out: bool | None = None
    gems: Count | None = None
    ghost: bool | None = None
    player: str | None = None
    rating: Clock | None = None
    provisional: bool | None = None


class Standing(Struct, omit_defaults=True):
    id: Count
    name: str
    moves: Count
    place: Count | None = None
    time_ms: Count | None = None
    steps: Count | None = None
    rating: Clock | None = None
    rating_change: Clock | None = None


class Best(Struct):
    name: str
    time_ms: Count


class Score(Struct, omit_defaults=True):
    name: str
    points: Count
    gained: Count
    place: Count
    id: Count | None = None


class Match(Struct):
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
    gems: list[Annotated[int, Meta(ge=0, lt=MAX_GEMS)]] | None = None


class Players(Message):
    changed: list[Player]
    left: list[Count]


class Lobby(Message):
    min_players: Count
    starts_in_ms: Count | None = None
    settings: dict[str, str | float | int | bool | None] | None = None
    match: Match | None = None
    fixed_seed: bool | None = None
    server_hold: bool | None = None
    rated: bool | None = None


class Course(Message):
    race: Count
    width: Side
    height: Side
    start: Spot
    goals: Annotated[list[Spot], Meta(min_length=1, max_length=MAX_GOALS)]
    speed: Speed
    fog: Fog
    walls: bytes | None = None
    known: bytes | None = None
    gems: Annotated[list[Spot], Meta(max_length=MAX_GEMS)] | None = None


class Reveal(Message):
    floor: list[Count]
    wall: list[Count]


class Phase(Message):
    phase: str
    race: Count
    clock_ms: Clock
    ends_ms: Clock | None = None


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
    match: Match | None = None


class Error(Message):
    code: str
    message: str
    url: str | None = None


FROM_CLIENT = (Hello, Ready, Move, Start, Kick, Configure, Stop, Say, Ping)
FROM_SERVER = (
    Welcome,
    Players,
    Lobby,
    Course,
    Reveal,
    Phase,
    Tick,
    Refused,
    Win,
    Results,
    Said,
    Pong,
    Error,
)

# Any other error that this version knows is followed by a close.
HARMLESS_ERRORS = ("unknown_type", "not_allowed")
