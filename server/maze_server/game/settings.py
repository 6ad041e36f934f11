"""A room's settings, and the host's changes to them, which are tried one at a time."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from maze_server.game.audience import Audience
from maze_server.game.events import ChangeWanted, CourseWanted, Member
from maze_shared.errors import BadInput
from maze_shared.mazes.grid import Course
from maze_shared.options.guest_limits import guest_options, split_settings, without_nils
from maze_shared.options.race_options import RaceOptions, changed_options
from maze_shared.options.room_options import RoomOptions, public_settings

_MAX_WAITING_CHANGES = 8


class _Change(NamedTuple):
    host: Member
    race: dict[str, Any]
    room: dict[str, Any]


class Settings:
    def __init__(
        self, audience: Audience, race: RaceOptions, room: RoomOptions, *, limited: bool
    ) -> None:
        self.race, self.room = race, room  # for the next race
        self.course: Course | None = None  # likewise, once it has been made
        self.opened_room = room
        self._opened_race = race
        self._audience = audience
        self._limited = limited
        self._waiting: deque[_Change] = deque()
        self._trying: RaceOptions | None = None
        self._public: dict[str, Any] | None = None

    @property
    def public(self) -> dict[str, Any]:
        self._public = self._public or public_settings(self.race, self.room)
        return self._public

    def take_course(self) -> Course | None:
        """The next race's course, unless it or a change is still being made."""
        if self._trying or not self.course:
            return None
        course, self.course = self.course, None
        self._audience.emit(CourseWanted(self.race))
        return course

    def offer(self, course: Course, options: RaceOptions) -> None:
        if options == self.race:
            self.course = course

    def configure(self, host: Member, settings: object) -> None:
        try:
            race, room = split_settings(settings)
            if self._limited:
                guest_options(race)
            if race and len(self._waiting) >= _MAX_WAITING_CHANGES:
                raise BadInput("earlier changes are still being made")
        except BadInput as error:
            self._refuse(host, str(error))
            return
        if race:
            self._waiting.append(_Change(host, race, room))
            self._try_next()
            return
        for earlier in self._waiting:  # none of them may undo this one
            for name in room:
                earlier.room.pop(name, None)
        self.change_room(room)

    def change_tried(self, outcome: tuple[Course, RaceOptions] | str) -> None:
        """The course and the final options of the change being tried, or why there are none."""
        assert self._trying
        self._trying, change = None, self._waiting.popleft()
        if isinstance(outcome, str):
            self._refuse(change.host, outcome)
        else:
            self.course, self.race = outcome
            self.change_room(change.room)
        self._try_next()

    def change_room(self, changes: Mapping[str, Any]) -> None:
        restored = {name: getattr(self.opened_room, name) for name in changes}
        self.room = replace(self.room, **restored | without_nils(changes))
        self._public = None

    def _try_next(self) -> None:
        while self._waiting and not self._trying:
            change = self._waiting[0]
            try:
                options = changed_options(self.race, self._opened_race, change.race)
            except BadInput as error:
                self._refuse(self._waiting.popleft().host, str(error))
                continue
            if options == self.race:
                self.race = options
                self.change_room(self._waiting.popleft().room)
            else:
                self._trying = options
                self._audience.emit(ChangeWanted(options))

    def _refuse(self, host: Member, why: str) -> None:
        if host in self._audience.everyone:
            self._audience.forbid(host, f"Nothing was changed: {why}.")
