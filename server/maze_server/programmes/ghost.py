"""A ghost: an earlier run, shown beside a race and never in it."""

from bisect import bisect_right

from maze_server.race.extra import Extra
from maze_server.race.live_race import LiveRace
from maze_server.race.record import Saved
from maze_shared.formatting import time_against
from maze_shared.mazes import course
from maze_shared.names import clip
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry, Result, Side
from maze_shared.rules.step import Start
from maze_shared.store.details import WhoRaced

_NAME_COLUMNS = 10  # so that " ghost" still fits in a name


class Ghost(Extra):
    """It has an entry that the feed shows, and that the race's rules never see."""

    def __init__(self, live: LiveRace, run: course.Ghost, id: int) -> None:
        maze = live.race.maze
        name = f"{clip(run.name, _NAME_COLUMNS)} ghost"
        role = live.race.mode.racer
        self._entry = Entry(id, name, maze, run.speed, role, Start(maze.start), Side(id))
        self._entry.bot = True
        self._live = live
        self._run = run
        live.feed.show(self._entry)

    def tick(self) -> None:
        entry = self._entry
        race = self._live.race
        due = bisect_right(self._run.beats, self._live.clock_ms * self._run.speed)
        for step in self._run.steps[entry.seq : due]:
            entry.racer.take(step)
            entry.seq += 1
            race.moved[entry.id] = entry
            race.has_milestone |= entry.racer.picked_up
            if entry.seq == len(self._run.steps):
                entry.time_ms = self._run.time_ms
                race.has_milestone = True

    def add_to_row(self, row: m.Player, entry: Entry) -> None:
        if entry is self._entry:
            row.ghost = True
            row.ready = True
            row.connected = True
            row.time_ms = entry.time_ms

    def add_to_win(self, win: m.Win) -> None:
        if self._run.time_ms < win.time_ms:
            win.text = "The ghost wins"
            win.ghost_won = True

    def add_to_record(self, who_raced: WhoRaced) -> WhoRaced:
        return who_raced._replace(ghost_ms=self._run.time_ms)

    def add_to_results(self, results: m.Results) -> None:
        results.ghost = m.Best(self._run.name, self._run.time_ms)

    def add_to_summary(self, summary: m.Summary, result: Result, saved: Saved) -> None:
        if result.entry.time_ms is not None:
            behind_ms = result.entry.time_ms - self._run.time_ms
            summary.lines.append(time_against(behind_ms, "the ghost", "You beat the ghost"))
