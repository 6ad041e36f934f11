"""What each member is shown of one race. Every message about the maze or a position starts here.

Each is built from the fields that its audience may have, never by cutting down a full copy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import islice

from maze_server.people.audience import Audience, Member, Send
from maze_server.race.fog import Fog, gems_message, row_of
from maze_server.race.plan import Plan
from maze_shared.formatting import count
from maze_shared.mazes.grid import pack_bits
from maze_shared.modes import USUAL_MODE
from maze_shared.names import isolated
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_indexes, gem_spots, spots
from maze_shared.protocol.limits import MAX_TICK_ROWS
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Caught, Fetched, Gem, Taken
from maze_shared.rules.race import Race, Stepped


class RaceFeed:
    """Each member sees all of the race, or what `Fog` allows it, or none of it."""

    def __init__(
        self, audience: Audience, race: Race, plan: Plan, member_in: Callable[[int], Member | None]
    ) -> None:
        self.entries: dict[int, Entry] = {}  # all that are shown, even any that is not in the race
        self._audience = audience
        self._race = race
        self._plan = plan
        self._member_in = member_in  # by entry id
        self._walls = pack_bits(race.maze.tiles)
        self._foggy = race.rules.fog > 0  # until it lifts
        self._fog = Fog(audience, race.maze, race.rules.fog, self.entries, member_in)
        self._unsent: dict[int, Entry] = {}  # those whose rows are new, the longest waiting first
        self._gone: set[int] = set()  # under fog, those who have left since the last tick
        self._clear: set[int] = set()  # the racers who see it all, while others are in fog
        self._gems_out: dict[int, Gem] = {}  # as far as the news has been told, by tile
        self._fetched: list[Fetched] = []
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
        self._fog.reveal((entry, entry.racer.tile) for entry in entries)
        self._tell_news()

    def show(self, entry: Entry) -> None:
        """Begin to show a racer."""
        self.entries[entry.id] = entry
        self._race.moved[entry.id] = entry
        has_a_team = entry.team is not None or self._race.mode.sides_are_teams
        if entry.fog:
            self._fog.add(entry, with_team=has_a_team and not entry.role.hunts)
        else:
            self._clear.add(entry.id)

    def show_latecomer(self, member: Member, entry: Entry) -> None:
        self.show(entry)
        self.catch_up(member, entry)
        self._fog.reveal([(entry, entry.racer.tile)])

    def withdrawn(self, entry: Entry) -> None:
        self._gone.add(entry.id)
        if entry.id not in self._race.entries:
            self._fog.remove(entry)
            self._clear.discard(entry.id)
            self.entries.pop(entry.id, None)
            self._unsent.pop(entry.id, None)

    def catch_up(self, member: Member, entry: Entry | None) -> None:
        """Show the race so far to someone who has just connected."""
        if self._race.ended_ms is not None:
            self._viewers = {member, *self.viewers()}
        sees_all = self._sees_all(member, entry)
        course = self._course(entry, sees_all=sees_all)
        view = self._fog.views.get(entry.id) if entry and not sees_all else None
        if view and any(seen := view.tiles.flags()):
            course.known = pack_bits(seen)
            walls = int.from_bytes(course.known) & int.from_bytes(self._walls)
            course.walls = walls.to_bytes(len(course.known))
        self._audience.send(member, course)
        if view:
            self._fog.show_known(member, view, self._gems_out)
        elif sees_all:
            self._send_rows([member], self.entries.values())
            if gems := gems_message(self._race.maze, self._gems_out.values()):
                self._audience.send(member, gems)
        self._tell_of_fetches([(member, entry)], self._fetched)

    def lift_fog_for(self, entry: Entry) -> None:
        if self._foggy and entry.id in self._fog.views:
            self._fog.remove(entry)
            self._clear.add(entry.id)
            if member := self._member_in(entry.id):
                self.catch_up(member, entry)

    def stepped(self, steps: Sequence[Stepped]) -> None:
        for step in steps:
            if step.refusal:
                self.tell(step.entry, m.Refused(self._plan.number, step.seq, step.refusal))
        if self._foggy:
            self._fog.reveal([(step.entry, step.tile) for step in steps])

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
        if self._foggy and (moved or self._gone):
            self._fog.show_racers({*moved, *self._gone})
            self._gone = set()
        if race.mode.news or (moved and self._foggy and race.mode.gems):
            self._tell_news()

    def close(self, *, lift_fog: bool) -> None:
        """Send every last row."""
        self._viewers = set(self._audience.everyone)
        self.tick(urgent=self.entries.values())
        if self._foggy and lift_fog:
            all_seeing = set(self._all_seeing())
            others = [member for member in self._audience.everyone if member not in all_seeing]
            self._foggy = False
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
        if not self._foggy:
            return True
        if entry:
            return entry.id in self._clear or not entry.fog
        return member.watches and (member.has_key or self._plan.blind_words is None)

    def _all_seeing(self) -> Sequence[Member]:
        everyone = self._audience.everyone
        if not self._foggy:
            return everyone
        watchers = (member for member in everyone if self._sees_all(member, None))
        return [*watchers, *filter(None, map(self._member_in, self._clear))]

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
            together=mode.sides_are_teams or None,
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
            if entry.start.held and entry.start.tile == plan.course.maze.start:
                card.text += f" You start with {count(entry.start.held.bit_count(), 'gem')}."
            elif plan.head_start and (spared := plan.course.progress(*entry.start)):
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
        added = []
        taken = []
        for each in news:
            if isinstance(each, Gem):
                self._gems_out[each.tile] = each
                added.append(each)
            elif isinstance(each, Taken):
                del self._gems_out[each.gem.tile]
                taken.append(each)
        if gems := gems_message(self._race.maze, added, taken):
            self._audience.send_to(self._all_seeing(), gems)
        if self._gems_out or taken:
            self._fog.show_gems(self._gems_out, taken)
        if fetched := [each for each in news if isinstance(each, Fetched)]:
            self._fetched += fetched
            self._tell_of_fetches(self._readers(), fetched)
        for each in news:
            if isinstance(each, Caught) and each.id in self.entries:
                self._tell_of_catch(each)

    def _readers(self) -> list[tuple[Member, Entry | None]]:
        entry_of = {self._member_in(id): entry for id, entry in self.entries.items()}
        return [(member, entry_of.get(member)) for member in self._audience.everyone]

    def _tell_of_fetches(
        self, readers: Iterable[tuple[Member, Entry | None]], fetched: Sequence[Fetched]
    ) -> None:
        """A racer hears of its own side's, and a watcher who sees everything of all."""
        by_side: defaultdict[int | None, list[Member]] = defaultdict(list)
        for member, entry in readers if fetched else ():
            if entry or (member.watches and self._sees_all(member, None)):
                by_side[entry.side.id if entry else None].append(member)
        for side, members in by_side.items():
            heard = (each for each in fetched if side in (None, each.side))
            if rows := [m.GemTaken(each.gem, [each.id], each.at_ms) for each in heard]:
                self._audience.send_to(members, m.Gems([], rows))

    def _tell_of_catch(self, catch: Caught) -> None:
        """Everyone hears of it, since that says nothing of where it was."""
        readers: defaultdict[str, list[Member]] = defaultdict(list)
        for member, entry in self._readers():
            text = self._race.mode.catch_words(self.entries[catch.id], entry)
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
