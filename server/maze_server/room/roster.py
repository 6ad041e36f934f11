"""The `players` rows that everyone is shown. Only those that have changed are sent."""

from collections.abc import Iterator

from maze_server.match.head_starts import HeadStarts
from maze_server.people.seats import Seat
from maze_server.programmes.plain import RoomParts
from maze_server.race.live_race import LiveRace
from maze_server.room.races import Races
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry


class Roster:
    """It reads the room's parts, and changes none of them."""

    def __init__(self, room: RoomParts, races: Races) -> None:
        self._room = room
        self._races = races
        # These two are worked out once for all the rows.
        self._head_starts: HeadStarts | None = None  # of the next race
        self._entry_points: int | None = None
        self._rows: dict[int, m.Player] = {}
        self._unsent: dict[int, m.Player] = {}

    def for_newcomer(self, seat: Seat | None) -> m.Players:
        """Every row. Only its own is made anew, so that a crowd can come in quickly."""
        if seat:
            self._note(self._row(seat))
        rows = [row for id, row in self._rows.items() if self._room.seats.by_id(id)]
        return m.Players([*rows, *self._rows_with_no_seat()], [])

    def changes(self) -> m.Players | None:
        races = self._races
        match = self._room.match
        self._head_starts = races.programme.head_starts() if races.in_lobby else None
        self._entry_points = match.entry_points() if match else None
        left = dict(self._rows)
        for row in (*map(self._row, self._room.seats), *self._rows_with_no_seat()):
            left.pop(row.id, None)
            self._note(row)
        for id in left:
            del self._rows[id]
            self._unsent.pop(id, None)
        changed = list(self._unsent.values())
        self._unsent = {}
        return m.Players(changed, list(left)) if changed or left else None

    def _note(self, row: m.Player) -> None:
        if self._rows.get(row.id) != row:
            self._rows[row.id] = self._unsent[row.id] = row

    def _row(self, seat: Seat) -> m.Player:
        room = self._room
        races = self._races
        rule = room.start_rule
        live = races.latest
        entry = live.race.entries.get(seat.id) if live else None
        row = m.Player(
            id=seat.id,
            name=seat.name,
            bot=seat.bot,
            ready=seat.house is not None or seat.id in rule.ready,
            connected=seat.member is not None or seat.is_run_by_server,
            wins=seat.wins,
            keep=rule.kept.get(seat.id),
            colour=seat.colour,
            character=seat.character,
            assisted=seat.assisted or None,
            player=seat.counted_player,
            twin=twin_of(room, seat),
            team=seat.team,
            late=bool(races.why_late(seat)) or None,
        )
        if room.entrance.hosts.has_seat(seat):
            row.host = True
        elif seat is races.programme.limited_host:
            row.host = row.limited = True
        if seat.id in rule.idle and not (races.running and entry and entry.seq):
            row.idle = True
        if room.match:
            total = room.match.totals.get(seat)
            row.points = total.points if total else self._entry_points
        if row.player and races.programme.shows_ratings:
            rating = seat.facts.rating
            row.rating = rating.rating if rating else None
            row.provisional = not rating or rating.provisional or None
        if live and entry:
            _add_entry(row, entry, live)
        if self._head_starts:
            row.head_start, row.worth = self._head_starts.shown(seat)
        elif races.in_lobby:
            row.head_start = row.worth = None
        return row

    def _rows_with_no_seat(self) -> Iterator[m.Player]:
        """Until the results: finishers who have left, and whoever the race has besides."""
        live = self._races.latest
        if not live or self._races.in_lobby:
            return
        for entry in live.feed.entries.values():
            if not self._room.seats.by_id(entry.id):
                row = m.Player(
                    entry.id, entry.name, entry.bot, False, entry.house, 0, team=entry.team
                )
                if entry.looks:
                    row.colour, row.character = entry.looks
                _add_entry(row, entry, live)
                yield row


def twin_of(room: RoomParts, seat: Seat) -> int | None:
    """For a player's second seat, the id of the first, or its own if the first is not here."""
    return (room.seats.first_seat(seat.player) or seat).id if seat.twin else None


def _add_entry(row: m.Player, entry: Entry, live: LiveRace) -> None:
    row.place = entry.place
    row.for_fun = entry.for_fun or None
    row.minotaur = entry.role.hunts or None
    if live.race.mode.ranks_by_score:
        row.score = entry.score
    elif entry.place or entry.for_fun:
        row.time_ms = entry.time_ms
    if entry.racer.maze.gems:
        row.gems = entry.racer.held.bit_count()
    if live.race.mode.sides_are_teams:
        row.took = entry.gems_taken
    elif live.plan.head_start:
        row.worth = entry.worth if entry.worth > 1 else None
        row.head_start = live.plan.course.progress(*entry.start) or None
    for extra in live.extras:
        extra.add_to_row(row, entry)
