"""The options of a race: one row each, and the rules for which of them go together."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.errors import BadOption
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.course import Course
from maze_shared.mazes.ends import PLACES
from maze_shared.mazes.files.format_names import FORMAT_NAMES
from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.grid import Point
from maze_shared.modes import MODES, USUAL_MODE
from maze_shared.options import values as read
from maze_shared.options.daily import DAILY
from maze_shared.options.option import Option, as_is, at_most, clash_error, flag, parsed, rows_of
from maze_shared.options.sources import Daily, FromFile, FromReplay, Generated, Source
from maze_shared.protocol.limits import MAX_FOG, MAX_SPEED
from maze_shared.rules.mode import Mode, Rules

BEST = "best"  # as a ghost: one's own best run on whichever course the other options give
LATEST_BEST = "latest best"  # as a ghost: one's own best run on the course last finished
SIZES = ("15x11", "21x15", "39x21", "61x31", "101x51", "201x101")  # those that a form offers
MAX_GUEST_SIDE = 201
MICROMOUSE_SIZE = (33, 33)

_ANY_MAZE = (Generated, FromFile)
_ENDS = {place: place.capitalize() for place in reversed(PLACES)}


def _seconds(*values: int) -> dict[int, str]:
    return {value: f"{value} s" for value in values}


@dataclass(frozen=True)
class RaceOptions:
    """What a race is to be. Make one with `of` or `parse_options`, so that it has its defaults."""

    # fmt: off
    mode: str = Option(
        "Mode", read.one_of(MODES), "NAME", f"One of {', '.join(MODES)}. [{USUAL_MODE.name}]",
        public=as_is, sources=_ANY_MAZE, main=True, names=MODES,
        choices={name: mode.label for name, mode in MODES.items()},
    ).default(USUAL_MODE.name)
    size: Point = Option(
        "Size", read.size, "WxH", "Tiles across and down. [39x21]", public=read.size_text,
        guest_limit=at_most(MAX_GUEST_SIDE, f"x{MAX_GUEST_SIDE}", max), sources=(Generated,),
        choices={size: size.replace("x", " × ") for size in SIZES}, example="45x25", main=True,
    ).default((39, 21))
    algorithm: str = Option(
        "Generator", read.one_of(GENERATORS), "NAME", f"One of {', '.join(GENERATORS)}. [prim]",
        public=as_is, sources=(Generated,), main=True, names=GENERATORS,
        choices={"prim": "Prim: short dead ends", "backtracker": "Backtracker: long corridors",
                 "kruskal": "Kruskal: an even texture", "wilson": "Wilson: anything goes"},
    ).default("prim")
    loops: float = Option(
        "Loops", read.number(0, 1), "F", "Share of dead ends to open, 0 to 1. [0]", public=as_is,
        sources=(Generated,), example="0.3", main=True,
        choices={0: "None", 0.2: "A few", 0.5: "Many", 1: "No dead ends"},
    ).default(0)
    seed: int | None = Option(
        "Seed", read.whole(0, 2**63 - 1), "N", "Make this maze every time. [a new one]",
        public=None, sources=_ANY_MAZE, choices={"": "New each race"}, example="7",
    ).default(None)
    maze: str | None = Option(
        "Built-in maze", read.some_text, "FILE", "A maze file, or 'classic'.",
        public=lambda maze: maze if maze in BUILT_IN else "file", parse_sent=read.built_in_maze,
        sources=(FromFile,), choices={None: "No", "classic": "Classic"},
    ).default(None)
    wall: str | None = Option(
        "Wall", read.some_text, "CHARS",
        "What is wall in that file: glyphs, a Tiled map's tile numbers, or light or dark.",
        public=None, parse_sent=read.never_sent, sources=_ANY_MAZE,
    ).default(None)
    format: str | None = Option(
        "Format", read.one_of(FORMAT_NAMES), "NAME",
        f"That file's format: {', '.join(FORMAT_NAMES)}.",
        public=None, parse_sent=read.never_sent, sources=_ANY_MAZE, names=FORMAT_NAMES,
    ).default(None)
    start: Point | str | None = Option(
        "Start", read.end_or_glyph, "WHERE", "X,Y, centre, random, farthest, or a file's glyph.",
        public=read.end_text, parse_sent=read.end, sources=_ANY_MAZE, choices=_ENDS, example="1,1",
    ).default(None)
    goal: Point | str | None = Option(
        "Goal", read.end_or_glyph, "WHERE", "As --start. [farthest apart, or the file's marks]",
        public=read.end_text, parse_sent=read.end, sources=_ANY_MAZE, choices=_ENDS, example="9,9",
    ).default(None)
    micromouse: bool = Option(
        "Micromouse", read.switch, "", "A contest's maze, or its ends in a file.", public=as_is,
        sources=_ANY_MAZE, excludes=("size", "start", "goal"),
        choices={False: "No", True: "16 × 16 cells"},
    ).default(False)
    gems: int | str = Option(
        "Gems", read.gems, "N", "Gems to collect before the goal counts, or 'all'. [0]",
        public=as_is, guest_limit=at_most(8, measure=lambda gems: 0 if gems == "all" else gems),
        sources=_ANY_MAZE, example="4", main=True,
        choices={0: "None"} | {n: f"{n} gems" for n in (3, 5, 8)},
    ).default(0)
    speed: int = Option(
        "Pace", read.whole(1, MAX_SPEED), "N", "Most steps a second. [20]", public=as_is,
        sources=_ANY_MAZE, example="15", main=True,
        choices={n: f"{n} steps a second" for n in (5, 10, 20, 40)},
    ).default(20)
    fog: int = Option(
        "Fog", read.whole(0, MAX_FOG), "R", "Racers see R tiles around them. [0: no fog]",
        public=as_is, sources=_ANY_MAZE, example="4", main=True,
        choices={0: "Off"} | {n: f"See {n} tiles" for n in (2, 3, 5, 8)},
    ).default(0)
    countdown: float = Option(
        "Countdown", read.number(0, 3600), "S", "Seconds before the start. [3]", public=as_is,
        guest_limit=at_most(60, " seconds"), choices=_seconds(1, 3, 5, 10), example="7",
    ).default(3)
    grace: float = Option(
        "Time after the win", read.number(0, 86400), "S", "Seconds to finish after the win. [30]",
        public=as_is, guest_limit=at_most(600, " seconds"),
        choices=_seconds(5, 15, 30, 60), example="20",
    ).default(30)
    time_limit: float = Option(
        "Time limit", read.number(0.001, 86400), "S", "Seconds a race may last. [600]",
        public=as_is, guest_limit=at_most(3600, " seconds"),
        choices=_seconds(60, 180, 600, 1800), example="120",
    ).default(600)
    bots: tuple[read.HouseBot, ...] = Option(
        "House bots", read.house_bots, "NAME[@SPEED],...", f"House bots: {', '.join(STRATEGIES)}.",
        public=read.house_bots_text, guest_limit=at_most(8, measure=len),
        example="dfs,astar@8", main=True, names=STRATEGIES,
        choices={"": "None", "dfs@4": "One that wanders", "floodfill@4": "One that knows the way",
                 "floodfill@8": "One that is quick too", "dfs@6,floodfill@4,astar@6": "Three"},
    ).default(())
    daily: bool | str = Option(  # once a race has started, this is its date
        "Daily maze", read.switch, "", "Today's course, the same for everyone.", public=bool,
        sources=(Daily,), choices={False: "No", True: "Today's"},
    ).default(False)
    ghost: str | None = Option(
        "Ghost", read.some_text, "ID|FILE|best", "Race a replay's best run, or your own best.",
        public=bool, parse_sent=read.replay_id, sources=(Generated, FromFile, Daily, FromReplay),
        choices={"": "None", BEST: "My best here"}, example="a replay's id",
    ).default(None)
    given: frozenset[str] = field(default=frozenset(), compare=False)  # those that someone chose
    # fmt: on

    @classmethod
    def of(cls, chosen: Mapping[str, Any]) -> "RaceOptions":
        """From parsed values that go together."""
        defaults = MODES[chosen.get("mode", USUAL_MODE.name)].defaults
        if chosen.get("maze") or chosen.get("micromouse"):  # these have a start of their own
            defaults = {name: value for name, value in defaults.items() if name != "start"}
        fixed = DAILY if chosen.get("daily") else {}
        return cls(**{**defaults, **chosen, **fixed}, given=frozenset(chosen))

    @property
    def mode_type(self) -> type[Mode]:
        return MODES[self.mode]

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.given}

    @property
    def source(self) -> Source:
        if self.ghost and self.ghost != BEST:
            return FromReplay(self.ghost)
        if self.daily:
            return Daily(self.daily if isinstance(self.daily, str) else None)
        if self.maze:
            return FromFile(self.maze, self.wall, self.format)
        size = MICROMOUSE_SIZE if self.micromouse else self.size
        return Generated(size, self.algorithm, self.loops)

    @property
    def course_key(self) -> tuple[Any, ...]:
        """Equal for two sets of options if a course that was made for one will do for the other."""
        return tuple(getattr(self, name) for name in COURSE_OPTIONS)

    @property
    def has_fresh_maze(self) -> bool:
        """Whether nobody can have seen the maze before its race."""
        return isinstance(self.source, Generated) and self.seed is None and not self.ghost

    @property
    def allows_a_ghost(self) -> bool:
        return not clash({"mode": self.mode, "ghost": BEST})

    @property
    def ghost_is_own_best(self) -> bool:
        return self.ghost in (BEST, LATEST_BEST)

    @property
    def rules(self) -> Rules:
        grace_ms = round(self.grace * 1000)
        time_limit_ms = round(self.time_limit * 1000)
        return Rules(self.mode_type, self.speed, self.fog, grace_ms, time_limit_ms)

    def rules_on(self, course: Course, racers: int) -> Rules:
        """With what a mode needs to share out gems and starts."""
        asked = self.gems if isinstance(self.gems, int) else 0
        gems_out = self.mode_type.gems_out(asked, racers)
        return self.rules._replace(gems_out=gems_out, seed=course.seed or 0)

    def by_name(self) -> dict[str, Any]:
        """As they are stored with a race."""
        return {name: getattr(self, name) for name in OPTIONS} | {"daily": bool(self.daily)}

    def with_replay(self, course: Course) -> "RaceOptions":
        """With the size, gems, pace and fog of the replay that the course is from, if it is."""
        if not (isinstance(self.source, FromReplay) and (ghost := course.ghost)):
            return self
        size = course.maze.width, course.maze.height
        return replace(
            self, size=size, gems=len(course.maze.gems), speed=ghost.speed, fog=ghost.fog
        )

    def with_course_of(self, other: "RaceOptions") -> "RaceOptions":
        own = {name: value for name, value in self.chosen.items() if name not in COURSE_OPTIONS}
        course = {name: value for name, value in other.chosen.items() if name in COURSE_OPTIONS}
        return RaceOptions.of(own | course)

    def changed(self, changes: Mapping[str, Any]) -> "RaceOptions":
        """With parsed changes, each of which drops what it clashes with. None drops its option."""
        new = {name: value for name, value in changes.items() if value is not None}
        _check_clashes(new)

        def still_fit(old: Mapping[str, Any]) -> dict[str, Any]:
            unchanged = ((name, value) for name, value in old.items() if name not in changes)
            return {name: value for name, value in unchanged if not clash({name: value} | new)}

        kept = still_fit(self.chosen)
        if new.get("maze") or new.get("micromouse"):  # these go together only if given together
            kept = {name: kept[name] for name in kept.keys() - {"maze", "micromouse"}}
        if self.daily and not (kept | new).get("daily"):
            kept |= still_fit(DAILY)  # the rest of the course stays as the host saw it
        if "mode" in new:  # choosing a mode brings its defaults back
            kept = {name: kept[name] for name in kept.keys() - MODES[new["mode"]].defaults.keys()}
        return RaceOptions.of(kept | new)


OPTIONS = rows_of(RaceOptions)
COURSE_OPTIONS = tuple(name for name, option in OPTIONS.items() if option.sources)
_CHOSEN_BY = {FromReplay: "ghost", Daily: "daily", FromFile: "maze"}


def parse_options(typed: Mapping[str, object]) -> RaceOptions:
    """Race options from their values as typed on a command line."""
    values = {name: parsed(name, OPTIONS[name].parse, value) for name, value in typed.items()}
    _check_clashes(values)
    for name in ("wall", "format"):
        if name in values and "maze" not in values:
            raise BadOption(f"{flag(name)} says how to read a maze file: give the file too", name)
    return RaceOptions.of(values)


def clash(values: Mapping[str, Any]) -> tuple[str, str] | None:
    """Two of these options that do not go together."""
    source = type(RaceOptions(**values).source)
    mode = MODES[values.get("mode", USUAL_MODE.name)]
    if mode is USUAL_MODE:
        values = {name: value for name, value in values.items() if name != "mode"}
    elif values.get("ghost"):
        return "mode", "ghost"
    elif values.get("gems") == "all" and not mode.has_goal:
        return "mode", "gems"
    for name, value in values.items():
        option = OPTIONS[name]
        # The daily maze and a replay set the fog and the rest themselves, so even a 0 clashes.
        counts = value or (value is not False and source in (Daily, FromReplay))
        if counts and option.sources and source not in option.sources:
            return _CHOSEN_BY[source], name
        for other in option.excludes:
            if value and values.get(other):
                return name, other
    return None


def _check_clashes(values: Mapping[str, Any]) -> None:
    if pair := clash(values):
        raise clash_error(*pair)
