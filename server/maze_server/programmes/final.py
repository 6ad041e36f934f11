"""A class's final: its bots' steps are worked out beforehand, and then shown to everyone."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from maze_server.people.seats import Seat
from maze_server.programmes.plain import (
    Describer,
    Job,
    OwnLobby,
    Programme,
    RoomParts,
    Script,
    ScriptsWanted,
)
from maze_server.race.extra import Extra
from maze_server.race.live_race import LiveRace
from maze_server.race.plan import Plan, Stakes
from maze_shared.errors import BadOption
from maze_shared.formatting import race_time
from maze_shared.mazes.course import Course
from maze_shared.modes import MODES, USUAL_MODE
from maze_shared.options.option import clash_error
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry
from maze_shared.rules.pace import to_ms

LAST_LOOK_MS = 2000  # at the maze, after the last bot has stopped short of the goal
_LOOK_AGAIN_MS = 2000  # for a changed hand-in
_FRESH_MS = 500  # a race starts only on an answer that is this new
_SLOW_MS = 1000
_FOR_FUN = "You race for fun: only the class's bots take places."


def check_fits_a_class(options: Mapping[str, Any]) -> None:
    """Steps can be worked out beforehand only where no racer can affect another."""
    if options.get("teams"):
        raise clash_error("class", "teams")
    if options.get("party") or MODES[options.get("mode") or USUAL_MODE.name].racers_meet:
        raise BadOption("a class's bots only race to a goal: drop --mode and --party", "mode")


class Final(Programme):
    """Each hand-in has a seat. Anyone else could have watched, and so races only for fun."""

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
        room = self.room
        if room.audience.everyone and (course := room.settings.course):
            wanted = self._wanted_on(course)
            is_stale = in_lobby and now_ms - self._since_ms >= _LOOK_AGAIN_MS
            if wanted != self._wanted or is_stale:
                self._ask(wanted, now_ms, for_the_start=False)
        if in_lobby and self._scripts is not None:
            names = {script.player: script.name for script in self._scripts}
            room.entrance.seat_scripted(names, now_ms)
        room.start_rule.never_awaited = {seat.id for seat in room.seats if self._is_for_fun(seat)}

    @property
    def dwells_on_results(self) -> bool:
        return bool(self._scripts)

    @property
    def stakes(self) -> Stakes:
        """With no hand-ins yet, people race each other, but for nothing that lasts."""
        stakes = super().stakes._replace(for_month=False)
        return stakes if self._scripts else Stakes(listed=stakes.listed)

    def obstacle(self, now_ms: int) -> str:
        is_slow = self._waiting and now_ms - self._since_ms >= _SLOW_MS
        return "The class's bots are working out their steps." if is_slow else ""

    def describer(self) -> Describer:
        def describe(seat: Seat, own: OwnLobby, is_awaited: bool) -> OwnLobby:
            return own._replace(note=_FOR_FUN if self._is_for_fun(seat) else "")

        return describe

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
        plan.blind_words = None
        plan.only_server_run_count = bool(self._scripts)
        return plan

    def started(self, live: LiveRace) -> None:
        super().started(live)
        scripts: dict[Entry, Script] = {}
        for script in self._scripts or ():
            for seat in self.room.seats.of_player(script.player):
                entry = live.race.entries[seat.id]
                scripts[entry] = script
                live.race.submit(entry, script.steps, 0)
        if scripts:
            live.extras.append(_Showing(live, scripts))

    def _is_for_fun(self, seat: Seat) -> bool:
        return bool(self._scripts) and not seat.is_run_by_server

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


class _Showing(Extra):
    """It says why each bot has stopped, and ends the race once all have."""

    def __init__(self, live: LiveRace, scripts: Mapping[Entry, Script]) -> None:
        self._live = live
        self._scripts = scripts
        self._stopped: set[Entry] = set()

    def tick(self) -> None:
        live = self._live
        race = live.race
        if race.clock_ms <= 0 or live.over:
            return
        for entry in race.entries.values():
            has_stopped = entry.stopped or (entry in self._scripts and not entry.waiting)
            if has_stopped and entry not in self._stopped:
                self._stopped.add(entry)
                race.has_milestone = True
                if entry.for_fun:
                    words = f"You made it in {race_time(entry.time_ms)} s. {_FOR_FUN}"
                    live.feed.tell(entry, m.Notice(words))
        counted = [entry for entry in race.entries.values() if not entry.for_fun]
        last_ms = max((to_ms(entry.stepped_at, race.rules.speed) for entry in counted), default=0)
        if self._stopped.issuperset(counted) and race.clock_ms >= last_ms + LAST_LOOK_MS:
            live.stop()

    def add_to_row(self, row: m.Player, entry: Entry) -> None:
        script = self._scripts.get(entry)
        if script and entry.time_ms is None and (entry in self._stopped or self._live.over):
            row.out = script.problem or None
