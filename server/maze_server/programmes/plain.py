"""Plain races, one after another. Every other programme is this one with some parts changed."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

from maze_server.match.head_starts import HeadStarts
from maze_server.match.match import PLAIN_SCORING, Match
from maze_server.match.teams import fill_teams
from maze_server.people.audience import Audience, Event, NotAllowed
from maze_server.people.entrance import Entrance
from maze_server.people.seats import Seat, Seats
from maze_server.people.start_rule import StartRule
from maze_server.programmes.ghost import Ghost
from maze_server.race.live_race import LiveRace
from maze_server.race.plan import Plan, Stakes
from maze_server.race.record import has_rivals
from maze_server.settings.room_settings import Edit, RoomSettings
from maze_server.settings.setup import Setup
from maze_shared.errors import BadOption
from maze_shared.mazes.course import Course
from maze_shared.modes import USUAL_MODE
from maze_shared.options.daily import date_of
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import check_room_clashes
from maze_shared.options.settings import describe_settings
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import COLOURS
from maze_shared.rules.entry import Role
from maze_shared.rules.mode import Candidate, Rules

ProgrammeRequest = m.Lantern | m.Choose | m.Wait
_HOUSE_HUNTER = HouseBot("astar", 4)


class ScriptsWanted(NamedTuple):
    """A race for which some racers' steps are to be worked out beforehand."""

    number: int
    course: Course
    rules: Rules


class Script(NamedTuple):
    """All the steps that one racer will take."""

    player: str
    name: str
    steps: str
    problem: str = ""  # why they do not reach the goal, in words that go on from its name


RunScripts = Callable[[ScriptsWanted], Awaitable[list[Script]]]


class Job(Event):
    """Await some work, and then pass its result and the time to `done`, through `Room.call`."""

    work: Callable[[], Awaitable[Any]]
    done: Callable[[Any, int], None]


@dataclass
class RoomParts:
    """What a programme may read and use of its room."""

    setup: Setup
    audience: Audience
    seats: Seats
    entrance: Entrance
    start_rule: StartRule
    settings: RoomSettings
    run_scripts: RunScripts | None = None
    match: Match | None = None  # the one that the next race belongs to
    races_started: int = 0


class OwnLobby(NamedTuple):
    """The fields of `lobby` that differ from one member to the next."""

    waiting: str = ""
    note: str = ""
    ask: str = ""
    again: bool | None = None
    can_wait: bool | None = None
    can_restart: bool | None = None
    can_change_team: bool | None = None


Describer = Callable[[Seat, OwnLobby, bool], OwnLobby]  # told whether the start waits for that seat


class Programme:
    """A room has one, and changes it only between races."""

    scoring: ClassVar = PLAIN_SCORING
    warns_blind_watchers: ClassVar = True  # as they join a room that has fog
    allows_again: ClassVar = True
    bot_names: ClassVar[tuple[str, ...]] = ()  # for house bots, in place of their strategies

    def __init__(self, room: RoomParts) -> None:
        self.room = room
        self.round: Edit | None = None  # how the next race differs from what the host chose
        self.limited_host: Seat | None = None  # someone who may start races with no key
        self._is_racing = False

    def keep(self) -> Mapping[str, Any]:
        """What must outlast the server, as plain data."""
        return {}

    def restore(self, kept: Mapping[str, Any]) -> None:
        """From `keep`."""

    # Between races

    def follow(self, now_ms: int, *, in_lobby: bool) -> None:
        """Catch up with the room. It is called after any change, and once a second."""
        if in_lobby:
            self._is_racing = False
            self.room.settings.use_round(self.round)
            self.room.entrance.seat_house_bots(self.house_bots(), self.bot_names)
            self._fill_teams()

    def joined(self) -> None:
        """Someone has come in, and is about to be welcomed."""
        if self.room.settings.room.teams:
            self._fill_teams()

    def house_bots(self) -> Sequence[HouseBot]:
        return self.room.settings.race.bots

    def house_bot_kicked(self, bot: HouseBot) -> None:
        self.room.settings.remove_bot(bot)

    def check_settings(self, changes: Mapping[str, Any]) -> None:
        """Raise BadOption for any that the programme cannot race with."""
        settings = self.room.settings
        if changes.get("teams", settings.room.teams) == settings.room.teams:
            return
        if self.room.match and (self.room.match.counted or self._is_racing):
            raise BadOption("the teams stay as they are in a match: start over first", "teams")
        now = {"daily": settings.asked_race.daily, "ghost": settings.asked_race.ghost}
        check_room_clashes({**now, **changes, "party": False})

    def obey(self, seat: Seat, request: ProgrammeRequest, now_ms: int) -> None:
        raise NotAllowed("This room's races have no use for that.")

    @property
    def holds_start(self) -> bool:
        return False

    @property
    def dwells_on_results(self) -> bool:
        """Whether each race's results stay for as long as a podium does."""
        return False

    def obstacle(self, now_ms: int) -> str:
        """What the programme keeps the start waiting for, in words."""
        return ""

    def is_ready(self, course: Course, now_ms: int) -> bool:
        """Whether a race that is due can start on this course."""
        return True

    # What the next race is

    @property
    def shows_ratings(self) -> bool:
        options = self.room.settings.room
        return options.rated and not (options.head_starts or options.teams)

    @property
    def stakes(self) -> Stakes:
        setup = self.room.setup
        settings = self.room.settings
        # It is in the server's own room, on a maze that nobody has seen.
        is_open_to_all = setup.is_main and not setup.solo and settings.race.has_fresh_maze
        mode = settings.race.mode_type
        rated = is_open_to_all and self.shows_ratings and mode.can_be_rated
        each_alone = not (settings.room.teams or mode.sides_are_teams)
        return Stakes(
            rated=rated,
            promised_rating=rated and has_rivals(self.room.seats.connected()),
            for_month=is_open_to_all and each_alone,
            timed=each_alone and not (mode.ranks_by_score or self._is_handicapped),
            listed=setup.is_main or settings.room.listed,
        )

    @property
    def shows_card(self) -> bool:
        """A plain race needs no explaining."""
        return self.room.settings.race.mode_type is not USUAL_MODE

    def card(self, options: RaceOptions, role: Role | None) -> m.Round:
        mode = options.mode_type
        card = mode.card(role, fog=bool(options.fog), gems=bool(options.gems))
        if mode.hunter and self.room.settings.room.teams:
            card.text += f" The {mode.hunter.title} cannot catch its own team."
        return card

    @property
    def _is_handicapped(self) -> bool:
        """A race against a ghost, or for the daily table, is always level."""
        race = self.room.settings.race
        return self.room.settings.room.head_starts and not (race.ghost or race.daily)

    def head_starts(self) -> HeadStarts | None:
        """Where sides are teams, a smaller one is always helped."""
        mode = self.room.settings.race.mode_type
        if not (self._is_handicapped or mode.sides_are_teams):
            return None
        return HeadStarts(mode, self.room.seats, by_speed=self._is_handicapped)

    def describe(self, lobby: m.Lobby, now_ms: int) -> None:
        """Fill in what `lobby` says to everyone of the next race."""
        lobby.rated = self.stakes.promised_rating
        lobby.round = self.card(self.room.settings.race, None)
        lobby.show_round = self.shows_card or None
        words = describe_settings(lobby.settings)
        if lobby.match:
            words.insert(0, f"round {lobby.match.race} of {lobby.match.of}")
        if lobby.fixed_seed:
            words.append("a set maze")
        if lobby.rated or len(self.room.seats) > 1:
            words.append("rated" if lobby.rated else "unrated")
        lobby.next = f"Next: {', '.join(words)}"

    def describer(self) -> Describer:
        """A function that adds what `lobby` says to one racer alone."""
        match = self.room.match
        today = date_of(self.room.setup.utc_ms())
        for_month = self.stakes.for_month
        people = sum(1 for seat in self.room.seats if seat.counted_player and not seat.bot)

        def describe(seat: Seat, own: OwnLobby, is_awaited: bool) -> OwnLobby:
            if not match or seat in match.totals or seat.bot or self.room.setup.solo:
                return own
            if self.room.settings.room.teams:
                note = "A match in teams does not count for the leaderboard."
            elif not self.room.setup.is_main:
                note = "Only matches in the server's own room count for the month."
            elif not (for_month and match.for_month):
                note = "Only matches on new mazes, with everyone alone, count for the month."
            elif not seat.player:
                note = "You are a guest, with no key or secret, so you enter no table."
            elif not seat.counted_player:
                note = "A second seat on one device earns nothing for the month."
            elif seat.facts.has_match and seat.facts.date == today:
                note = "You have had today's match, so another adds nothing to your month."
            elif people < 2:
                note = "This match counts for your month if a second person plays."
            else:
                note = "This match counts for your month."
            return own._replace(note=note)

        return describe

    def plan(self, course: Course, now_ms: int) -> Plan:
        self._fill_teams()
        room = self.room
        options = room.settings.race
        countdown_ms = round(options.countdown * 1000)
        plan = Plan(
            number=room.races_started + 1,
            course=course,
            options=options,
            rules=options.rules_on(course, len(room.seats)),
            zero_ms=now_ms + countdown_ms,
            zero_utc_ms=room.setup.utc_ms() + countdown_ms,
            stakes=self.stakes,
            hunter=self._hunter(),
            blind_words=options.mode_type.blind_words,
        )
        if room.settings.room.teams:
            plan.closed_words = "The teams have set off. You are in the next race."
        if self.shows_card:
            roles = None, options.mode_type.racer, options.mode_type.hunter
            plan.cards = {role: self.card(options, role) for role in roles}
        if head_starts := self.head_starts():
            plan.head_start = partial(head_starts.of, course)
        return plan

    def started(self, live: LiveRace) -> None:
        """Its countdown has begun. This is the time to give it extras."""
        self._is_racing = True
        if live.plan.course.ghost:
            live.extras.append(Ghost(live, live.plan.course.ghost, self.room.seats.new_id()))

    def active_people(self) -> list[Seat]:
        """Those who are neither away nor idle, the longest seated first."""
        people = (seat for seat in self.room.seats if seat.member and not seat.bot)
        return [seat for seat in people if seat.id not in self.room.start_rule.idle]

    def _fill_teams(self) -> None:
        fill_teams(list(self.room.seats), self.room.settings.room.teams)

    def _hunter(self) -> Seat | None:
        seats = self.room.seats
        mode = self.room.settings.race.mode_type
        if not mode.hunter:
            return None
        totals = self.room.match.totals if self.room.match else {}
        candidates = [
            Candidate(seat.id, totals[seat].points if seat in totals else 0, seat.hunted_in)
            for seat in self.active_people()
        ]
        if chosen := mode.choose_hunter(candidates):
            return seats.by_id(chosen.id)
        name = seats.free_name(mode.hunter.title)
        colour = COLOURS.index("brown")
        return Seat(seats.new_id(), name, True, _HOUSE_HUNTER, name=name, colour=colour)
