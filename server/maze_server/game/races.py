"""A room's races, one after another: its phase, its match, and who is ready for the next."""

from collections.abc import Callable, Iterable
from enum import StrEnum

from maze_server.game.audience import Audience
from maze_server.game.events import MatchShortened, Member, Saved, Terms
from maze_server.game.live_race import LiveRace
from maze_server.game.match import Match
from maze_server.game.outcome import counts
from maze_server.game.seats import Seat, Seats
from maze_server.game.speeds import Speeds
from maze_server.game.start_rule import StartRule
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import PHASE_REPEAT_MS
from maze_shared.store.details import MatchRace


class RoomPhase(StrEnum):
    """A room's phase. Clients are told that a race which is being saved is still on."""

    LOBBY = "lobby"
    COUNTDOWN = "countdown"
    RACING = "racing"
    SAVING = "saving"


class Races:
    def __init__(
        self,
        seats: Seats,
        audience: Audience,
        min_players: int,
        new_match_id: Callable[[], str],
        now_ms: int,
    ) -> None:
        self.phase = RoomPhase.LOBBY
        self.running: LiveRace | None = None  # from its countdown to its end
        self.latest: LiveRace | None = None  # that one, or else the last to have ended
        self.match: Match | None = None  # the one that the next race belongs to
        self.start_rule = StartRule(min_players)
        self.speeds = Speeds()
        self._seats, self._audience, self._new_match_id = seats, audience, new_match_id
        self._latest_match: Match | None = None
        self._announced: tuple[int, int | None] = now_ms, None  # when, and with what `ends_ms`
        self._earlier_steps = 0

    @property
    def number(self) -> int:
        return self.latest.terms.number if self.latest else 0

    @property
    def steps(self) -> int:
        """How many steps all the room's races have applied."""
        return self._earlier_steps + (self.latest.steps if self.latest else 0)

    def start(self, terms: Terms, now_ms: int) -> None:
        self._earlier_steps, self._latest_match = self.steps, self.match
        live = self.running = self.latest = LiveRace(terms, self._seats, self._audience, now_ms)
        self._audience.log(f"race {terms.number} starts with {len(live.race.entries)} racing")
        self._enter(RoomPhase.COUNTDOWN, now_ms)
        self.run(now_ms)

    def move(self, member: Member, seat: Seat, move: m.Move, now_ms: int) -> None:
        live = None if self.phase is RoomPhase.LOBBY else self.latest
        if live and move.race == live.terms.number and (entry := live.race.entries.get(seat.id)):
            live.move(member, entry, move, now_ms)
        else:
            self._audience.send(member, m.Refused(move.race, move.seq, "not_racing"))

    def run(self, now_ms: int) -> None:
        """Apply the steps that are due."""
        if live := self.running:
            if self.phase is RoomPhase.COUNTDOWN and now_ms >= live.terms.zero_ms:
                self._enter(RoomPhase.RACING, now_ms)
            live.run(now_ms)

    def stop(self, now_ms: int) -> None:
        self.run(now_ms)
        if self.running:
            self.running.stop()

    def prepare_tick(self) -> bool:
        """Count what the race's steps have led to. Return whether a `players` row has changed."""
        if not (live := self.running):
            return False
        if placed := live.tick():
            self._seats.count_wins(entry.id for entry in placed if entry.place == 1)
        if live.over:
            # Nobody is idle for having stood still in a race that never got past its countdown.
            entries = live.race.entries.values() if live.race.ended_ms else ()
            self.start_rule.race_ended(
                stepped=[entry.id for entry in entries if entry.has_stepped],
                stood_still=[e.id for e in entries if not (e.has_stepped or e.house)],
            )
        return live.take_rows_changed() or live.over

    def send_tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        if live := self.running:
            live.send_tick()
            if live.over:
                self._hand_to_store(live)
                return
            live.run_house(now_ms, may_think)
        announced_ms, ends_ms = self._announced
        if now_ms - announced_ms >= PHASE_REPEAT_MS or (live and live.ends_ms != ends_ms):
            self._enter(self.phase, now_ms)

    def saved(self, saved: Saved, room: RoomOptions, now_ms: int) -> None:
        """Announce the results of the race that was being saved, and return to the lobby."""
        assert self.latest and self.phase is RoomPhase.SAVING
        for player, rating in saved.ratings.items():
            self._seats.note_rating(player, rating)
        self.follow(room, now_ms)
        if match := self._latest_match:
            match.season_points = saved.season_points
        self.latest.announce_results(saved, self._table())
        self._reopen(now_ms, podium=bool(match and match.over))
        if match and match.over and match is self.match:
            self.begin_match(room)

    def follow(self, room: RoomOptions, now_ms: int) -> None:
        """A match of another length keeps its points. One that has had that many races ends."""
        if not (self.match and room.match) or self.match.is_party != room.party:
            self.begin_match(room)
            return
        self.match.set_length(room.match, racing=self.running is not None)
        if self.latest and not self.running and (end := self.match.take_end(self.latest.date)):
            self._audience.emit(MatchShortened(end))
        if self.match.over and self.latest and self.phase is RoomPhase.LOBBY:
            self.latest.announce_match(self._table())
            self._reopen(now_ms, podium=True)
            self.begin_match(room)

    def match_saved(self, id: str, saved: Saved) -> None:
        """Show the podium again, with what the match added to the month."""
        match = self._latest_match
        if self.latest and match and match.id == id and self.phase is RoomPhase.LOBBY:
            match.season_points = saved.season_points
            self.latest.announce_match(self._table())

    def begin_match(self, room: RoomOptions) -> None:
        races = room.match
        self.match = Match(self._new_match_id(), races, is_party=room.party) if races else None

    def identity_changed(self, old: str, new: str) -> None:
        """Someone who is known only by name has changed it."""
        self.speeds.rename(old, new)
        if self.match:
            self.match.rename(old, new)

    def is_running(self, seat: Seat) -> bool:
        """Whether it is in a race, and has not finished."""
        entry = self.running.race.entries.get(seat.id) if self.running else None
        return entry is not None and entry.time_ms is None

    def take_out_of_match(self, identities: Iterable[str]) -> None:
        for identity in identities:
            for match in filter(None, (self.match, self._latest_match)):
                match.remove(identity)
            if self.running:
                self.running.register.kick(identity)

    def former_id(self, player: str | None) -> int | None:
        """A player who left, but is still in the latest race's standings, comes back as itself."""
        if not (player and (live := self.latest)) or self._seats.of_player(player):
            return None
        return next(
            (id for id in live.register.entries_of(player) if id in live.race.entries), None
        )

    def seat_given_up(self, seat: Seat) -> None:
        self.start_rule.forget(seat.id)
        self.speeds.assisted.discard(seat.identity)
        if self.running:
            self.running.withdraw(seat)

    def catch_up(self, member: Member, seat: Seat | None, now_ms: int) -> None:
        """In the lobby, only a racer who was in the last race is shown how it ended."""
        live = self.latest
        if live and seat and live.is_closed_to(seat):
            self._audience.send(
                member, m.Notice("Watchers see all of this race. You are in the next.")
            )
        elif live and (
            self.phase is not RoomPhase.LOBBY or (seat and seat.id in live.race.entries)
        ):
            live.catch_up(member, seat, now_ms)
        self._audience.send(member, self._message(now_ms))

    def _hand_to_store(self, live: LiveRace) -> None:
        match, seats, scored = self._latest_match, live.register.counted_seats(), None
        if counts(live.race):
            self.speeds.note(live.showings, seats)
        if match and counts(live.race):
            match.for_season &= live.terms.for_season
            live.points = match.score(live.showings, seats, live.lanterns.guides())
            scored = MatchRace(match.id, match.counted, match.races)
        elif match:
            match.skip_race()
        self._audience.emit(live.ended(scored, match.take_end(live.date) if match else None))
        self.running, self.phase = None, RoomPhase.SAVING

    def _reopen(self, now_ms: int, *, podium: bool) -> None:
        alone = len(self._audience.everyone) < 2
        self.start_rule.reopen(now_ms, podium=podium, alone=alone)
        self._enter(RoomPhase.LOBBY, now_ms)

    def _table(self) -> m.MatchTable | None:
        match = self._latest_match
        return match.table(self._seats, match.counted) if match else None

    def _enter(self, phase: RoomPhase, now_ms: int) -> None:
        self.phase = phase
        message = self._message(now_ms)
        self._announced = now_ms, message.ends_ms
        self._audience.announce(message)

    @property
    def public_phase(self) -> str:
        return (RoomPhase.RACING if self.phase is RoomPhase.SAVING else self.phase).value

    def _message(self, now_ms: int) -> m.Phase:
        if not (live := self.latest) or self.phase is RoomPhase.LOBBY:
            return m.Phase("lobby", self.number, 0)
        clock_ms, sooner = now_ms - live.terms.zero_ms, live.ends_ms < live.race.mode.ends_ms
        return m.Phase(self.public_phase, self.number, clock_ms, live.ends_ms, sooner or None)
