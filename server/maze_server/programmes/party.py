"""A party: five different rounds with head starts, of which last place picks the last."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, ClassVar

from maze_server.match.match import Scoring
from maze_server.people.audience import Audience, Member, NotAllowed
from maze_server.people.seats import Seat
from maze_server.programmes.plain import Describer, OwnLobby, Programme, ProgrammeRequest, RoomParts
from maze_server.race.extra import Bonus, Extra
from maze_server.race.live_race import LiveRace
from maze_server.race.plan import Plan
from maze_server.race.record import Saved
from maze_shared.mazes.course import Course
from maze_shared.modes.expedition import Expedition
from maze_shared.modes.minotaur import Minotaur
from maze_shared.modes.rush import Rush
from maze_shared.names import isolated
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import ROOM_OPTIONS
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import HINT_TILES, MAX_TICK_ROWS
from maze_shared.rules.entry import Entry, Result, Role
from maze_shared.rules.mode import Feat

CHOOSING_MS = 10_000
MOST_WAITS = 2  # before one round
_CARD_SECONDS = 5  # the countdown is long enough to read the round's card
_COMPANY = (HouseBot("floodfill", 3), HouseBot("dfs", 6))  # for someone who starts a party alone
_LANTERN = Feat("Lantern bearer", "Lit the way home for {}.", "racer")
_PROGRESS_EVERY_MS = 1000
_PROGRESS_LATE_MS = 2000


@dataclass(frozen=True)
class PartyRound:
    """One round: its name, and the options that it fixes."""

    name: str
    options: dict[str, Any]

    def __call__(self, usual: RaceOptions) -> RaceOptions:
        """Its options. The host's pace, seed, times and house bots hold in every round."""
        fixed = ROOM_OPTIONS["party"].excludes
        own = {name: value for name, value in usual.chosen.items() if name not in fixed}
        options = RaceOptions.of({"countdown": _CARD_SECONDS} | self.options | own)
        if "grace" in own:
            return options
        # A grace that the host did not choose ends as soon as nobody is trying.
        return replace(options, given=options.given - {"grace"})


_SHORT = {"algorithm": "kruskal", "grace": 12, "time_limit": 90}
ROUNDS = (
    PartyRound("Sprint", _SHORT | {"size": (21, 15)}),
    PartyRound("Fog race", _SHORT | {"size": (25, 17), "loops": 0.5, "fog": 3, "speed": 12}),
    PartyRound(Rush.title, {"mode": Rush.name}),
    PartyRound(Minotaur.title, {"mode": Minotaur.name}),
)
# With teams, it takes the place of the fog race.
_EXPEDITION = PartyRound(Expedition.title, _SHORT | {"mode": Expedition.name, "size": (25, 17)})
TEAM_ROUNDS = (ROUNDS[0], _EXPEDITION, *ROUNDS[2:])
FINALES = (
    PartyRound("The big maze", _SHORT | {"size": (39, 21)}),
    PartyRound("Gem hunt", _SHORT | {"size": (25, 17), "loops": 0.5, "gems": 3}),
    PartyRound("The last rush", {"mode": Rush.name, "time_limit": 45}),
)


class Party(Programme):
    """Its match's count of races says which round is next."""

    scoring: ClassVar = Scoring(last_race_times=2, latecomers_catch_up=True)
    warns_blind_watchers: ClassVar = False
    allows_again: ClassVar = False
    bot_names: ClassVar = ("Beep", "Zip", "Bolt", "Dot", "Fizz", "Tick", "Whiz", "Nut")

    def __init__(self, room: RoomParts) -> None:
        super().__init__(room)
        self._round = ROUNDS[0]
        self._finale: int | None = None  # once it has been settled
        self._chooser: Seat | None = None
        self._chosen_by_ms: int | None = None
        self._company: tuple[HouseBot, ...] = ()
        self._lanterns: _Lanterns | None = None  # of the latest race

    def keep(self) -> Mapping[str, Any]:
        host = self.limited_host.id if self.limited_host else 0
        return {"finale": self._finale, "company": self._company, "host": host}

    def restore(self, kept: Mapping[str, Any]) -> None:
        self._finale = kept.get("finale")
        self._company = tuple(HouseBot(*bot) for bot in kept.get("company", ()))
        self.limited_host = self.room.seats.by_id(kept.get("host", 0))

    @property
    def _rounds_played(self) -> int:
        return self.room.match.counted if self.room.match else 0

    def follow(self, now_ms: int, *, in_lobby: bool) -> None:
        self._find_host()
        if in_lobby and self._rounds_played < len(ROUNDS):
            rounds = TEAM_ROUNDS if self.room.settings.room.teams else ROUNDS
            self._round = rounds[self._rounds_played]
            self._finale = self._chooser = self._chosen_by_ms = None
        elif in_lobby:
            self._follow_the_pick(now_ms)
            self._round = FINALES[self._finale or 0]
        self.round = self._round
        super().follow(now_ms, in_lobby=in_lobby)

    def joined(self) -> None:
        super().joined()
        self._find_host()

    def house_bots(self) -> Sequence[HouseBot]:
        return super().house_bots() or self._company

    def house_bot_kicked(self, bot: HouseBot) -> None:
        super().house_bot_kicked(bot)
        self._company = tuple(other for other in self._company if other != bot)

    def obey(self, seat: Seat, request: ProgrammeRequest, now_ms: int) -> None:
        if isinstance(request, m.Choose):
            self._choose(seat, request.n)
        elif isinstance(request, m.Wait):
            self._wait_for(seat)
        elif self._lanterns:
            self._lanterns.give(seat, request.id)
        else:
            raise NotAllowed("A lantern is for a race that is still on.")

    @property
    def holds_start(self) -> bool:
        return self._chooser is not None

    def obstacle(self, now_ms: int) -> str:
        if not self._chooser:
            return ""
        *others, last = (finale.name for finale in FINALES)
        return f"{isolated(self._chooser.name)} picks the finale: {', '.join(others)} or {last}."

    @property
    def shows_card(self) -> bool:
        return True

    def card(self, options: RaceOptions, role: Role | None) -> m.Round:
        card = super().card(options, role)
        if not (role and role.hunts):
            card.name = self._round.name
        if self._round in FINALES:
            card.text += " It is for double points."
        return card

    def describe(self, lobby: m.Lobby, now_ms: int) -> None:
        super().describe(lobby, now_ms)
        if lobby.match:
            lobby.next = f"Next: round {lobby.match.race} of {lobby.match.of}"
        if self._chooser and self._chosen_by_ms:
            lobby.chooser = self._chooser.id
            lobby.choose_in_ms = max(self._chosen_by_ms - now_ms, 0)
            lobby.choices = [self._choice(finale) for finale in FINALES]

    def describer(self) -> Describer:
        describe_plainly = super().describer()
        is_alone = len(self.room.seats.connected()) == 1 and not self.room.setup.solo
        ask = ""
        if is_alone and not self._rounds_played:
            ask = "Nobody else has joined yet. Start the party on your own?"

        def describe(seat: Seat, own: OwnLobby, is_awaited: bool) -> OwnLobby:
            can_wait = is_awaited and self._can_wait(seat)
            own = describe_plainly(seat, own, is_awaited)
            return own._replace(ask=ask, can_wait=can_wait or None)

        return describe

    def plan(self, course: Course, now_ms: int) -> Plan:
        if not self._rounds_played:
            self._company = _COMPANY if len(self.room.seats.connected()) == 1 else ()
            self.room.entrance.seat_house_bots(self.house_bots(), self.bot_names)
        elif self._round in FINALES:  # the host may not have waited for the pick
            self._settle_finale(self._finale or 0)
        plan = super().plan(course, now_ms)
        if not plan.rules.mode.ranks_by_score:
            plan.blind_words = "They are in the fog. This is how far they have come."
        return plan

    def started(self, live: LiveRace) -> None:
        super().started(live)
        self._lanterns = _Lanterns(live)
        live.extras.append(self._lanterns)
        if live.plan.rules.fog and not live.plan.rules.mode.ranks_by_score:
            live.extras.append(_Progress(live, self.room.audience))

    def _find_host(self) -> None:
        """In the server's own room, the first person in is host until they give up their seat."""
        seats = self.room.seats
        if self.room.setup.is_main and not (self.limited_host and self.limited_host in seats):
            people = (seat for seat in seats if seat.member and not seat.bot)
            self.limited_host = next(people, None)

    def _follow_the_pick(self, now_ms: int) -> None:
        if self._finale is not None or self.room.start_rule.returning(now_ms):
            return
        assert self.room.match
        self._chosen_by_ms = self._chosen_by_ms or now_ms + CHOOSING_MS
        active = set(self.active_people())
        if now_ms >= self._chosen_by_ms:
            self._settle_finale(0)
        elif self._chooser not in active:
            last_first = reversed(self.room.match.in_order())
            self._chooser = next((seat for seat in last_first if seat in active), None)

    def _settle_finale(self, n: int) -> None:
        self._finale = n
        self._chooser = None

    def _choice(self, finale: PartyRound) -> m.Round:
        return m.Round(finale.name, super().card(RaceOptions.of(finale.options), None).text)

    def _choose(self, seat: Seat, n: int) -> None:
        if n == self._finale:
            return  # it was sent twice
        if not self._chooser:
            raise NotAllowed("There is no finale to pick just now.")
        if seat is not self._chooser:
            raise NotAllowed("Last place picks the finale.")
        if n not in range(len(FINALES)):
            raise NotAllowed(f"A finale's number is from 0 to {len(FINALES) - 1}.")
        self._settle_finale(n)

    def _can_wait(self, seat: Seat) -> bool:
        rule = self.room.start_rule
        has_waits_left = seat.id not in rule.waits and len(rule.waits) < MOST_WAITS
        return rule.starts_ms is not None and has_waits_left

    def _wait_for(self, seat: Seat) -> None:
        if self._can_wait(seat):
            self.room.start_rule.waits.add(seat.id)
            self.room.audience.announce(m.Notice(f"{isolated(seat.name)} needs a moment."))
        elif seat.id not in self.room.start_rule.waits:
            raise NotAllowed(
                "While a party's clock runs, two racers can each ask once for more time."
            )


class _Lanterns(Extra):
    """Each finisher sees the whole race, and may show one other racer the way."""

    def __init__(self, live: LiveRace) -> None:
        self._live = live
        self._given: dict[int, Entry] = {}  # to whom, by the id of the giver
        self._hints: dict[int, m.Hint] = {}  # the latest that each racer was given
        self._sides_home = 0

    def give(self, seat: Seat, id: int) -> None:
        live = self._live
        giver = live.race.entries.get(seat.id)
        other = live.race.entries.get(id)
        if other and self._given.get(seat.id) is other:
            return  # it was sent twice
        if not (giver and self._is_held_by(giver)):
            raise NotAllowed("In a party, each finisher has one lantern, until the race ends.")
        if not other or other.stopped or other.house:
            raise NotAllowed("A lantern is for someone who is still on the way.")
        self._given[giver.id] = other
        route = live.plan.course.routes.route(other.racer.tile, other.racer.held)
        self._hints[other.id] = m.Hint(giver.id, route[1 : HINT_TILES + 1])
        live.feed.tell(other, self._hints[other.id])

    def tick(self) -> None:
        placed = self._live.race.placed
        if not self._live.over:
            for side in placed[self._sides_home :]:
                for entry in side.entries:
                    self._live.feed.lift_fog_for(entry)
        self._sides_home = len(placed)

    def catch_up(self, member: Member, entry: Entry | None) -> None:
        if entry and entry.time_ms is None and entry.id in self._hints:
            self._live.feed.tell(entry, self._hints[entry.id])

    def add_to_row(self, row: m.Player, entry: Entry) -> None:
        row.lantern = self._is_held_by(entry) or None

    def bonuses(self) -> Iterable[Bonus]:
        return [Bonus(id, _LANTERN) for id in self._given if self._led_home(id)]

    def add_to_summary(self, summary: m.Summary, result: Result, saved: Saved) -> None:
        if other := self._led_home(result.entry.id):
            summary.lines.append(f"+1 point: your lantern led {isolated(other.name)} home")

    def _led_home(self, giver: int) -> Entry | None:
        other = self._given.get(giver)
        return other if other and other.time_ms is not None else None

    def _is_held_by(self, entry: Entry) -> bool:
        is_spent = self._live.over or entry.id in self._given
        return entry.time_ms is not None and not (entry.house or is_spent)


class _Progress(Extra):
    """What watchers are shown under fog. It is too coarse and late to give a route away."""

    def __init__(self, live: LiveRace, audience: Audience) -> None:
        self._live = live
        self._audience = audience
        self._noted: deque[tuple[int, m.Progress]] = deque()  # each with the time to send it
        self._next_ms = 1

    def tick(self) -> None:
        clock_ms = self._live.race.clock_ms
        if clock_ms >= self._next_ms:
            self._next_ms = (clock_ms // _PROGRESS_EVERY_MS + 1) * _PROGRESS_EVERY_MS
            entries = islice(self._live.race.entries.values(), MAX_TICK_ROWS)
            progress = m.Progress([self._row(entry) for entry in entries])
            self._noted.append((clock_ms + _PROGRESS_LATE_MS, progress))
        if self._noted and self._noted[0][0] <= clock_ms:
            _, progress = self._noted.popleft()
            self._audience.send_to(self._live.feed.blind_watchers(), progress)

    def _row(self, entry: Entry) -> m.ProgressRow:
        racer = entry.racer
        percent = self._live.plan.course.progress(racer.tile, racer.held)
        if self._live.race.mode.sides_are_teams and entry.time_ms is None:
            # A team is as far on as its gems, wherever each of its members stands.
            percent = 100 * racer.held.bit_count() // (len(racer.maze.gems) + 1)
        elif entry.time_ms is not None:
            percent = 100
        return m.ProgressRow(entry.id, percent // 10)
