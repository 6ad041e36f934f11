"""What each member is shown of one race. Every message about the maze or a position starts here.

Each is built from the fields that its audience may have, never by cutting down a full copy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from maze_server.game.audience import Audience
from maze_server.game.events import Member, Terms
from maze_server.game.gem_feed import GemFeed
from maze_server.game.progress_feed import ProgressFeed
from maze_server.game.seats import Seats
from maze_server.game.sightings import Sightings
from maze_shared.mazes.grid import WALL, pack_bits
from maze_shared.options.party import HUNTERS_CARD
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_indexes, gem_spots, spots
from maze_shared.protocol.limits import HINT_TILES, MAX_TICK_ROWS
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import MINOTAUR, RACE
from maze_shared.rules.race import Race, Stepped
from maze_shared.rules.sight import Sight
from maze_shared.rules.step import Start

FOG_NOTICE = m.Error(
    "not_allowed",
    "This room races in fog: without the host key, a watcher sees only the standings.",
)


def only_the_class_races(seats: Seats) -> bool:
    """Their steps are settled beforehand, so then every watcher may see through fog."""
    return bool(seats.of_class) and all(seat.is_run_by_server for seat in seats)


class RaceFeed:
    def __init__(
        self,
        audience: Audience,
        race: Race,
        terms: Terms,
        member_in: Callable[[int], Member | None],
        open_to_watchers: bool,
    ) -> None:
        self._audience = audience
        self._open_to_watchers = open_to_watchers
        self._member_in = member_in  # by seat id
        self._viewers: set[Member] = set()  # at the end, those who have been shown the course
        self._race, self._terms, self._number = race, terms, terms.number
        self._walls = pack_bits(race.maze.tiles)
        self._fog = race.rules.fog  # 0 once it has lifted
        self._entries: dict[int, Entry] = {}  # those that have a row, which a ghost has too
        self._rows: dict[int, m.Row] = {}
        self._unsent: dict[int, None] = {}  # the ids of changed rows, longest waiting first
        self._moved: set[int] = set()  # those who have moved or left since the last tick
        self._sights: dict[int, Sight] = {}  # of the racers in fog
        self._clear: set[int] = set()  # the racers who see it all, while others are in fog
        self._sightings = Sightings(race.maze, self._fog, self._rows)
        self._starts: list[m.StartRow] | None = None  # unless they are all the same
        self._hints: dict[int, m.Hint] = {}  # the latest that each racer was given
        self._gems = GemFeed(audience, race)
        shows_progress = terms.party and self._fog and race.maze.goals
        self._progress = ProgressFeed(race, terms.course) if shows_progress else None

    def open(self) -> None:
        """Show the course to everyone, and then the racers who have been entered."""
        entries, maze = list(self._race.entries.values()), self._race.maze
        if any(entry.start.tile != maze.start for entry in entries):
            first = entries[:MAX_TICK_ROWS]
            self._starts = [m.StartRow(e.id, *maze.point(e.start.tile)) for e in first]
        own = {self._member_in(entry.id): entry for entry in entries}
        alike: defaultdict[tuple[bool, Start | None], list[Member]] = defaultdict(list)
        for member in self._audience.everyone:
            entry = own.get(member)
            alike[self._sees_all(member, entry), entry.start if entry else None].append(member)
        for (sees_all, start), members in alike.items():
            self._audience.send_to(members, self._course(start, sees_all=sees_all))
        for entry in entries:
            self.entered(entry)
        self._tell_news()

    def catch_up(self, member: Member, entry: Entry | None) -> None:
        """Show the race so far to someone who has just connected."""
        if self._race.ended_ms is not None:
            self._viewers = {member, *self.viewers()}
        sees_all = self._sees_all(member, entry)
        course = self._course(entry.start if entry else None, sees_all=sees_all)
        if not sees_all and entry and entry.id in self._sights:
            known = course.known = pack_bits(self._sights[entry.id].flags())
            walls = int.from_bytes(known) & int.from_bytes(self._walls)
            course.walls = walls.to_bytes(len(known))
        self._audience.send(member, course)
        if sees_all:
            self._send_rows([member], self._rows)
        elif entry and course.known:
            self._sightings.forget(entry.id)
            self._send_sightings({entry.id: member})
        if sees_all or self._race.rules.mode != MINOTAUR:
            self._gems.show_all([member])
        elif entry:
            self._gems.tell_hunter(member, entry, afresh=True)
        if entry and entry.time_ms is None and (hint := self._hints.get(entry.id)):
            self._audience.send(member, hint)

    def entered(self, entry: Entry) -> None:
        self._entries[entry.id] = entry
        if self._fog and self._race.mode.is_in_fog(entry):
            self._sights[entry.id] = Sight(self._race.maze, self._fog)
        else:
            self._clear.add(entry.id)
        self.stepped(Stepped(entry, 0, entry.racer.tile, None))

    def lift_fog_for(self, entry: Entry) -> None:
        if self._fog and entry.id in self._sights:
            del self._sights[entry.id]
            self._clear.add(entry.id)
            if member := self._member_in(entry.id):
                self.catch_up(member, entry)

    def hint(self, giver: Entry, entry: Entry) -> None:
        route = self._terms.course.routes.route(entry.racer.tile, entry.racer.held)
        self._hints[entry.id] = m.Hint(giver.id, route[1 : HINT_TILES + 1])
        self._tell(entry, self._hints[entry.id])

    def withdrawn(self, entry: Entry) -> None:
        self._sightings.forget(entry.id)
        self._moved.add(entry.id)
        if entry.id not in self._race.entries:
            self._sights.pop(entry.id, None)
            self._clear.discard(entry.id)
            self._entries.pop(entry.id, None)
            self._rows.pop(entry.id, None)
            self._unsent.pop(entry.id, None)

    def stepped(self, step: Stepped) -> None:
        entry, seq, tile, refusal = step.entry, step.seq, step.tile, step.refusal
        width = self._race.maze.width
        self._rows[entry.id] = m.Row(entry.id, tile % width, tile // width, seq)
        self._unsent[entry.id] = None
        if self._fog:
            self._moved.add(entry.id)
        if refusal:
            self._tell(entry, m.Refused(self._number, seq, refusal))
        elif (sight := self._sights.get(entry.id)) and (fresh := sight.look(tile)):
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
        if self._fog and self._moved:
            here = {id: member for id in self._sights if (member := self._member_in(id))}
            self._send_sightings(here)
            self._moved = set()
        if self._race.mode.gems:
            self._tell_news()
        if self._progress and self._fog and (progress := self._progress.due()):
            everyone = self._audience.everyone
            blind = [each for each in everyone if each.watches and not self._sees_all(each, None)]
            self._audience.send_to(blind, progress)

    def viewers(self) -> list[Member]:
        """After the end, those who are connected and have been shown the race."""
        return [member for member in self._audience.everyone if member in self._viewers]

    def close(self, *, lift_fog: bool) -> None:
        """Send every last row."""
        self._viewers = set(self._audience.everyone)
        self.tick(urgent=self._entries.values())
        if self._fog and lift_fog:
            all_seeing = set(self._all_seeing())
            others = [member for member in self._audience.everyone if member not in all_seeing]
            self._fog = 0
            self._audience.send_to(others, self._course(None, sees_all=True))
            self._send_rows(others, self._rows)

    def _sees_all(self, member: Member, entry: Entry | None) -> bool:
        if entry and self._fog:
            return entry.id in self._clear or not self._race.mode.is_in_fog(entry)
        return not self._fog or (member.watches and (member.has_key or self._open_to_watchers))

    def _all_seeing(self) -> Sequence[Member]:
        everyone = self._audience.everyone
        if not self._fog:
            return everyone
        watchers = (member for member in everyone if self._sees_all(member, None))
        return [*watchers, *filter(None, map(self._member_in, self._clear))]

    def _course(self, start: Start | None, *, sees_all: bool) -> m.CourseShown:
        maze, rules = self._race.maze, self._race.rules
        size, ends = (maze.width, maze.height), spots(maze)
        course = m.CourseShown(self._number, *size, *ends, rules.speed, rules.fog)
        course.gems, course.round = gem_spots(maze), self._terms.round
        course.mode = None if rules.mode == RACE else rules.mode
        if start:
            course.start = m.Spot(*maze.point(start.tile))
            course.held = gem_indexes(start.held) or None
        if sees_all:
            course.walls, course.starts = self._walls, self._starts
            if self._terms.head_starts and maze.goals:
                course.shortest = self._terms.course.shortest
            if rules.mode == MINOTAUR:
                course.fog = 0
        elif start and rules.mode == MINOTAUR:
            course.round = HUNTERS_CARD
        return course

    def _tell_news(self) -> None:
        mode, hunted = self._race.mode, self._race.rules.mode == MINOTAUR
        if news := mode.news:
            mode.news = []
            self._gems.tell(news, self._all_seeing() if hunted else self._audience.everyone)
        for id in self._sights if hunted else ():
            if member := self._member_in(id):
                self._gems.tell_hunter(member, self._entries[id])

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

    def _send_sightings(self, viewers: dict[int, Member]) -> None:
        for send in self._sightings.ticks(viewers, self._moved):
            self._audience.emit(send)
