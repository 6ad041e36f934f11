"""The replay file, described in docs/results.md. Every version must stay readable for good."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from maze_shared.errors import BadInput
from maze_shared.mazes.grid import Course, Maze, pack_bits
from maze_shared.mazes.limits import MAX_GEMS, MAX_GOALS
from maze_shared.names import clean_name, plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError, convert, unpack_map
from maze_shared.protocol.courses import gem_spots, known_maze, spots
from maze_shared.protocol.json_codec import encode_json
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Rules
from maze_shared.rules.race import Race

SIGNATURE = b"MAZEREPLAY"
_PLAIN_VERSION, _GEMS_VERSION = 1, 2
_OPTIONAL = ("gems", "left")
SUFFIX = ".mazereplay"
MAX_REPLAY_BYTES = 32 * 2**20


class Run(Struct):
    """One racer's steps, refused ones too."""

    id: m.Count
    name: str
    bot: bool
    joined_ms: m.Count
    steps: m.Steps
    waits: list[m.Count]  # for each step, the beats since the one before, or since the start


class Replay(Struct, omit_defaults=True):
    started: str
    width: m.Side
    height: m.Side
    walls: bytes
    start: m.Spot
    goals: Annotated[list[m.Spot], Meta(min_length=1, max_length=MAX_GOALS)]
    seed: m.Seed | None
    shortest: m.Count
    speed: m.Speed
    fog: m.Fog
    grace_ms: m.Count
    time_limit_ms: m.Count
    ended_ms: m.Count
    racers: list[Run]
    standings: list[m.Standing]
    gems: Annotated[list[m.Spot], Meta(max_length=MAX_GEMS)] | None = None
    left: list[Run] | None = None  # those who stepped, and then quit

    @property
    def runs(self) -> list[Run]:
        return self.racers + (self.left or [])

    @property
    def rules(self) -> Rules:
        return Rules(self.speed, self.fog, self.grace_ms, self.time_limit_ms)

    def maze(self) -> Maze:
        return known_maze(
            self.width, self.height, self.start, self.goals, self.walls, None, self.gems
        )

    def course_id(self) -> str:
        return course_id(self.maze(), self.speed, self.fog)


def course_id(maze: Maze, speed: int, fog: int) -> str:
    """The same for any two races whose times can be compared."""
    numbers = [maze.width, maze.height, speed, fog, *maze.point(maze.start)]
    numbers += [coordinate for goal in sorted(maze.goal_points()) for coordinate in goal]
    text = ",".join(map(str, numbers))
    if maze.gems:
        text += f" gems {sorted(map(maze.point, maze.gems))}"
    return hashlib.sha256(text.encode() + pack_bits(maze.tiles)).hexdigest()[:12]


def _run(entry: Entry) -> Run:
    return Run(
        entry.id, entry.name, entry.bot, entry.joined_ms, entry.steps.decode(), entry.waits.tolist()
    )


def utc_time(utc_ms: int) -> datetime:
    return datetime.fromtimestamp(utc_ms / 1000, UTC)


def record(race: Race, course: Course, started: datetime) -> Replay:
    """The replay of a race that has ended."""
    assert race.ended_ms is not None
    maze = race.maze
    start, goals = spots(maze)
    return Replay(
        started=started.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        width=maze.width,
        height=maze.height,
        walls=pack_bits(maze.tiles),
        start=start,
        goals=goals,
        seed=course.seed,
        shortest=course.shortest,
        ended_ms=race.ended_ms,
        racers=list(map(_run, race.entries.values())),
        left=list(map(_run, race.left)) or None,
        standings=race.standings(),
        gems=gem_spots(maze),
        **race.rules._asdict(),
    )


def replay_bytes(replay: Replay) -> bytes:
    """In the lowest version that can hold it."""
    fields = msgspec.structs.asdict(replay)
    fields = {name: value for name, value in fields.items() if value or name not in _OPTIONAL}
    version = _GEMS_VERSION if replay.gems else _PLAIN_VERSION
    return SIGNATURE + bytes([version]) + msgspec.msgpack.encode(fields)


def parse_replay(data: bytes) -> Replay:
    """Read a replay that anyone may have written."""
    if len(data) > MAX_REPLAY_BYTES:
        raise BadInput(f"it is larger than any replay ({MAX_REPLAY_BYTES // 2**20} MiB)")
    if not data.startswith(SIGNATURE) or len(data) == len(SIGNATURE):
        raise BadInput(f"it is not a Maze Race replay: give a {SUFFIX} file, or a replay's id")
    if (version := data[len(SIGNATURE)]) not in (_PLAIN_VERSION, _GEMS_VERSION):
        raise BadInput(f"it is a version {version} replay: upgrade Maze Race to play it")
    try:
        fields = unpack_map(data[len(SIGNATURE) + 1 :])
        replay = convert(fields | {"gems": None} if version == _PLAIN_VERSION else fields, Replay)
        replay.maze()
        if len({run.id for run in replay.runs}) != len(replay.runs):
            raise ProtocolError("two racers have one id")
        if any(len(run.steps) != len(run.waits) for run in replay.runs):
            raise ProtocolError("a racer's steps and times differ in number")
    except ProtocolError as error:
        raise BadInput(f"it is cut short or damaged ({error}): get a new copy") from None
    replay.started = plain(replay.started, 40)
    for run in replay.runs:
        run.name = clean_name(run.name)
    for standing in replay.standings:
        standing.name = clean_name(standing.name)
    return replay


def check_replay(data: bytes) -> None:
    """As `parse_replay`, for another process, which need not send the replay back."""
    parse_replay(data)


def replay_json(data: bytes) -> bytes:
    """A replay file's fields, for a browser."""
    return encode_json(parse_replay(data))


def read_replay_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_REPLAY_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def write_replay_file(path: Path, data: bytes) -> None:
    """Save a replay, but never over a file that holds something else."""
    if path.is_file() and read_replay_file(path) == data:
        return
    try:
        file = path.open("xb")
        try:
            with file:
                file.write(data)
        except BaseException:
            path.unlink()  # half a file would stand in the way of the next try
            raise
    except OSError as error:
        raise BadInput(f"cannot save {path}: {error.strerror}. Choose another place") from None
