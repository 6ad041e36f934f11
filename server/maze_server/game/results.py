"""Announcing a race's outcome: places as they come, the win, and the final results."""

from maze_server.game.audience import Audience
from maze_server.game.events import Saved
from maze_server.game.live_race import LiveRace
from maze_server.game.roster import Roster
from maze_server.game.seats import Seats
from maze_shared.protocol import messages as m
from maze_shared.records.details import Rating
from maze_shared.rules.race import Entry

_NAMES_LOGGED = 5


class Results:
    def __init__(self, audience: Audience, seats: Seats, roster: Roster) -> None:
        self._audience, self._seats, self._roster = audience, seats, roster

    def count_places(self, live: LiveRace) -> list[Entry]:
        """Note who has been placed since the last tick. Return the winners, if they are new."""
        placed = live.newly_placed()
        for entry in placed:
            if seat := self._seats.by_id(entry.id):
                if entry.place == 1:
                    seat.wins += 1
                self._roster.changed(seat)
        return live.race.winners() if placed and not live.win else []

    def announce_win(self, live: LiveRace, winners: list[Entry]) -> None:
        time_ms = live.race.won_ms or 0
        live.win = m.Win(live.number, [entry.id for entry in winners], time_ms)
        self._audience.send_to(self._audience.following, live.win)
        names = ", ".join(entry.name for entry in winners[:_NAMES_LOGGED])
        if len(winners) > _NAMES_LOGGED:
            names += " and more"
        verb = "wins" if len(winners) == 1 else "win"
        self._audience.log(f"{names} {verb} race {live.number} in {time_ms / 1000:.3f} s")

    def announce(self, live: LiveRace, saved: Saved) -> None:
        course = live.course
        live.results = m.Results(
            live.number,
            live.race.standings(),
            course.shortest,
            course.seed,
            saved.replay,
            saved.best,
        )
        live.results.previous_best_ms, live.results.daily = saved.previous_best_ms, live.daily
        if ghost := course.ghost:
            live.results.ghost = m.Best(ghost.name, ghost.time_ms)
        for row in live.results.standings:
            if rating := saved.ratings.get(live.entrants.players.get(row.id, "")):
                row.rating, row.rating_change = rating.rating, rating.change
        for player, rating in saved.ratings.items():
            self.note_rating(player, rating)
        if match := live.match:
            live.results.match = m.Match(match.counted, match.races, match.table(self._seats))
        self._audience.send_to(self._audience.following, live.results)

    def note_rating(self, player: str, rating: Rating) -> None:
        if seat := self._seats.by_player(player):
            seat.rating = rating
            self._roster.changed(seat)

    def note_who_was_idle(self, live: LiveRace) -> None:
        if not live.race.ended_ms:
            return  # it was called off in its countdown
        for seat in self._seats:
            if seat.entry and not (
                seat.entry.seq or seat.entry.waiting or seat.house or seat.ghost or seat.idle
            ):
                seat.idle = True
                self._roster.changed(seat)
