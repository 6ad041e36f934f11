"""What each member is shown of one race. Every message about the maze or a position is built here.

Each is built from the fields that its audience may have, never by cutting down a full copy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_server.game.seats import Seats
from maze_shared.mazes.grid import WALL, pack_bits
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_spots, spots
from maze_shared.protocol.limits import MAX_TICK_ROWS
from maze_shared.rules.entry import Entry
from maze_shared.rules.race import Race, Stepped
from maze_shared.rules.sight import MAX_PEERS_IN_SIGHT, Sight, in_sight

FOG_NOTICE = m.Error(
    "not_allowed",
    "This room races in fog: without the host key, a watcher sees only the standings.",
)


def only_the_class_races(seats: Seats) -> bool:
    """Their steps are settled beforehand, so then every watcher may see through fog."""
    return bool(seats.of_class) and all(seat.of_class or seat.house for seat in seats)


class RaceFeed:
    def __init__(
        self,
        audience: Audience,
        race: Race,
        number: int,
        member_in: Callable[[int], Member | None],
        open_to_watchers: bool,
    ) -> None:
        self._audience = audience
        self._open_to_watchers = open_to_watchers
        self._member_in = member_in  # by seat id
        self._viewers: set[Member] = set()  # at the end, those who have been shown the course
        self._race = race
        self._number = number
        self._walls = pack_bits(race.maze.tiles)
        self._fog = race.rules.fog  # 0 once it has lifted
        self._entries: dict[int, Entry] = {}  # those that have a row, which a ghost has too
        self._rows: dict[int, m.Row] = {}
        self._unsent: dict[int, None] = {}  # the ids of changed rows, longest waiting first
        self._changed = False
        self._sights: dict[int, Sight] = {}
        self._shown: defaultdict[int, dict[int, m.Row]] = defaultdict(dict)  # to each racer in fog

    def sees_through_fog(self, member: Member) -> bool:
        return member.watches and (member.has_key or self._open_to_watchers)

    def open(self) -> None:
        """Show the course to everyone, before any racer is entered."""
        all_seeing = self._all_seeing()
        self._audience.send_to(all_seeing, self._course(self._walls))
        if self._fog:
            others = [member for member in self._audience.everyone if member not in all_seeing]
            self._audience.send_to(others, self._course(None))

    def catch_up(self, member: Member, entry: Entry | None) -> None:
        """Show the race so far to someone who has just connected."""
        if self._race.ended_ms is not None:
            self._viewers = {member, *self.viewers()}
        if not self._fog or self.sees_through_fog(member):
            self._audience.send(member, self._course(self._walls))
            self._send_rows([member], self._rows)
        elif entry:
            known = pack_bits(self._sights[entry.id].flags())
            walls = (int.from_bytes(known) & int.from_bytes(self._walls)).to_bytes(len(known))
            self._audience.send(member, self._course(walls, known))
            self._shown.pop(entry.id, None)
            self._send_sightings([entry])
        else:
            self._audience.send(member, self._course(None))

    def entered(self, entry: Entry) -> None:
        self._entries[entry.id] = entry
        if self._fog:
            self._sights[entry.id] = Sight(self._race.maze, self._fog)
        self.stepped(Stepped(entry, 0, entry.racer.tile, None))

    def withdrawn(self, entry: Entry) -> None:
        self._shown.pop(entry.id, None)
        self._changed = True
        if entry.id not in self._race.entries:
            self._sights.pop(entry.id, None)
            self._entries.pop(entry.id, None)
            self._rows.pop(entry.id, None)
            self._unsent.pop(entry.id, None)

    def stepped(self, step: Stepped) -> None:
        entry, seq, tile, refusal = step.entry, step.seq, step.tile, step.refusal
        width = self._race.maze.width
        self._rows[entry.id] = m.Row(entry.id, tile % width, tile // width, seq)
        self._unsent[entry.id] = None
        self._changed = True
        if refusal:
            self._tell(entry, m.Refused(self._number, seq, refusal))
        elif self._fog and (fresh := self._sights[entry.id].look(tile)):
            tiles = self._race.maze.tiles
            walls = [seen for seen in fresh if tiles[seen] == WALL]
            self._tell(entry, m.Reveal([seen for seen in fresh if tiles[seen] != WALL], walls))

    def tick(self, *, urgent: Iterable[Entry] = ()) -> None:
        """Send the rows that have waited longest, and the urgent ones whatever their turn."""
        ids, self._unsent = self._unsent, {}
        if len(ids) > MAX_TICK_ROWS:
            self._unsent, ids = ids, dict.fromkeys(islice(ids, MAX_TICK_ROWS))
            ids.update((entry.id, None) for entry in urgent if entry.id in self._unsent)
            for id in ids:
                del self._unsent[id]
        if ids:
            self._send_rows(self._all_seeing(), ids)
        if self._fog and self._changed:
            self._send_sightings(self._race.entries.values())
        self._changed = False

    def viewers(self) -> list[Member]:
        """After the end, those who are connected and have been shown the race."""
        return [member for member in self._audience.everyone if member in self._viewers]

    def close(self, *, lift_fog: bool) -> None:
        """Send every last row."""
        self._viewers = set(self._audience.everyone)
        self.tick(urgent=self._entries.values())
        if self._fog and lift_fog:
            all_seeing = self._all_seeing()
            others = [member for member in self._audience.everyone if member not in all_seeing]
            self._fog = 0
            self._audience.send_to(others, self._course(self._walls))
            self._send_rows(others, self._rows)

    def _all_seeing(self) -> Sequence[Member]:
        everyone = self._audience.everyone
        return list(filter(self.sees_through_fog, everyone)) if self._fog else everyone

    def _course(self, walls: bytes | None, known: bytes | None = None) -> m.CourseShown:
        maze, rules = self._race.maze, self._race.rules
        start, goals = spots(maze)
        return m.CourseShown(
            self._number,
            maze.width,
            maze.height,
            start,
            goals,
            rules.speed,
            rules.fog,
            walls,
            known,
            gem_spots(maze),
        )

    def _tell(self, entry: Entry, message: m.Message) -> None:
        if member := self._member_in(entry.id):
            self._audience.send(member, message)

    def _send_rows(self, members: Sequence[Member], ids: Iterable[int]) -> None:
        rows = [self._rows[id] for id in ids]
        for first in range(0, len(rows), MAX_TICK_ROWS):
            tick = m.Tick(rows[first : first + MAX_TICK_ROWS])
            if self._race.maze.gems:
                tick.held = [self._entries[row.id].racer.held for row in tick.racers]
            self._audience.send_to(members, tick)

    def _send_sightings(self, entries: Iterable[Entry]) -> None:
        """Tell each of these racers in fog of itself and of the peers that it can see."""
        tiles = {id: self._entries[id].racer.tile for id in self._sights}
        nearest, rows = in_sight(self._race.maze, tiles, self._fog), self._rows
        for entry in entries:
            if not (member := self._member_in(entry.id)):
                continue
            peers = [id for id in nearest[entry.racer.tile] if id != entry.id]
            visible = {id: rows[id] for id in (entry.id, *peers[:MAX_PEERS_IN_SIGHT])}
            shown, self._shown[entry.id] = self._shown[entry.id], visible
            changed = [row for id, row in visible.items() if shown.get(id) is not row]
            hidden = [id for id in shown if id not in visible]
            if changed or hidden:
                self._audience.send(member, m.Tick(changed, hidden or None))
