"""A room's races, one after another: its phase, its programme, and their match."""

import hashlib
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial

from maze_server.match.head_starts import note_speeds
from maze_server.match.match import Match
from maze_server.match.teams import team_table
from maze_server.people.audience import Member
from maze_server.people.seats import Seat
from maze_server.programmes import programme_type
from maze_server.programmes.plain import RoomParts
from maze_server.race.live_race import LiveRace
from maze_server.race.record import RaceEnded, Saved, SavePlayers
from maze_server.race.report import Report
from maze_server.room.kept import KeptRaces
from maze_shared.options.daily import date_of
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import KEPT_MS, PHASE_REPEAT_MS
from maze_shared.store.details import MatchRace, WhoRaced

ABANDONED_MS = 60_000  # a match in the server's own room waits this long for its people


class RoomPhase(StrEnum):
    """A room's phase. Clients are told that a race which is being saved is still on."""

    LOBBY = "lobby"
    COUNTDOWN = "countdown"
    RACING = "racing"
    SAVING = "saving"


class Races:
    """It starts each race that the programme plans, scores it, and announces how it went."""

    def __init__(self, room: RoomParts, now_ms: int) -> None:
        self.phase = RoomPhase.LOBBY
        self.programme = programme_type(room)(room)
        self.running: LiveRace | None = None  # from its countdown to its end
        self.latest: LiveRace | None = None  # that one, or else the last to have ended
        self._room = room
        self._report: Report | None = None  # of the latest race, once it has ended
        self._latest_match: Match | None = None  # the one that the latest race belongs to
        self._was_stopped = False  # whether the host ended the latest race
        self._members_seen_ms = now_ms
        self._announced_ms = now_ms  # when `phase` was last sent
        self._announced_ends_ms: int | None = None
        self._earlier_steps = 0

    def keep(self) -> KeptRaces:
        match = self._room.match
        kept_match = match.keep() if match else None
        return KeptRaces(self._room.races_started, kept_match, self.programme.keep())

    def restore(self, kept: KeptRaces, seats: Mapping[int, Seat]) -> None:
        self._room.races_started = kept.started
        if kept.match and kept.match.counted < kept.match.races:
            self._room.match = Match.restored(kept.match, seats)
        self.programme.restore(kept.programme)

    @property
    def in_lobby(self) -> bool:
        return self.phase is RoomPhase.LOBBY

    @property
    def public_phase(self) -> str:
        return (RoomPhase.RACING if self.phase is RoomPhase.SAVING else self.phase).value

    @property
    def steps(self) -> int:
        """How many steps all the room's races have applied."""
        return self._earlier_steps + (self.latest.race.steps if self.latest else 0)

    @property
    def has_racers(self) -> bool:
        racers = (seat.member or seat.is_run_by_server for seat in self._room.seats)
        return bool(self._room.audience.everyone) and any(racers)

    # Between races

    def follow(self, now_ms: int) -> None:
        """Bring the match and the programme into line with the room as it now is."""
        self._follow_match(now_ms)
        wanted = programme_type(self._room)
        if self.in_lobby and type(self.programme) is not wanted:
            self.programme = wanted(self._room)
        self.programme.follow(now_ms, in_lobby=self.in_lobby)

    def start_if_due(self, now_ms: int) -> None:
        room = self._room
        here = [seat.id for seat in room.seats.connected()]
        hold = room.settings.room.hold or self.programme.holds_start
        if not room.start_rule.is_due(now_ms, here, can_race=self.has_racers, hold=hold):
            return
        course = room.settings.course
        if not (course and self.programme.is_ready(course, now_ms)):
            return
        plan = self.programme.plan(course, now_ms)
        room.races_started = plan.number
        room.settings.race_started()
        self._earlier_steps = self.steps
        self._latest_match = room.match
        self._report = None
        self._was_stopped = False
        live = self.running = self.latest = LiveRace(plan, room.seats, room.audience, now_ms)
        self.programme.started(live)
        room.audience.log(f"race {plan.number} starts with {len(live.race.entries)} racing")
        self._enter(RoomPhase.COUNTDOWN, now_ms)
        self.run(now_ms)

    def drop_match(self, why: str) -> None:
        """Start over, with no podium, and nothing for the month."""
        if not (self._room.match and self._room.match.counted):
            return
        if self._latest_match is self._room.match:
            self._latest_match = None
            if self._report:
                self._report.drop_match()
        self._begin_match()
        self._room.audience.announce(m.Notice(why))

    def drop_match_if_abandoned(self, now_ms: int) -> None:
        if self.phase is RoomPhase.SAVING or self._match_is_attended():
            self._members_seen_ms = now_ms
        patience_ms = ABANDONED_MS if self._room.setup.is_main else KEPT_MS
        if now_ms - self._members_seen_ms >= patience_ms:
            self.drop_match("Everyone who played in the match has gone, so it starts over.")

    # During a race

    def run(self, now_ms: int) -> None:
        """Apply the steps that are due."""
        if live := self.running:
            if self.phase is RoomPhase.COUNTDOWN and now_ms >= live.plan.zero_ms:
                self._enter(RoomPhase.RACING, now_ms)
            live.run(now_ms)

    def stop(self, now_ms: int) -> None:
        self.run(now_ms)
        if self.running and not self.running.over:
            self._was_stopped = True
            self.running.stop()

    def prepare_tick(self) -> bool:
        """Return whether a `players` row has changed."""
        live = self.running
        if not (live and live.prepare_tick()):
            return False
        if live.over:
            self._note_who_stepped(live)
        return True

    def send_tick(self, now_ms: int, may_think: Callable[[], bool]) -> None:
        live = self.running
        if live:
            live.send_tick(now_ms, may_think)
            if live.race.ended_ms is not None:
                self._score_and_store(live)
                return
        end_has_moved = live is not None and live.ends_ms != self._announced_ends_ms
        if end_has_moved or now_ms - self._announced_ms >= PHASE_REPEAT_MS:
            self._enter(self.phase, now_ms)

    def saved(self, saved: Saved, now_ms: int) -> None:
        """Announce the results of the race that was being saved, and return to the lobby."""
        assert self.latest and self._report and self.phase is RoomPhase.SAVING
        room = self._room
        for player, rating in saved.ratings.items():
            for seat in room.seats.of_player(player):
                seat.facts.rating = rating
        room.settings.race_saved()
        self._follow_match(now_ms)
        match = self._latest_match
        if match:
            match.season_points = saved.season_points
        if saved.season_points or self.latest.plan.stakes.from_first_step:
            room.entrance.look_up_players()
        self._report.announce(saved, self._table())
        self._reopen(now_ms, podium=bool(match and match.over) or self.programme.dwells_on_results)
        if match and match.over and match is room.match:
            self._begin_match()
        self.follow(now_ms)

    def salvage(self) -> RaceEnded | None:
        """After a fault, a race that was won, with as little more of the game's code as can be."""
        live = self.latest
        if not live or live.race.mode.won_ms is None:
            return None
        live.stop()
        try:
            return Report(live, self._room.seats, self._room.audience).for_the_store(None, None)
        except Exception:  # the fault may be in there, and has been logged already
            return RaceEnded(live.race, live.plan, WhoRaced())

    # Comings and goings

    def catch_up(self, member: Member, seat: Seat | None, now_ms: int) -> None:
        """In the lobby, the last race is shown to its racers, and its podium to watchers too."""
        live = self.latest
        was_in_it = bool(live and seat and seat.id in live.race.entries)
        sees_podium = member.watches and bool(self._latest_match and self._latest_match.over)
        if live and (was_in_it or sees_podium or not self.in_lobby):
            live.catch_up(member, seat, now_ms)
            if self._report:
                self._report.catch_up(member, seat.id if seat else None)
        self._room.audience.send(member, self._phase_message(now_ms))

    def why_late(self, seat: Seat | None) -> str:
        """If this racer has come too late for the race that is on, what to tell it."""
        live = self.latest
        if self.in_lobby or not (live and seat) or seat.id in live.race.entries:
            return ""
        return live.plan.closed_words

    def is_member(self, seat: Seat) -> bool:
        in_match = self._room.match is not None and seat in self._room.match.totals
        return in_match or seat in self._stepped_in_latest()

    def seat_given_up(self, seat: Seat) -> None:
        seat.assisted = False
        if self.running:
            self.running.withdraw(seat)

    def seat_taken_again(self, seat: Seat) -> None:
        """Someone who quit the race under way starts it afresh, and so needs another id."""
        live = self.running
        if live and seat.id in live.lineup.seats and seat.id not in live.race.entries:
            seat.id = self._room.seats.new_id()

    def seat_kicked(self, seat: Seat) -> None:
        for match in (self._room.match, self._latest_match):
            if match:
                match.totals.pop(seat, None)
        if self.running:
            self.running.lineup.kicked.add(seat)

    def _stepped_in_latest(self) -> list[Seat]:
        if not self.latest:
            return []
        seats = self.latest.lineup.counted_seats()
        entries = self.latest.race.everyone()
        return [seats[entry.id] for entry in entries if entry.seq and entry.id in seats]

    def _match_is_attended(self) -> bool:
        """Watchers keep a match alive only if it is one of bots alone."""
        room = self._room
        if not (room.match and room.match.counted):
            return True
        members = list(room.match.totals)
        if any(seat.member and not seat.bot for seat in members):
            return True
        if self.running and self._latest_match is room.match:
            members += self._stepped_in_latest()
        people = [seat for seat in members if not seat.bot]
        return any(seat.member for seat in people) if people else bool(room.audience.everyone)

    def _follow_match(self, now_ms: int) -> None:
        """A match of another length keeps its points. One that has had that many races ends."""
        room = self._room
        match = room.match
        length = room.settings.room.match
        if not (match and length and match.scoring == programme_type(room).scoring):
            self._begin_match()
            return
        # The races that have been run still count, and so will one that is under way.
        under_way = self.running is not None and self._latest_match is match
        match.races = max(length, match.counted + under_way)
        if not match.over:
            return
        date = self._report.date if self._report else date_of(room.setup.utc_ms())
        if end := match.take_end(date):
            done = partial(self._match_saved, match)
            room.audience.emit(SavePlayers(WhoRaced(match_end=end), done))
        if self.in_lobby:
            if self._report:
                self._report.announce_match(self._table())
                self._reopen(now_ms, podium=True)
            self._begin_match()

    def _match_saved(self, match: Match, saved: Saved, now_ms: int) -> None:
        """Show the podium again, with what the match added to the month."""
        self._room.entrance.look_up_players()
        if self._report and match is self._latest_match and self.in_lobby:
            match.season_points = saved.season_points
            self._report.announce_match(self._table())

    def _begin_match(self) -> None:
        room = self._room
        room.match = None
        if length := room.settings.room.match:
            id = "m" + hashlib.sha256(room.setup.new_token().encode()).hexdigest()[:9]
            room.match = Match(id, length, programme_type(room).scoring)

    def _note_who_stepped(self, live: LiveRace) -> None:
        entries = list(live.race.entries.values())
        stepped = [entry.id for entry in entries if entry.has_stepped]
        stood_still = [entry.id for entry in entries if not (entry.has_stepped or entry.house)]
        # Nobody is idle for standing still in a race that was called off.
        called_off = not live.race.has_a_result and (self._was_stopped or not live.race.ended_ms)
        self._room.start_rule.race_ended(stepped, [] if called_off else stood_still)

    def _score_and_store(self, live: LiveRace) -> None:
        room = self._room
        report = self._report = Report(live, room.seats, room.audience)
        match = self._latest_match
        seats = live.lineup.counted_seats()
        scored = None
        for seat in self._stepped_in_latest():
            seat.has_raced = True
        if live.win and not live.win.ghost_won:
            for id in seats.keys() & live.win.winners:
                seats[id].wins += 1
        if live.race.has_a_result:
            note_speeds(live.race.mode, report.results, seats)
        if live.plan.hunter:
            live.plan.hunter.hunted_in = live.plan.number
        tally = match or Match("", 1)  # teams are ranked by points, even in a single race
        if live.race.has_a_result:
            bonuses = [bonus for extra in live.extras for bonus in extra.bonuses()]
            tally.for_month &= live.plan.stakes.for_month
            points = tally.score(live.race.mode, report.results, seats, bonuses)
            if match:
                report.points = points
                scored = MatchRace(match.id, match.counted, match.races)
        else:
            tally.skip_race()
        report.teams = team_table(tally.teams, seats.values())
        end = match.take_end(report.date) if match else None
        room.audience.emit(report.for_the_store(scored, end))
        room.seats.forget_long_gone(room.match.totals if room.match else ())
        self.running = None
        self.phase = RoomPhase.SAVING

    def _reopen(self, now_ms: int, *, podium: bool) -> None:
        alone = len(self._room.seats.by_member) == 1
        self._room.start_rule.reopen(now_ms, podium=podium, alone=alone)
        self._enter(RoomPhase.LOBBY, now_ms)

    def _table(self) -> m.MatchTable | None:
        match = self._latest_match
        return match.table(self._room.seats, match.counted) if match else None

    def _enter(self, phase: RoomPhase, now_ms: int) -> None:
        self.phase = phase
        message = self._phase_message(now_ms)
        self._announced_ms = now_ms
        self._announced_ends_ms = message.ends_ms
        self._room.audience.announce(message)

    def _phase_message(self, now_ms: int) -> m.Phase:
        number = self._room.races_started
        live = self.latest
        if not live or self.in_lobby:
            return m.Phase("lobby", number, 0)
        unless_moved = live.ends_ms < live.race.mode.ends_ms or None
        clock_ms = now_ms - live.plan.zero_ms
        return m.Phase(self.public_phase, number, clock_ms, live.ends_ms, unless_moved)
