"""Who holds a seat in a room, connected or not."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from maze_server.game.events import Member
from maze_shared.names import clean_name, unique_name
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import SEAT_HELD_MS
from maze_shared.records.details import Rating
from maze_shared.rules.race import Entry


@dataclass(eq=False, slots=True)
class Seat:
    id: int
    name: str
    token: str
    bot: bool
    house: HouseBot | None
    member: Member | None = None
    host: bool = False
    ready: bool = False
    idle: bool = False  # it took no step in a race, and has done nothing since
    can: frozenset[str] = frozenset()  # what its client knows of
    sits_out: bool = False  # its client lacks a rule of the present race, or of the next
    told_race: int = 0  # the last race that it was told it sits out
    ghost: bool = False
    player: str | None = None  # its public id
    rating: Rating | None = None
    asked_name: str = ""  # before it was made unique
    said_ms: tuple[int, ...] = ()  # when it last spoke
    wins: int = 0
    entry: Entry | None = None  # in the present race, or in the lobby the last one

    def can_race(self, options: RaceOptions) -> bool:
        return not options.gems or "gems" in self.can or bool(self.house)

    @property
    def identity(self) -> str:
        """What its points follow, from one seat to another."""
        return f"\n{self.player}" if self.player else self.name.casefold()  # no name has a newline


def _digest(token: str) -> bytes:
    # Looking up the digest, not the token, makes the time taken say nothing about any token.
    return hashlib.sha256(token.encode()).digest()


def player_id(hello: m.Hello) -> str | None:
    """What others see in place of a secret. As a bot, the same secret is another player."""
    text = f"{'bot' if hello.bot else 'person'} {hello.secret}"
    return "p" + _digest(text).hex()[:20] if hello.secret else None


class Seats:
    def __init__(self, capacity: int, new_token: Callable[[], str]) -> None:
        self.capacity = capacity
        self._new_token = new_token
        self._last_id = 0
        self._by_id: dict[int, Seat] = {}
        self._by_token: dict[bytes, Seat] = {}  # house bots have no token, and take no room
        self._by_player: dict[str, Seat] = {}
        self._names: set[str] = set()
        self._by_member: dict[Member, Seat] = {}
        self._away_since: dict[Seat, int] = {}  # longest away first

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._by_id.values())

    @property
    def full(self) -> bool:
        return len(self._by_token) >= self.capacity

    def connected(self) -> list[Seat]:
        return list(self._by_member.values())

    def by_id(self, id: int) -> Seat | None:
        return self._by_id.get(id)

    def by_token(self, token: str) -> Seat | None:
        return self._by_token.get(_digest(token))

    def by_player(self, player: str) -> Seat | None:
        return self._by_player.get(player)

    def identify(self, seat: Seat, player: str) -> None:
        """A second seat with one secret is nobody's, unless it is the same racer come back."""
        first = self._by_player.get(player)
        if first and (first.member or first.asked_name != seat.asked_name):
            return
        if first:
            first.player = None
        seat.player, self._by_player[player] = player, seat

    def of(self, member: Member) -> Seat | None:
        return self._by_member.get(member)

    def longest_away(self) -> Seat | None:
        return next(iter(self._away_since), None)

    def expired(self, now_ms: int) -> list[Seat]:
        if not self._away_since:
            return []
        return [seat for seat, since in self._away_since.items() if now_ms - since >= SEAT_HELD_MS]

    def add(
        self, name: str | None, *, bot: bool, house: HouseBot | None = None, ghost: bool = False
    ) -> Seat:
        self._last_id += 1
        seat = Seat(self._last_id, unique_name(name, self._names), self._new_token(), bot, house)
        seat.asked_name, seat.ghost = clean_name(name), ghost
        self._by_id[seat.id] = seat
        self._names.add(seat.name.casefold())
        if not house and not ghost:
            self._by_token[_digest(seat.token)] = seat
        return seat

    def occupy(self, seat: Seat, member: Member) -> None:
        self._clear(seat)
        seat.member, seat.can = member, member.can
        seat.host = member.host = seat.host or member.host
        self._by_member[member] = seat

    def hold(self, seat: Seat, now_ms: int) -> None:
        """Keep the seat for a racer whose connection has dropped."""
        self._clear(seat)
        self._away_since[seat] = now_ms

    def remove(self, seat: Seat) -> None:
        self._clear(seat)
        del self._by_id[seat.id]
        self._by_player.pop(seat.player or "", None)
        self._by_token.pop(_digest(seat.token), None)
        self._names.remove(seat.name.casefold())

    def _clear(self, seat: Seat) -> None:
        if seat.member:
            del self._by_member[seat.member]
        seat.member = None
        self._away_since.pop(seat, None)
