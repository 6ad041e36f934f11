"""The `players` rows that everyone is shown. Only those that have changed are sent."""

from collections.abc import Iterator

from maze_server.game.host_role import HostRole
from maze_server.game.live_race import LiveRace
from maze_server.game.next_race import NextRace
from maze_server.game.races import Races, RoomPhase
from maze_server.game.seats import Seat, Seats
from maze_server.game.speeds import HeadStarts
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry


class Roster:
    """It reads the room's parts, and changes none of them."""

    def __init__(self, seats: Seats, hosts: HostRole, races: Races, next_race: NextRace) -> None:
        self._seats, self._hosts, self._races, self._next = seats, hosts, races, next_race
        self._head_starts: HeadStarts | None = None  # of the next race
        self._rows: dict[int, m.Player] = {}
        self._unsent: dict[int, m.Player] = {}

    def for_newcomer(self, seat: Seat | None) -> m.Players:
        """Every row. Only its own is made anew, so that a crowd can come in quickly."""
        if seat:
            self._note(self._row(seat))
        rows = [row for id, row in self._rows.items() if self._seats.by_id(id)]
        return m.Players([*rows, *self._rows_with_no_seat()], [])

    def changes(self) -> m.Players | None:
        left = dict(self._rows)
        self._head_starts = (
            self._next.head_starts() if self._races.phase is RoomPhase.LOBBY else None
        )
        for row in (*map(self._row, self._seats), *self._rows_with_no_seat()):
            left.pop(row.id, None)
            self._note(row)
        for id in left:
            del self._rows[id]
            self._unsent.pop(id, None)
        changed, self._unsent = list(self._unsent.values()), {}
        return m.Players(changed, list(left)) if changed or left else None

    def _note(self, row: m.Player) -> None:
        if self._rows.get(row.id) != row:
            self._rows[row.id] = self._unsent[row.id] = row

    def _row(self, seat: Seat) -> m.Player:
        seats, races, rule, id = self._seats, self._races, self._races.start_rule, seat.id
        house = seat.house is not None
        here, ready = house or seat.of_class or seat.member is not None, house or id in rule.ready
        row = m.Player(id, seat.name, seat.bot, ready, here, seats.wins[id], keep=rule.kept.get(id))
        entry = races.latest.race.entries.get(id) if races.latest else None
        row.colour, row.character = seat.colour, seat.character
        row.host = self._hosts.has_seat(seat) or None
        if seat is self._next.party.host and not row.host:
            row.host = row.limited = True
        row.assisted = seat.identity in races.speeds.assisted or None
        row.idle = (id in rule.idle and not (races.running and entry and entry.seq)) or None
        row.points = races.match.points(seat) if races.match else None
        if player := seat.counted_player:
            row.player, rating = player, seats.ratings.get(player)
            if self._next.shows_ratings:
                row.rating = rating.rating if rating else None
                row.provisional = not rating or rating.provisional or None
        elif seat.twin:
            row.twin = seats.of_player(seat.player)[0].id
        if entry and races.latest:
            _with_entry(row, entry, races.latest)
        if races.phase is RoomPhase.LOBBY:
            row.head_start, row.worth = (
                self._head_starts.shown(seat) if self._head_starts else (None, None)
            )
        return row

    def _rows_with_no_seat(self) -> Iterator[m.Player]:
        """Until the results: the house's Minotaur, a ghost, and finishers who have left."""
        if not (live := self._races.latest) or self._races.phase is RoomPhase.LOBBY:
            return
        for entry in live.race.entries.values():
            if not self._seats.by_id(entry.id):
                row = m.Player(entry.id, entry.name, entry.bot, False, entry.house, 0)
                row.colour, row.character = entry.looks or (None, None)
                yield _with_entry(row, entry, live)
        if live.ghost:
            entry = live.ghost.entry
            yield _with_entry(
                m.Player(entry.id, entry.name, True, True, True, 0, ghost=True), entry, live
            )


def _with_entry(row: m.Player, entry: Entry, live: LiveRace) -> m.Player:
    row.place = entry.place
    row.time_ms = entry.time_ms if entry.place or row.ghost else None
    row.gems = entry.racer.held.bit_count() if entry.racer.maze.gems else None
    row.score, row.minotaur = entry.score, entry.minotaur or None
    row.lantern = live.lanterns.is_held_by(entry) or None
    if live.terms.head_starts:
        course = live.terms.course
        row.worth = entry.worth if entry.worth > 1 else None
        if course.maze.goals:
            row.head_start = course.progress(*entry.start) or None
    return row
