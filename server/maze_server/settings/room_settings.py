"""A room's options, the course of its next race, and changes, which are tried one at a time."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from msgspec import Struct

from maze_server.people.audience import Audience, Event, Member, NotAllowed
from maze_server.settings.setup import Setup
from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.course import Course
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import RoomOptions, check_room_clashes
from maze_shared.options.settings import for_players, parse_settings, public_settings
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m

_MAX_WAITING_CHANGES = 8

Edit = Callable[[RaceOptions], RaceOptions]


class CourseWanted(Event):
    """Make a course, and answer with `Room.course_made`."""

    options: RaceOptions


class KeptSettings(Struct):
    """What outlasts the server of a room's options."""

    race: RaceOptions
    usual_race: RaceOptions
    usual_room: RoomOptions
    room_once: dict[str, Any]


class _Change(NamedTuple):
    """A host's request that waits for its course to be made."""

    host: Member
    request: str  # the type of the message that asked for it
    edit: Edit
    room: dict[str, Any]
    once: bool


class RoomSettings:
    """`race` and `room` are the options of the next race."""

    def __init__(
        self, audience: Audience, setup: Setup, course: Course | None, kept: KeptSettings | None
    ) -> None:
        kept = kept or KeptSettings(setup.race, setup.race, setup.room, {})
        self.race = kept.race
        self.room = replace(kept.usual_room, **kept.room_once).in_effect
        self._round: Edit | None = None  # how the programme makes a race of the host's options
        self.limited = not setup.solo  # whether the limits for guests apply to changes
        self.servers_hold = setup.is_main and setup.room.hold  # a hold that never lapses
        self._setup = setup
        self._usual_race = kept.usual_race  # what is left when `once` has lapsed
        self._usual_room = kept.usual_room
        self._room_once = kept.room_once
        self._room_for_this_race: dict[str, Any] = {}
        self._audience = audience
        self._course = course if self.race.course_key == setup.race.course_key else None
        self._waiting: deque[_Change] = deque()
        self._trying: RaceOptions | None = None  # those of the first change, until it has a course
        self._public: tuple[object, dict[str, Any]] = None, {}
        if not self._course:
            self._ask_for_course()

    def keep(self) -> KeptSettings:
        return KeptSettings(self.asked_race, self._usual_race, self._usual_room, self._room_once)

    @property
    def asked_race(self) -> RaceOptions:
        """The next race's options, as they are before any round has changed them."""
        return self._usual_race if self._round else self.race

    @property
    def public(self) -> dict[str, Any]:
        if self._public[0] != (self.race, self.room):
            self._public = (self.race, self.room), public_settings(self.race, self.room)
        return self._public[1]

    @property
    def course(self) -> Course | None:
        """The next race's, unless it or a change is still being made."""
        return None if self._waiting else self._course

    def discard_course(self) -> None:
        self._course = None
        self._ask_for_course()

    def race_started(self) -> None:
        self.race = self._in_round(self._usual_race)
        self._course = None
        self._room_for_this_race = self._room_once
        self._room_once = {}
        if not self.race.ghost_is_own_best:
            self._ask_for_course()

    def use_round(self, round: Edit | None) -> None:
        if round is not self._round:
            self._round = round
            self.race = self._in_round(self._usual_race)
            self.discard_course()

    def _in_round(self, options: RaceOptions) -> RaceOptions:
        return self._round(options) if self._round else options

    def race_saved(self) -> None:
        self._room_for_this_race = {}
        self.change_room({})
        if self.race.ghost_is_own_best:  # the race may have set a new best
            self.discard_course()

    def configure(
        self, host: Member, message: m.Configure, check: Callable[[Mapping[str, Any]], None]
    ) -> None:
        """`check` may refuse the changes too."""
        restore = self._setup.race.chosen | asdict(self._setup.room)
        once = bool(message.once)
        try:
            race, room = parse_settings(message.settings, restore, limited=self.limited)
            switched_on = {
                name: value for name, value in asdict(self._usual_room).items() if name != "match"
            }
            check_room_clashes(switched_on | race | room)
            check(race | room)
        except BadInput as error:
            self._refuse(host, "configure", error)
            return
        if race:
            self._queue(_Change(host, "configure", lambda old: old.changed(race), room, once))
            return
        for earlier in self._waiting:  # this one acts at once, and none of them may undo it
            for name in room:
                earlier.room.pop(name, None)
        self.change_room(room, once=once)
        self._audience.send(host, m.Configured())

    def edit(self, host: Member, edit: Edit, *, once: bool) -> None:
        """A change that the server has worked out for `again`."""
        self._queue(_Change(host, "again", edit, {}, once))

    def change_room(self, changes: Mapping[str, Any], *, once: bool = False) -> None:
        if once:
            self._room_once |= changes
        else:
            self._usual_room = replace(self._usual_room, **changes)
            for name in changes:
                self._room_once.pop(name, None)
                self._room_for_this_race.pop(name, None)
        room = replace(self._usual_room, **self._room_for_this_race | self._room_once)
        self.room = room.in_effect

    def drop_lock_and_hold(self) -> str:
        """Say in words which of them went."""
        locked = self.room.locked
        hold = self.room.hold and not self.servers_hold
        if locked or hold:
            self.change_room({"locked": False} | ({"hold": False} if hold else {}))
        lapsed = {"the room is unlocked": locked, "races start without one": hold}
        return " and ".join(words for words, went in lapsed.items() if went)

    def remove_bot(self, bot: HouseBot) -> None:
        def without(options: RaceOptions) -> RaceOptions:
            at = options.bots.index(bot) if bot in options.bots else len(options.bots)
            return replace(options, bots=options.bots[:at] + options.bots[at + 1 :])

        self.race = without(self.race)
        self._usual_race = without(self._usual_race)

    def course_made(self, options: RaceOptions, made: Course | CommandError) -> None:
        """The answer to `CourseWanted`. It is dropped if the options have since changed."""
        if options is self._trying:
            self._trying = None
            change = self._waiting.popleft()
            if isinstance(made, Course):
                self._course = made
                self._accept(change, replace(options, bots=self._edited(change).bots))
            else:
                self._refuse(change.host, change.request, made)
            self._try_next()
        elif options.course_key != self.race.course_key:
            return
        elif isinstance(made, Course):
            self._course = made
            self.race = self.race.with_replay(made)
        else:
            self._fall_back(made)

    def _fall_back(self, error: CommandError) -> None:
        """Options that worked before no longer do, as when their ghost's replay has been pruned."""
        if self.race.course_key == self._setup.race.course_key:
            raise error
        self.race = self._usual_race = self.race.with_course_of(self._setup.race)
        self._audience.announce(
            m.Notice(f"The room's first maze is back: {for_players(error)[0]}.")
        )
        self._ask_for_course()

    def _ask_for_course(self) -> None:
        self._audience.emit(CourseWanted(self.race))

    def _queue(self, change: _Change) -> None:
        if len(self._waiting) >= _MAX_WAITING_CHANGES:
            raise NotAllowed("Nothing was changed: earlier changes are still being made.")
        self._waiting.append(change)
        self._try_next()

    def _try_next(self) -> None:
        while self._waiting and not self._trying:
            change = self._waiting[0]
            try:
                options = self._edited(change)
            except BadInput as error:
                self._refuse(self._waiting.popleft().host, change.request, error)
                continue
            if options.course_key == self.race.course_key:
                self._accept(self._waiting.popleft(), options)
            else:
                self._trying = options
                self._audience.emit(CourseWanted(options))

    def _edited(self, change: _Change) -> RaceOptions:
        return self._in_round(change.edit(self.asked_race))

    def _accept(self, change: _Change, options: RaceOptions) -> None:
        self.race = options.with_replay(self._course) if self._course else options
        if not change.once:
            self._usual_race = change.edit(self._usual_race)
        self.change_room(change.room, once=change.once)
        if change.request == "configure" and change.host in self._audience.everyone:
            self._audience.send(change.host, m.Configured())

    def _refuse(self, host: Member, request: str, error: CommandError) -> None:
        why, option = for_players(error)
        if host in self._audience.everyone:
            refusal = m.Error("not_allowed", f"Nothing was changed: {why}.", None, request, option)
            self._audience.send(host, refusal)
