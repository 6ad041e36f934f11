"""What the next race will be, worked out from the room's parts, and when it starts."""

from maze_server.game.audience import Audience
from maze_server.game.class_bots import ClassBots
from maze_server.game.events import ClassWanted, Terms
from maze_server.game.hunters import Hunters
from maze_server.game.party import Party
from maze_server.game.races import Races
from maze_server.game.register import has_rivals
from maze_server.game.room_settings import RoomSettings
from maze_server.game.seats import Seats
from maze_server.game.setup import Setup
from maze_server.game.speeds import HeadStarts
from maze_shared.mazes.course import Course
from maze_shared.options import daily
from maze_shared.options.party import describe_round
from maze_shared.options.sources import Daily
from maze_shared.protocol import messages as m
from maze_shared.rules.mode import MINOTAUR


class NextRace:
    def __init__(
        self, setup: Setup, seats: Seats, audience: Audience, settings: RoomSettings, races: Races
    ) -> None:
        self.party, self.class_bots = Party(seats), ClassBots(audience)
        self._setup, self._seats, self._audience = setup, seats, audience
        self._settings, self._races, self._hunters = settings, races, Hunters(seats)

    @property
    def has_racers(self) -> bool:
        racers = (seat.member or seat.is_run_by_server for seat in self._seats)
        return bool(self._audience.everyone) and any(racers)

    @property
    def shows_ratings(self) -> bool:
        return self._settings.room.rated and not self._settings.room.head_starts

    @property
    def is_rated(self) -> bool:
        return self._may_be_rated and has_rivals(self._seats.connected())

    @property
    def _may_be_rated(self) -> bool:
        return self._is_open_to_all and self.shows_ratings and self._settings.race.has_goal

    @property
    def _is_open_to_all(self) -> bool:
        """In the server's own room, on a maze that nobody has seen."""
        return self._setup.is_main and not self._setup.solo and self._settings.race.has_fresh_maze

    @property
    def daily_date(self) -> str | None:
        if not isinstance(source := self._settings.race.source, Daily):
            return None
        return source.date or daily.date_of(self._setup.utc_ms())

    @property
    def round(self) -> m.Round:
        match, round = self._races.match, self.party.round
        described = describe_round(self._settings.race, round.name if round else "")
        if round and match and match.is_at_finale:
            described.text = described.text.removesuffix(".") + ", for double points."
        return described

    def head_starts(self) -> HeadStarts | None:
        """A race against a ghost, or for the daily table, is always level."""
        race = self._settings.race
        if not self._settings.room.head_starts or race.daily or race.ghost:
            return None
        return HeadStarts(self._races.speeds, self._seats, has_goal=race.has_goal)

    def follow_party(self, now_ms: int) -> None:
        """Call it between races."""
        self.party.follow(self._races.match, now_ms)
        self._settings.follow_round(self.party.round)

    def ask_the_class(self, now_ms: int, *, in_lobby: bool) -> None:
        if self._setup.has_class and self._audience.everyone and (course := self._settings.course):
            self.class_bots.look_ahead(self._class_wanted(course), now_ms, in_lobby=in_lobby)

    def course_if_due(self, now_ms: int) -> Course | None:
        settings, ids = self._settings, [seat.id for seat in self._seats.connected()]
        hold = settings.room.hold or self.party.chooser is not None
        due = self._races.start_rule.is_due(now_ms, ids, can_race=self.has_racers, hold=hold)
        if not (due and (course := settings.course)):
            return None
        if (date := self.daily_date) and course.seed != daily.seed_of(date):
            settings.discard_course()  # it was made before midnight
            return None
        if self._setup.has_class and not self.class_bots.are_ready(
            self._class_wanted(course), now_ms
        ):
            return None
        return course

    def terms(self, course: Course, now_ms: int) -> Terms:
        races, options, room = self._races, self._settings.race, self._settings.room
        number, countdown_ms = races.number + 1, round(options.countdown * 1000)
        hunter = None
        if options.mode == MINOTAUR:
            hunter = self._hunters.pick(races.match, races.start_rule.idle, number)
        self.party.chooser = None  # the host has not waited for the choice
        return Terms(
            number,
            course,
            options,
            options.rules_on(course, len(self._seats)),
            zero_ms=now_ms + countdown_ms,
            zero_utc_ms=self._setup.utc_ms() + countdown_ms,
            rated=self._may_be_rated,
            announced_rated=self.is_rated,
            listed=self._setup.is_main or room.listed,
            daily=self.daily_date,
            class_bots=self.class_bots.bots,
            head_starts=self.head_starts(),
            hunter=hunter,
            round=self.round if room.party or not options.has_goal else None,
            party=room.party,
            for_season=self._is_open_to_all,
        )

    def _class_wanted(self, course: Course) -> ClassWanted:
        return ClassWanted(self._races.number + 1, course, self._settings.race.rules)
