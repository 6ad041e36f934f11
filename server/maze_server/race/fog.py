"""What racers in fog are told: only the tiles, racers and gems that they or their team see."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from maze_server.people.audience import Audience, Member
from maze_shared.mazes.grid import WALL, Grid
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_TICK_ROWS
from maze_shared.rules.entry import Entry
from maze_shared.rules.gem_sight import GemSight
from maze_shared.rules.mode import Gem, Taken
from maze_shared.rules.sight import MAX_PEERS_IN_SIGHT, Sight, nearest_racers, seen_from

_NOBODY: frozenset[int] = frozenset()


def row_of(entry: Entry, width: int) -> m.Row:
    tile = entry.racer.tile
    return m.Row(entry.id, tile % width, tile // width, entry.seq)


def gems_message(
    grid: Grid, added: Iterable[Gem], taken: Iterable[Taken] = (), hidden: Iterable[Gem] = ()
) -> m.Gems | None:
    gems = m.Gems(
        [m.GemAdded(gem.number, *grid.point(gem.tile), gem.live_ms) for gem in added],
        [m.GemTaken(each.gem.number, each.ids, each.at_ms) for each in taken],
        sorted(gem.number for gem in hidden) or None,
    )
    return gems if gems.added or gems.taken or gems.hidden else None


class View:
    """What one racer knows, or one team."""

    def __init__(self, grid: Grid, first: Entry, *, is_shared: bool) -> None:
        self.is_shared = is_shared
        self.entries: dict[int, Entry] = {}  # those who add to it, and are told of it
        self.team: set[int] = set()  # the same, with any who now see everything
        self.tiles = Sight(grid, first.fog)
        self.gems = GemSight(first)
        self.racers = _NOBODY  # those that it was last shown


class Fog:
    """It keeps each view up to date, and sends what is new in it."""

    def __init__(
        self,
        audience: Audience,
        grid: Grid,
        radius: int,
        shown: Mapping[int, Entry],
        member_in: Callable[[int], Member | None],
    ) -> None:
        """`shown` has all the race's racers, and is kept up to date by its owner."""
        self.views: dict[int, View] = {}  # of each racer who is in fog
        self._audience = audience
        self._grid = grid
        self._radius = radius
        self._shown = shown
        self._member_in = member_in
        self._team_views: dict[int | None, View] = {}

    def add(self, entry: Entry, *, with_team: bool) -> View:
        view = self._team_views.get(entry.team) if with_team else None
        view = view or View(self._grid, entry, is_shared=with_team)
        if with_team:
            self._team_views[entry.team] = view
        view.entries[entry.id] = entry
        view.team.add(entry.id)
        self.views[entry.id] = view
        return view

    def remove(self, entry: Entry) -> None:
        """It has left, or it now sees everything, none of which it passes on."""
        if view := self.views.pop(entry.id, None):
            del view.entries[entry.id]

    def reveal(self, looks: Iterable[tuple[Entry, int]]) -> None:
        """These racers have stood on these tiles."""
        fresh: dict[View, list[int]] = {}
        for entry, tile in looks:
            if (view := self.views.get(entry.id)) and (seen := view.tiles.look(tile)):
                fresh.setdefault(view, []).extend(seen)
        kinds = self._grid.tiles
        for view, tiles in fresh.items():
            floor = [tile for tile in tiles if kinds[tile] != WALL]
            walls = [tile for tile in tiles if kinds[tile] == WALL]
            self._audience.send_to(self._members_of(view), m.Reveal(floor, walls))

    def show_known(self, member: Member, view: View, out: Mapping[int, Gem]) -> None:
        """The racers and gems, to someone who has just connected. `out` has the gems by tile."""
        if view.is_shared:  # the next tick brings all its members up to date together
            self._send_rows(
                [member], view.racers & self._seen_by_team(view, self._tiles()), _NOBODY
            )
        else:
            view.racers = _NOBODY
            self._show_racers([view], _NOBODY)
            view.gems.look(self._tiles_of(view), out)
        if gems := gems_message(self._grid, view.gems.known.values()):
            self._audience.send(member, gems)

    def show_racers(self, moved: Set[int]) -> None:
        """`moved` has the racers who have stepped or left since the last tick."""
        self._show_racers(dict.fromkeys(self.views.values()), moved)

    def show_gems(self, out: Mapping[int, Gem], taken: Sequence[Taken]) -> None:
        """A gem that goes says where a rival is, so each view learns only what it sees."""
        for view in dict.fromkeys(self.views.values()):
            found, lost = view.gems.look(self._tiles_of(view), out)
            own = [each for each in taken if not view.team.isdisjoint(each.ids)]
            for each in own:
                if each.gem in lost:
                    lost.remove(each.gem)
                else:  # it was seen and taken within one tick
                    found.append(each.gem)
            if gems := gems_message(self._grid, found, own, lost):
                self._audience.send_to(self._members_of(view), gems)

    def _show_racers(self, views: Iterable[View], moved: Set[int]) -> None:
        """Those who see the same racers, and saw the same ones before, share one message."""
        tiles = self._tiles()
        nearest: dict[int, list[int]] = {}
        near_sets: dict[int, frozenset[int]] = {}
        alike: dict[tuple[frozenset[int], frozenset[int]], list[Member]] = {}
        for view in views:
            if view.is_shared:
                racers = self._seen_by_team(view, tiles)
            else:
                if not nearest:
                    nearest = nearest_racers(self._grid, tiles, self._radius)
                    near_sets = {tile: frozenset(ids) for tile, ids in nearest.items()}
                (id,) = view.entries
                racers = near_sets[tiles[id]]
                if id not in racers:  # its own tile has more racers than it can be shown
                    racers = frozenset((id, *nearest[tiles[id]][:MAX_PEERS_IN_SIGHT]))
            alike.setdefault((view.racers, racers), []).extend(self._members_of(view))
            view.racers = racers
        for (before, racers), members in alike.items():
            self._send_rows(members, racers - (before - moved), before - racers)

    def _seen_by_team(self, view: View, tiles: Mapping[int, int]) -> frozenset[int]:
        in_sight = seen_from(self._grid, self._tiles_of(view), self._radius, tiles)
        return frozenset(in_sight | (view.team & tiles.keys()))

    def _tiles(self) -> dict[int, int]:
        return {id: entry.racer.tile for id, entry in self._shown.items()}

    def _send_rows(self, members: Sequence[Member], ids: Set[int], hidden: Set[int]) -> None:
        if not (ids or hidden):
            return
        rows = [row_of(self._shown[id], self._grid.width) for id in ids]
        self._audience.send_to(members, m.Tick(rows[:MAX_TICK_ROWS], list(hidden) or None))
        for first in range(MAX_TICK_ROWS, len(rows), MAX_TICK_ROWS):
            self._audience.send_to(members, m.Tick(rows[first : first + MAX_TICK_ROWS]))

    def _members_of(self, view: View) -> list[Member]:
        return [member for id in view.entries if (member := self._member_in(id))]

    def _tiles_of(self, view: View) -> set[int]:
        return {entry.racer.tile for entry in view.entries.values()}
