"""A room's watchers: their ids, and the list of them that a host is shown."""

from collections.abc import Iterable
from itertools import count

from maze_server.people.audience import Member
from maze_server.people.seats import Seats
from maze_shared.protocol import messages as m

_FIRST_ID = 2**40  # far above any seat's. Seats keep the small ids, which every tick carries


class WatcherList:
    """Watchers have ids only so that a host can kick them."""

    def __init__(self) -> None:
        self._new_ids = count(_FIRST_ID)
        self._ids: dict[Member, int] = {}
        self._came_while_locked: set[Member] = set()
        self._shown: dict[Member, m.Watchers] = {}  # to each host

    def add(self, member: Member, *, locked: bool) -> None:
        self._ids[member] = next(self._new_ids)
        if locked and not member.has_key:
            self._came_while_locked.add(member)

    def remove(self, member: Member) -> None:
        self._ids.pop(member, None)
        self._shown.pop(member, None)
        self._came_while_locked.discard(member)

    def by_id(self, id: int) -> Member | None:
        return next((member for member, own in self._ids.items() if own == id), None)

    def came_while_locked(self, member: Member) -> bool:
        return member in self._came_while_locked

    def news_for(self, hosts: Iterable[Member], seats: Seats) -> list[tuple[Member, m.Watchers]]:
        """The list for each host who has yet to see it as it is. It leaves that host out."""
        news = []
        for host in hosts:
            others = ((id, member) for member, id in self._ids.items() if member is not host)
            message = m.Watchers([m.Watcher(id, name_of(member, seats)) for id, member in others])
            if message != self._shown.get(host, m.Watchers([])):
                self._shown[host] = message
                news.append((host, message))
        return news


def name_of(watcher: Member, seats: Seats) -> str:
    """Never the name of a racer, so that a watcher cannot pass for one."""
    return seats.free_name(watcher.name or "Watcher")
