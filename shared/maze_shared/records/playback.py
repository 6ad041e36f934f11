"""Running a replay through the real rules."""

from collections.abc import Iterator
from heapq import merge
from itertools import accumulate, repeat

from maze_shared.mazes.routes import shortest
from maze_shared.records.replay import Replay, Run
from maze_shared.rules.pace import to_ms
from maze_shared.rules.race import Race

_STRIDE_MS = 1000  # steps are fed a little at a time, so that a long race takes little memory


def _timed(run: Run) -> Iterator[tuple[int, int, str]]:
    return zip(accumulate(run.waits), repeat(run.id), run.steps, strict=False)


class Playback:
    """The race again, with each step arriving at the time that the replay gives for it."""

    def __init__(self, replay: Replay) -> None:
        self.race = Race(replay.maze(), replay.rules)
        self.now_ms = 0
        self._speed = replay.speed
        self._last_ms = replay.ended_ms
        for run in replay.racers:
            self.race.enter(run.id, run.name, bot=run.bot, now_ms=run.joined_ms)
        self._steps = merge(*map(_timed, replay.racers))
        self._next = next(self._steps, None)

    def advance(self, now_ms: int) -> None:
        self.now_ms = now_ms
        fed_ms = 0
        while self._next and self._next[0] <= min(now_ms, self._last_ms) * self._speed:
            at, id, step = self._next
            if at // self._speed > fed_ms + _STRIDE_MS:
                fed_ms = at // self._speed - 1
                self.race.advance(fed_ms)
            self.race.submit(self.race.entries[id], step, at)
            self._next = next(self._steps, None)
        self.race.advance(now_ms)


def find_fault(replay: Replay) -> str | None:
    """Why the replay is not a true record of a race, or None if it is."""
    playback = Playback(replay)
    playback.advance(replay.ended_ms + 1)
    race = playback.race
    for run in replay.racers:
        entry = race.entries[run.id]
        if run.waits and to_ms(run.waits[0], replay.speed) < run.joined_ms:
            return f"{run.name} steps before joining"
        for number, (claimed, allowed) in enumerate(zip(run.waits, entry.waits, strict=False), 1):
            if claimed != allowed:
                return f"step {number} of {run.name} beats the pace"
        if entry.seq != len(run.steps):
            why = "beats the pace" if entry.waiting and race.mode.ends_ms > replay.ended_ms else ""
            return f"step {entry.seq + 1} of {run.name} {why or 'comes after its race was over'}"
    if race.standings() != replay.standings:
        return "its steps give other standings than the ones that it records"
    if shortest(race.maze) != replay.shortest:
        return "its maze has another shortest route than the one that it records"
    return None
