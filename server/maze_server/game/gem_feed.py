"""What each member is shown of a mode's gems and catches."""

from collections.abc import Iterable, Sequence

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry
from maze_shared.rules.news import Caught, Gem, News, Taken
from maze_shared.rules.race import Race


class GemFeed:
    def __init__(self, audience: Audience, race: Race) -> None:
        self._audience, self._race = audience, race
        self._out: dict[int, Gem] = {}  # as far as the news has been told, by number
        self._shown_to_hunter: set[int] = set()

    def show_all(self, members: Sequence[Member]) -> None:
        if self._out:
            self._audience.send_to(members, m.Gems(self._rows(self._out.values()), []))

    def tell(self, news: Sequence[News], members: Sequence[Member]) -> None:
        """Everyone hears of a catch, which says nothing of where it was."""
        added = [each for each in news if isinstance(each, Gem)]
        taken = [_taken_row(each) for each in news if isinstance(each, Taken)]
        self._out |= {gem.number: gem for gem in added}
        for row in taken:
            del self._out[row.gem]
        if added or taken:
            self._audience.send_to(members, m.Gems(self._rows(added), taken))
        for each in news:
            if isinstance(each, Caught):
                self._audience.announce(m.Caught(*each))

    def tell_hunter(self, member: Member, hunter: Entry, *, afresh: bool = False) -> None:
        """It is shown the gems in its sight, and is not told why one has gone."""
        maze, fog = self._race.maze, self._race.rules.fog
        x, y = hunter.racer.position
        spots = ((number, *maze.point(gem.tile)) for number, gem in self._out.items())
        seen = {number for number, a, b in spots if max(abs(a - x), abs(b - y)) <= fog}
        before, self._shown_to_hunter = set() if afresh else self._shown_to_hunter, seen
        if seen != before:
            added = self._rows(self._out[number] for number in sorted(seen - before))
            self._audience.send(member, m.Gems(added, [], sorted(before - seen) or None))

    def _rows(self, gems: Iterable[Gem]) -> list[m.GemAdded]:
        point = self._race.maze.point
        return [m.GemAdded(gem.number, *point(gem.tile), gem.live_ms) for gem in gems]


def _taken_row(taken: Taken) -> m.GemTaken:
    return m.GemTaken(taken.gem.number, taken.ids, taken.at_ms)
