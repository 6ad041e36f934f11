"""The rows on a store of 100,000 races."""

import asyncio
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from statistics import median

import psycopg
import pytest

from maze_client.terminal.drawing.canvas import Canvas, Capabilities
from maze_client.terminal.screens.replay import ReplayScreen
from maze_shared.modes.race import FirstToGoal
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol.limits import MAX_RECORDED_STEPS
from maze_shared.replays.playback import played
from maze_shared.replays.replay import parse_replay, record
from maze_shared.rules.mode import Rules
from maze_shared.rules.race import Race
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.ratings import rebuild_ratings
from maze_shared.store.store import Store
from tests.benchmarks import processes
from tests.benchmarks.ours import maze_server
from tests.benchmarks.racer import explore
from tests.benchmarks.report import Line, Spoiled
from tests.benchmarks.wire import fetch
from tests.support.mazes import shortest_route
from tests.support.postgres import postgres_server

_RACES = 100_000
_DISTINCT = 100
_RACERS = 4
_REGULARS = 30
_SECONDS_BETWEEN_SAVES = 0.1
_WORK = f"{_RACES:,} stored races of {_RACERS}"
_COPIES = (
    "INSERT INTO races SELECT id + :by, 'r' || (id + :by) || substr(replay, 8), room,"
    " strftime('%Y-%m-%dT%H:%M:%SZ', started, (id + :by) || ' minutes'),"
    " course, shortest, seed, options, standings FROM races WHERE id <= :distinct",
    "INSERT INTO replays SELECT race + :by, file FROM replays WHERE race <= :distinct",
    "INSERT INTO finishes SELECT race + :by, racer, course, name, place, time_ms"
    " FROM finishes WHERE race <= :distinct",
)
_LEDGER = (
    "INSERT INTO ledger SELECT race, player, place, replay, started, 1500, 1"
    " FROM player_races JOIN races ON id = race ORDER BY race"
)
_PLAYERS = (
    "INSERT INTO players SELECT 'p' || (id - 1), 'racer', id % 10 = 0, id % 499 / 10.0, 2, 40, 10"
    " FROM races WHERE id <= 10000",
    "INSERT INTO player_races SELECT 'p' || ((race * 4 + racer) % 10000), race, racer, place,"
    " time_ms, 4, '' FROM finishes",
    _LEDGER,
    "INSERT INTO season_totals SELECT player, substr(started, 1, 7), count(*) * 7 + min(race) % 31,"
    " count(DISTINCT substr(started, 1, 10)) FROM player_races JOIN races ON id = race"
    " GROUP BY 1, 2",
)


def a_full_store(effort):
    with tempfile.TemporaryDirectory() as folder:
        store = _fill(Store(Path(folder)))
        lines = []
        for flags, least_lines in (([], 10), (["--json"], _RACES), (["--csv"], _RACES * _RACERS)):
            seconds = median(_time(folder, flags, least_lines) for _ in range(effort.rounds))
            measure = " ".join(["maze-lab results", *flags])
            goal = 0.7 if "--csv" in flags else 1
            lines.append(
                Line(_WORK, measure, f"under {goal} s", f"{seconds:.2f} s", seconds < goal)
            )
        lines += _time_pages(store)
        size = Path(store.name).stat().st_size / _RACES / 1000
        lines += _time_merges(store)
    return [*lines, Line(_WORK, "disk", "", f"{size:.1f} kB a race")]


def _time_pages(store):
    """Give the races 10,000 players, and ask a real server for its pages."""
    with closing(sqlite3.connect(store.name)) as db, db:
        for statement in _PLAYERS:
            db.execute(statement)
    lines = []
    with maze_server({"data": Path(store.name).parent}) as server:
        for path in ("/api/leaderboard", "/api/players/p7", "/api/season?player=p7"):
            times = []
            for _ in range(20):
                began = time.perf_counter()
                if len(asyncio.run(fetch(server.port, path))) < 2000:
                    raise Spoiled(f"{path} was nearly empty")
                times.append(1000 * (time.perf_counter() - began))
            work = f"{_WORK}, by 10,000 players"
            lines.append(
                Line(work, f"{path}, worst", "under 50 ms", f"{max(times):.0f} ms", max(times) < 50)
            )
    return lines


def _time_merges(source):
    """A merge at its worst is among a few regulars, since it then changes most of the ledger."""
    lines = []
    for players in (_REGULARS, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(source.name, folder)
            store = Store(Path(folder), patience=60)
            _deal_races(store, players)
            work = f"{_WORK}, by {players:,} players"
            with suppress(pytest.skip.Exception), _in_postgres(store) as url:  # if it is installed
                lines += _time_merge(url, f"{work}, in PostgreSQL")
            lines += _time_merge(Path(folder), f"{work}, in SQLite")
    return lines


@contextmanager
def _in_postgres(store):
    """A copy in a server that may use any core, and has tidied up after so many new rows."""
    processes.unpin()
    with ExitStack() as stack:
        try:
            url = stack.enter_context(postgres_server()).new_database()
        finally:
            processes.pin(processes.LOAD_CORE)
        store.copy_into(Store(url))
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
        yield url


def _deal_races(store, players):
    """Rate each race among random players. Halfway through, p0 becomes somebody new."""
    rng = random.Random(1)
    rows = []
    for race in range(1, _RACES + 1):
        field = rng.sample(range(players), _RACERS)
        field.sort(key=lambda player: player / players + rng.gauss(0, 0.3))
        for place, player in enumerate(field, 1):
            id = "new" if player == 0 and race > _RACES // 2 else f"p{player}"
            rows.append((id, race, place, place))
    with store.database.writing() as db:
        for table in ("players", "player_races", "ledger", "season_totals"):
            db.execute(f"DELETE FROM {table}")
        for table in ("replays", "finishes"):  # a merge reads neither, and they copy slowly
            db.execute(f"DELETE FROM {table} WHERE race > 1")
        db.executemany(f"INSERT INTO player_races VALUES (?, ?, ?, ?, 9, {_RACERS}, '')", rows)
        db.execute(
            "INSERT INTO players SELECT DISTINCT player, 'racer', 0, NULL, NULL, 0, 0"
            " FROM player_races"
        )
        db.execute(_LEDGER)
    rebuild_ratings(store.database)


def _time_merge(where, work):
    """Run the real command, and go on saving rated races beside it, as a server would."""
    store = Store(where, patience=60)
    replay = parse_replay(store.replay("0" + "x" * 19))
    field = [PlayerResult(f"p{n}", "racer", False, n, n, 9, 9, 0, True) for n in (1, 2)]
    flag = "--data" if isinstance(where, Path) else "--store"
    command = [processes.installed("maze-lab"), "merge-players", "p0", "new", "--yes", flag, where]
    saves = []
    began = time.perf_counter()
    with processes.running(command, processes.MEASURED_CORE, stdout=subprocess.DEVNULL) as merge:
        while merge.poll() is None:
            asked = time.perf_counter()
            store.save(f"during{len(saves)}", "main", {}, replay, who_raced=WhoRaced(field))
            saves.append(time.perf_counter() - asked)
            time.sleep(_SECONDS_BETWEEN_SAVES)
        took = time.perf_counter() - began
    merged = store.leaderboards.leaderboard()
    rated = rebuild_ratings(store.database)
    if merge.returncode or rated != _RACES + len(saves):
        raise Spoiled("the merge failed, or a race was lost")
    if merged != store.leaderboards.leaderboard():
        raise Spoiled("a rebuild gave other ratings than the merge")
    slowest = max(saves)
    return [
        Line(work, "merging two players", "under 15 s", f"{took:.1f} s", took < 15),
        Line(work, "a save meanwhile, worst", "under 2 s", f"{slowest:.2f} s", slowest < 2),
    ]


def _fill(store):
    """Some real races, each copied many times, a minute apart."""
    factory = CourseFactory.of(RaceOptions())
    for seed in range(_DISTINCT):
        course = factory.course(seed)
        route = shortest_route(course.maze)
        race = Race(course.maze, factory.options.rules)
        for id in range(_RACERS):
            race.submit(race.enter(id, f"racer {seed + id}"), f"{route[0]}U" * id + route, 0)
        race.advance(factory.options.rules.time_limit_ms)
        replay = record(race, course, datetime.now(UTC))
        store.save(f"{seed:x<20}", "main", factory.options.by_name(), replay)
    with closing(sqlite3.connect(Path(store.name))) as db, db:
        for by in range(_DISTINCT, _RACES, _DISTINCT):
            for copy in _COPIES:
                db.execute(copy, {"by": by, "distinct": _DISTINCT})
    return store


def _time(folder, flags, least_lines):
    command = [processes.installed("maze-lab"), "results", "--data", folder, *flags]
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        with processes.running(command, processes.MEASURED_CORE, stdout=output) as process:
            status = process.wait()
            took = time.perf_counter() - began
        output.seek(0)
        if status or sum(1 for _ in output) < least_lines:
            raise Spoiled("the races were not all listed")
    return took


def seeking(effort):
    """The longest replay that a server keeps. The racer that is followed has half its steps."""
    course = CourseFactory.of(RaceOptions(size=(201, 201))).course(1)
    race = Race(course.maze, Rules(FirstToGoal, 1000, 0, 0, 10**7))
    for id, share in enumerate([2] + [20] * 10, 1):
        steps = "".join(islice(explore(course.maze, id), MAX_RECORDED_STEPS // share))
        race.submit(race.enter(id, f"racer {id}"), steps, 0)
    race.advance(MAX_RECORDED_STEPS // 2)
    race.end(MAX_RECORDED_STEPS // 2)
    replay, began = record(race, course, datetime.now(UTC)), time.perf_counter()
    screen = ReplayScreen(played(replay), print, follow=1)
    opened, seeks = time.perf_counter() - began, []
    for key in ("end", "s-left", "left", "home", "s-right", "end"):
        began = time.perf_counter()
        screen.press(key, 0)
        screen.advance(0)
        screen.draw(Canvas(80, 24, Capabilities()), 0)
        seeks.append(1000 * (time.perf_counter() - began))
    work = f"a replay of {MAX_RECORDED_STEPS:,} steps"
    return [
        Line(work, "seek to frame, worst", "under 50 ms", f"{max(seeks):.0f} ms", max(seeks) < 50),
        Line(work, "opening", "", f"{opened:.1f} s"),
    ]
