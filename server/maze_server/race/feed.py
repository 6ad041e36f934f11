"""What each member is shown of one race. Every message about the maze or a position starts here.

Each is built from the fields that its audience may have, never by cutting down a full copy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import islice

from maze_server.people.audience import Audience, Member, Send
from maze_server.race.gem_feed import GemFeed
from maze_server.race.plan import Plan
from maze_server.race.sightings import Sightings, row_of
from maze_shared.mazes.grid import WALL, pack_bits
from maze_shared.modes import USUAL_MODE
from maze_shared.names import isolated
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_indexes, gem_spots, spots
from maze_shared.protocol.limits import MAX_TICK_ROWS
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Caught
from maze_shared.rules.race import Race, Stepped
from maze_shared.rules.sight import Sight


class RaceFeed:
    """Each member sees all of the race, or what its racer sees through fog, or none of it."""

    def __init__(
        self, audience: Audience, race: Race, plan: Plan, member_in: Callable[[int], Member | None]
    ) -> None:
        self.entries: dict[int, Entry] = {}  # all that are shown, even any that is not in the race
        self._audience = audience
        self._race = race
        self._plan = plan
        self._member_in = member_in  # by entry id
        self._walls = pack_bits(race.maze.tiles)
        self._fog = race.rules.fog  # 0 once it has lifted
        self._unsent: dict[int, Entry] = {}  # those whose rows are new, the longest waiting first
        self._gone: set[int] = set()  # under fog, those who have left since the last tick
        self._sights: dict[int, Sight] = {}  # of the racers in fog
        self._clear: set[int] = set()  # the racers who see it all, while others are in fog
        self._sightings = Sightings(race.maze, self._fog, self.entries)
        self._gems = GemFeed(audience, race.maze)
        self._starts: list[m.StartRow] | None = None  # unless they are all the same
        self._viewers: set[Member] = set()  # at the end, those who have been shown the course

    def open(self) -> None:
        """Show the course to everyone, and then the racers who have been entered."""
        maze = self._race.maze
        entries = list(self._race.entries.values())
        if any(entry.start.tile != maze.start for entry in entries):
            first = entries[:MAX_TICK_ROWS]
            self._starts = [m.StartRow(each.id, *maze.point(each.start.tile)) for each in first]
        entry_of = {self._member_in(entry.id): entry for entry in entries}
        alike: defaultdict[object, list[Member]] = defaultdict(list)
        for member in self._audience.everyone:
            entry = entry_of.get(member)
            part = entry and (entry.start, entry.role, entry.worth)
            alike[self._sees_all(member, entry), part].append(member)
        for members in alike.values():
            entry = entry_of.get(members[0])
            sees_all = self._sees_all(members[0], entry)
            self._audience.send_to(members, self._course(entry, sees_all=sees_all))
        for entry in entries:
            self.show(entry)
        self._tell_news()

    def show(self, entry: Entry) -> None:
        """Begin to show a racer, and to show it what it sees."""
        self.entries[entry.id] = entry
        self._race.moved[entry.id] = entry
        if entry.fog:
            self._sights[entry.id] = Sight(self._race.maze, entry.fog)
            self.stepped(Stepped(entry, 0, entry.racer.tile, None))
        else:
            self._clear.add(entry.id)

    def withdrawn(self, entry: Entry) -> None:
        self._sightings.forget(entry.id)
        self._gone.add(entry.id)
        if entry.id not in self._race.entries:
            self._sights.pop(entry.id, None)
            self._clear.discard(entry.id)
            self._gems.forget(entry)
            self.entries.pop(entry.id, None)
            self._unsent.pop(entry.id, None)

    def catch_up(self, member: Member, entry: Entry | None) -> None:
        """Show the race so far to someone who has just connected."""
        if self._race.ended_ms is not None:
            self._viewers = {member, *self.viewers()}
        sees_all = self._sees_all(member, entry)
        course = self._course(entry, sees_all=sees_all)
        sight = self._sights.get(entry.id) if entry and not sees_all else None
        if sight:
            course.known = pack_bits(sight.flags())
            walls = int.from_bytes(course.known) & int.from_bytes(self._walls)
            course.walls = walls.to_bytes(len(course.known))
        self._audience.send(member, course)
        if sees_all:
            self._send_rows([member], self.entries.values())
            self._gems.show_all(member)
        elif entry and sight:
            self._sightings.forget(entry.id)
            self._audience.events += self._sightings.ticks({entry.id: member}, set())
            self._gems.show_known(member, entry)

    def lift_fog_for(self, entry: Entry) -> None:
        if self._fog and entry.id in self._sights:
            del self._sights[entry.id]
            self._clear.add(entry.id)
            if member := self._member_in(entry.id):
                self.catch_up(member, entry)

    def stepped(self, step: Stepped) -> None:
        entry = step.entry
        if step.refusal:
            self.tell(entry, m.Refused(self._plan.number, step.seq, step.refusal))
        elif (sight := self._sights.get(entry.id)) and (fresh := sight.look(step.tile)):
            tiles = self._race.maze.tiles
            floor = [tile for tile in fresh if tiles[tile] != WALL]
            walls = [tile for tile in fresh if tiles[tile] == WALL]
            self.tell(entry, m.Reveal(floor, walls))

    def tell(self, entry: Entry, message: m.Message) -> None:
        if member := self._member_in(entry.id):
            self._audience.send(member, message)

    def tick(self, urgent: Iterable[Entry] = ()) -> None:
        """Send the rows that have waited longest, and the urgent ones whatever their turn."""
        race = self._race
        moved = race.moved
        race.moved = {}
        rows = moved
        if self._unsent or len(moved) > MAX_TICK_ROWS:
            rows = self._rows_whose_turn_it_is(moved, urgent)
        if rows:
            self._send_rows(self._all_seeing(), rows.values())
        if self._fog and (moved or self._gone):
            self._audience.events += self._sightings.ticks(self._in_fog(), {*moved, *self._gone})
            self._gone = set()
        if race.mode.news or (moved and self._fog and race.mode.gems):
            self._tell_news()

    def close(self, *, lift_fog: bool) -> None:
        """Send every last row."""
        self._viewers = set(self._audience.everyone)
        self.tick(urgent=self.entries.values())
        if self._fog and lift_fog:
            all_seeing = set(self._all_seeing())
            others = [member for member in self._audience.everyone if member not in all_seeing]
            self._fog = 0
            self._audience.send_to(others, self._course(None, sees_all=True))
            self._send_rows(others, self.entries.values())

    def viewers(self) -> list[Member]:
        """After the end, those who are connected and have been shown the race."""
        return [member for member in self._audience.everyone if member in self._viewers]

    def blind_watchers(self) -> list[Member]:
        """Those who are shown nothing of the maze."""
        watchers = (member for member in self._audience.everyone if member.watches)
        return [member for member in watchers if not self._sees_all(member, None)]

    def _rows_whose_turn_it_is(
        self, moved: dict[int, Entry], urgent: Iterable[Entry]
    ) -> dict[int, Entry]:
        unsent = self._unsent
        unsent.update(moved)
        rows = dict(islice(unsent.items(), MAX_TICK_ROWS))
        rows.update((entry.id, entry) for entry in urgent if entry.id in unsent)
        for id in rows:
            del unsent[id]
        return rows

    def _sees_all(self, member: Member, entry: Entry | None) -> bool:
        if not self._fog:
            return True
        if entry:
            return entry.id in self._clear or not entry.fog
        return member.watches and (member.has_key or self._plan.blind_words is None)

    def _all_seeing(self) -> Sequence[Member]:
        everyone = self._audience.everyone
        if not self._fog:
            return everyone
        watchers = (member for member in everyone if self._sees_all(member, None))
        return [*watchers, *filter(None, map(self._member_in, self._clear))]

    def _in_fog(self) -> dict[int, Member]:
        return {id: member for id in self._sights if (member := self._member_in(id))}

    def _course(self, entry: Entry | None, *, sees_all: bool) -> m.CourseShown:
        plan = self._plan
        mode = plan.rules.mode
        maze = entry.racer.maze if entry else self._race.maze
        start, goals = spots(maze)
        course = m.CourseShown(
            race=plan.number,
            width=maze.width,
            height=maze.height,
            start=start,
            goals=goals,
            speed=plan.rules.speed,
            fog=0 if sees_all and mode.racer.sees_through_fog else plan.rules.fog,
            gems=gem_spots(maze),
            mode=None if mode is USUAL_MODE else mode.name,
            round=self._card(entry),
            scored=mode.ranks_by_score or None,
            words=self._words(entry, sees_all=sees_all),
            end_warning_ms=mode.end_warning_ms,
        )
        if entry:
            course.start = m.Spot(*maze.point(entry.start.tile))
            course.held = gem_indexes(entry.start.held) or None
        if sees_all:
            course.walls = self._walls
            course.starts = self._starts
            if plan.head_start:
                course.shortest = plan.course.shortest or None
        return course

    def _card(self, entry: Entry | None) -> m.Round | None:
        plan = self._plan
        if not plan.cards:
            return None
        card = copy(plan.cards[entry.role if entry else None])
        hunts = entry is not None and entry.role.hunts
        role = plan.rules.mode.hunter
        if role and plan.hunter and not (hunts or plan.hunter.bot):
            card.name = f"{isolated(plan.hunter.name)} is the {role.title}"
        if entry and not hunts:
            if plan.head_start and (spared := plan.course.progress(*entry.start)):
                card.text += f" You start {spared}% of the way there."
            if entry.worth > 1:
                card.text += f" Each gem adds {entry.worth} to your score."
        return card

    def _words(self, entry: Entry | None, *, sees_all: bool) -> m.Words | None:
        if not entry:
            return None if sees_all else m.Words(blind=self._plan.blind_words or "")
        words = m.Words(aim=entry.role.aim)
        if entry.racer.maze.gems:
            words.goal_open = "The star is open!"
        if (hunter := self._plan.rules.mode.hunter) and not entry.role.hunts:
            words.hunter_near = f"The {hunter.title} is near!"
        return words

    def _tell_news(self) -> None:
        mode = self._race.mode
        news = mode.news
        mode.news = []
        if not (news or mode.gems):
            return
        self._gems.tell_all(self._all_seeing(), news)
        for id, member in self._in_fog().items():
            self._gems.tell_in_fog(member, self.entries[id], news)
        for each in news:
            if isinstance(each, Caught) and each.id in self.entries:
                self._tell_of_catch(each)

    def _tell_of_catch(self, catch: Caught) -> None:
        """Everyone hears of it, since that says nothing of where it was."""
        entry_of = {self._member_in(id): entry for id, entry in self.entries.items()}
        readers: defaultdict[str, list[Member]] = defaultdict(list)
        for member in self._audience.everyone:
            text = self._race.mode.catch_words(self.entries[catch.id], entry_of.get(member))
            readers[text].append(member)
        for text, members in readers.items():
            self._audience.send_to(members, m.Caught(*catch, text))

    def _send_rows(self, members: Sequence[Member], entries: Iterable[Entry]) -> None:
        if not members:
            return
        maze = self._race.maze
        rows = [row_of(entry, maze.width) for entry in entries]
        for first in range(0, len(rows), MAX_TICK_ROWS):
            tick = m.Tick(rows[first : first + MAX_TICK_ROWS])
            if maze.gems:
                tick.held = [self.entries[row.id].racer.held for row in tick.racers]
            self._audience.events.append(Send(members, tick))
