"""The replay file, described in docs/results.md. Every version must stay readable for good."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from maze_shared.errors import BadInput
from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import FLOOR, Maze, pack_bits
from maze_shared.mazes.limits import MAX_GEMS, MAX_GOALS
from maze_shared.modes import MODES, USUAL_MODE
from maze_shared.names import clean_name, plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError, convert, unpack_map
from maze_shared.protocol.courses import gem_indexes, gem_mask, gem_spots, known_maze, spots
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Mode, Rules
from maze_shared.rules.race import Race
from maze_shared.rules.step import Start

SIGNATURE = b"MAZEREPLAY"
_PLAIN_VERSION = 1
_GEMS_VERSION = 2
_STARTS_VERSION = 3  # it has head starts and modes
_TEAMS_VERSION = 4
_OPTIONAL = ("gems", "left", "mode", "gems_out")
_LONGEST_SCORED_MS = 86_400_000
SUFFIX = ".mazereplay"
MAX_REPLAY_BYTES = 32 * 2**20


class Run(Struct, omit_defaults=True):
    """One racer's steps, refused ones too."""

    id: m.Count
    name: str
    bot: bool
    joined_ms: m.Count
    steps: m.Steps
    waits: list[m.Count]  # for each step, the beats since the one before, or since the start
    colour: m.Colour | None = None
    character: m.Character | None = None
    start: m.Spot | None = None  # this and the rest are from version 3 on
    held: m.GemIndexes | None = None
    worth: Annotated[int, Meta(ge=1, le=1000)] = 1
    hunts: bool = field(default=False, name="minotaur")
    away_ms: list[m.Count] = []
    left_ms: m.Count | None = None
    team: m.TeamNumber | None = None  # in version 4 alone

    def start_in(self, maze: Maze) -> Start:
        tile = maze.tile_at(self.start.x, self.start.y) if self.start else maze.start
        return Start(tile, gem_mask(self.held))


class Replay(Struct, omit_defaults=True):
    """All that is needed to run a race again."""

    started: str
    width: m.Side
    height: m.Side
    walls: bytes
    start: m.Spot
    goals: Annotated[list[m.Spot], Meta(max_length=MAX_GOALS)]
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
    mode: str | None = None  # unless it is the usual one
    gems_out: Annotated[int, Meta(ge=0, le=MAX_GEMS)] = 0

    @property
    def is_level_race(self) -> bool:
        """Whether its times can be compared with those of other races."""
        return not (self.mode or self.has_teams or any(run.start for run in self.runs))

    @property
    def has_teams(self) -> bool:
        return self.rules.mode.sides_are_teams or any(run.team is not None for run in self.runs)

    @property
    def runs(self) -> list[Run]:
        return self.racers + (self.left or [])

    @property
    def rules(self) -> Rules:
        mode = MODES[self.mode] if self.mode else USUAL_MODE
        times = self.grace_ms, self.time_limit_ms
        return Rules(mode, self.speed, self.fog, *times, self.gems_out, self.seed or 0)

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


def _run(entry: Entry, mode: Mode, *, with_start: bool) -> Run:
    steps = entry.steps.decode()
    run = Run(entry.id, entry.name, entry.bot, entry.joined_ms, steps, entry.waits.tolist())
    run.team = entry.team
    run.worth = entry.worth
    run.hunts = entry.role.hunts
    if entry.looks:
        run.colour, run.character = entry.looks
    if with_start:
        run.start = m.Spot(*mode.maze.point(entry.start.tile))
        run.held = gem_indexes(entry.start.held) or None
    if mode.racers_meet:
        run.away_ms = entry.away_ms
        run.left_ms = entry.left_ms
    return run


def utc_time(utc_ms: int) -> datetime:
    return datetime.fromtimestamp(utc_ms / 1000, UTC)


def record(race: Race, course: Course, started: datetime) -> Replay:
    """The replay of a race that has ended."""
    assert race.ended_ms is not None
    maze = race.maze
    rules = race.rules
    start, goals = spots(maze)
    mode = None if rules.mode is USUAL_MODE else rules.mode.name
    stayed = [entry for entry in race.entries.values() if not entry.for_fun]
    with_start = bool(mode) or any(entry.start != Start(maze.start) for entry in race.everyone())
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
        racers=[_run(entry, race.mode, with_start=with_start) for entry in stayed],
        left=[_run(entry, race.mode, with_start=with_start) for entry in race.left] or None,
        standings=race.standings(),
        gems=gem_spots(maze),
        speed=rules.speed,
        fog=rules.fog,
        grace_ms=rules.grace_ms,
        time_limit_ms=rules.time_limit_ms,
        mode=mode,
        gems_out=rules.gems_out,
    )


def replay_bytes(replay: Replay) -> bytes:
    """In the lowest version that can hold it."""
    fields = msgspec.structs.asdict(replay)
    fields = {name: value for name, value in fields.items() if value or name not in _OPTIONAL}
    version = _GEMS_VERSION if replay.gems else _PLAIN_VERSION
    if not replay.is_level_race:
        version = _TEAMS_VERSION if replay.has_teams else _STARTS_VERSION
    return SIGNATURE + bytes([version]) + msgspec.msgpack.encode(fields)


def parse_replay(data: bytes) -> Replay:
    """Read a replay that anyone may have written."""
    if len(data) > MAX_REPLAY_BYTES:
        raise BadInput(f"it is larger than any replay ({MAX_REPLAY_BYTES // 2**20} MiB)")
    if not data.startswith(SIGNATURE) or len(data) == len(SIGNATURE):
        raise BadInput(f"it is not a Maze Race replay: give a {SUFFIX} file, or a replay's id")
    if (version := data[len(SIGNATURE)]) not in range(_PLAIN_VERSION, _TEAMS_VERSION + 1):
        raise BadInput(f"it is a version {version} replay: upgrade Maze Race to play it")
    try:
        fields = unpack_map(data[len(SIGNATURE) + 1 :])
        replay = convert(fields | {"gems": None} if version == _PLAIN_VERSION else fields, Replay)
        if replay.mode and replay.mode not in MODES:
            mode = plain(replay.mode, 20)
            raise BadInput(f"it is a replay of the mode '{mode}': upgrade Maze Race to play it")
        _check_whole(replay, version)
    except ProtocolError as error:
        raise BadInput(f"it is cut short or damaged ({error}): get a new copy") from None
    replay.started = plain(replay.started, 40)
    for run in replay.runs:
        run.name = clean_name(run.name)
    for standing in replay.standings:
        standing.name = clean_name(standing.name)
    return replay


def _check_whole(replay: Replay, version: int) -> None:
    maze = replay.maze()
    runs = replay.runs
    mode = replay.rules.mode
    if len({run.id for run in runs}) != len(runs):
        raise ProtocolError("two racers have one id")
    if any(len(run.steps) != len(run.waits) for run in runs):
        raise ProtocolError("a racer's steps and times differ in number")
    if version < _STARTS_VERSION and not replay.is_level_race:
        raise ProtocolError(f"version {version} has neither modes nor head starts")
    if version < _TEAMS_VERSION and replay.has_teams:
        raise ProtocolError(f"version {version} has no teams")
    if bool(maze.goals) != mode.has_goal or (maze.gems and not mode.has_goal):
        raise ProtocolError("its goals or gems do not suit its mode")
    if any(run.hunts for run in runs) and not mode.hunter:
        raise ProtocolError("it has a hunter, which its mode does not")
    if mode.ranks_by_score and not replay.ended_ms <= replay.time_limit_ms <= _LONGEST_SCORED_MS:
        raise ProtocolError("it lasts longer than any round can")
    for tile, held in (run.start_in(maze) for run in runs if run.start):
        if maze.kind(tile) != FLOOR or held > maze.all_gems:
            raise ProtocolError("a racer starts in a wall, or with a gem that the maze lacks")


def check_replay(data: bytes) -> None:
    """As `parse_replay`, for another process, which need not send the replay back."""
    parse_replay(data)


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
