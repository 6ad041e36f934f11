"""A class's final: a race waits until all its bots' steps are known, and then shows them."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from maze_server.programmes.plain import Job, Programme, RoomParts, Script, ScriptsWanted
from maze_server.race.live_race import LiveRace
from maze_server.race.plan import Plan
from maze_shared.errors import BadOption
from maze_shared.mazes.course import Course
from maze_shared.modes import MODES, USUAL_MODE
from maze_shared.options.option import clash_error

_LOOK_AGAIN_MS = 2000  # for a changed hand-in
_FRESH_MS = 500  # a race starts only on an answer that is this new
_SLOW_MS = 1000


def check_fits_a_class(options: Mapping[str, Any]) -> None:
    """Steps can be worked out beforehand only where no racer can affect another."""
    if options.get("teams"):
        raise clash_error("class", "teams")
    if options.get("party") or MODES[options.get("mode") or USUAL_MODE.name].racers_meet:
        raise BadOption("a class's bots only race to a goal: drop --mode and --party", "mode")


class Final(Programme):
    """Each hand-in has a seat."""

    warns_blind_watchers: ClassVar = False

    def __init__(self, room: RoomParts) -> None:
        super().__init__(room)
        self._scripts: list[Script] | None = None  # until the first answer
        self._wanted: ScriptsWanted | None = None
        self._waiting = False
        self._for_the_start = False  # whether it last asked because a race was due
        self._since_ms = 0  # when it last asked, or was answered

    def check_settings(self, changes: Mapping[str, Any]) -> None:
        check_fits_a_class(changes)

    def follow(self, now_ms: int, *, in_lobby: bool) -> None:
        super().follow(now_ms, in_lobby=in_lobby)
        if self.room.audience.everyone and (course := self.room.settings.course):
            wanted = self._wanted_on(course)
            is_stale = in_lobby and now_ms - self._since_ms >= _LOOK_AGAIN_MS
            if wanted != self._wanted or is_stale:
                self._ask(wanted, now_ms, for_the_start=False)
        if in_lobby and self._scripts is not None:
            names = {script.player: script.name for script in self._scripts}
            self.room.entrance.seat_scripted(names, now_ms)

    def obstacle(self, now_ms: int) -> str:
        is_slow = self._waiting and now_ms - self._since_ms >= _SLOW_MS
        return "The class's bots are working out their steps." if is_slow else ""

    def is_ready(self, course: Course, now_ms: int) -> bool:
        """The hand-ins are looked at once more first."""
        if not super().is_ready(course, now_ms):
            return False
        wanted = self._wanted_on(course)
        is_fresh = self._for_the_start and now_ms - self._since_ms <= _FRESH_MS
        if wanted != self._wanted or not is_fresh:
            self._ask(wanted, now_ms, for_the_start=True)
        return not self._waiting

    def plan(self, course: Course, now_ms: int) -> Plan:
        plan = super().plan(course, now_ms)
        # If every step is settled beforehand, a watcher can give nothing away.
        if self._scripts and all(seat.is_run_by_server for seat in self.room.seats):
            plan.blind_words = None
            if plan.rules.fog:
                plan.closed_words = "Watchers see all of this race. You are in the next."
        return plan

    def started(self, live: LiveRace) -> None:
        super().started(live)
        for script in self._scripts or ():
            for seat in self.room.seats.of_player(script.player):
                live.race.submit(live.race.entries[seat.id], script.steps, 0)

    def _wanted_on(self, course: Course) -> ScriptsWanted:
        return ScriptsWanted(self.room.races_started + 1, course, self.room.settings.race.rules)

    def _ask(self, wanted: ScriptsWanted, now_ms: int, *, for_the_start: bool) -> None:
        if self._waiting:
            return
        assert self.room.run_scripts
        self._wanted = wanted
        self._waiting = True
        self._since_ms = now_ms
        self._for_the_start = for_the_start
        self.room.audience.emit(Job(partial(self.room.run_scripts, wanted), self._answered))

    def _answered(self, scripts: list[Script], now_ms: int) -> None:
        self._scripts = scripts
        self._waiting = False
        self._since_ms = now_ms
