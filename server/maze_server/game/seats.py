"""A room's seats: who has each, under what name, and who is away."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from maze_server.game.events import Member
from maze_shared.names import NO_NAME, made_up_name, name_key, unique_name
from maze_shared.options.values import HouseBot
from maze_shared.protocol.limits import AWAY_MS
from maze_shared.protocol.looks import CHARACTERS, COLOURS
from maze_shared.store.details import Rating


@dataclass(eq=False, slots=True)
class Seat:
    id: int
    asked_name: str  # before the room numbered it
    bot: bool
    house: HouseBot | None = None
    player: str | None = None
    twin: bool = False  # its player already had a seat here, so this one does not count as it
    name: str = ""
    made_up_name: bool = False
    token: str = ""
    member: Member | None = None
    of_class: bool = False  # a student's bot, which the server runs
    is_extra: bool = False  # the house's Minotaur, which is in one race and in no match
    colour: int = COLOURS.index("brown")
    character: int = CHARACTERS.index("robot")

    @property
    def is_run_by_server(self) -> bool:
        return self.of_class or self.house is not None

    @property
    def counted_player(self) -> str | None:
        return None if self.twin else self.player

    @property
    def identity(self) -> str:
        """What its points follow from one seat to the next."""
        return identity_of(player) if (player := self.counted_player) else name_key(self.name)


def identity_of(player: str) -> str:
    return f"\n{player}"  # no name has a newline in it


def _digest(token: str) -> bytes:
    # Looking up the digest, not the token, makes the time taken say nothing about any token.
    return hashlib.sha256(token.encode()).digest()


def _least_used(uses: list[int], first: int) -> int:
    in_turn = [(first + index) % len(uses) for index in range(len(uses))]
    return min(in_turn, key=lambda index: uses[index])


def player_id(secret: str, *, bot: bool = False) -> str:
    """What others see in place of a secret. As a bot, the same secret is another player."""
    return "p" + _digest(f"{'bot' if bot else 'person'} {secret}").hex()[:20]


def class_player_id(student: str) -> str:
    """No secret leads to it, so nobody can resume or claim the seat of a class's bot."""
    return "p" + _digest(f"class {student.casefold()}").hex()[:20]


class Seats:
    def __init__(self, capacity: int, new_token: Callable[[], str]) -> None:
        self.capacity = capacity
        self.wins: Counter[int] = Counter()  # by seat id
        self.ratings: dict[str, Rating] = {}  # by player
        self.of_class: dict[str, Seat] = {}  # likewise
        self._new_token = new_token
        self._last_id = 0
        self._by_id: dict[int, Seat] = {}
        self._by_token: dict[bytes, Seat] = {}  # house bots have no token, and take no room
        self._by_player: dict[str, list[Seat]] = {}
        self._by_member: dict[Member, Seat] = {}
        self._names: set[str] = set()
        self._colours, self._characters = [0] * len(COLOURS), [0] * len(CHARACTERS)  # in use
        self._away_since: dict[Seat, int] = {}  # longest away first

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    @property
    def full(self) -> bool:
        return len(self._by_token) >= self.capacity

    def connected(self) -> list[Seat]:
        return [*self._by_member.values(), *self.of_class.values()]

    def by_id(self, id: int) -> Seat | None:
        return self._by_id.get(id)

    def by_token(self, token: str) -> Seat | None:
        return self._by_token.get(_digest(token))

    def of(self, member: Member) -> Seat | None:
        return self._by_member.get(member)

    def of_player(self, player: str | None) -> Sequence[Seat]:
        """A player's seats, oldest first."""
        return self._by_player.get(player or "", ())

    def member_in(self, id: int) -> Member | None:
        seat = self._by_id.get(id)
        return seat.member if seat else None

    def longest_away(self) -> Seat | None:
        return next(iter(self._away_since), None)

    def expired(self, now_ms: int) -> list[Seat]:
        return [seat for seat, since in self._away_since.items() if now_ms - since >= AWAY_MS]

    def free_name(self, name: str) -> str:
        return unique_name(name, self._names)

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def add_house_bot(self, bot: HouseBot) -> None:
        self._add(Seat(self.new_id(), bot.strategy, True, bot))

    def add_class_bot(self, player: str, name: str) -> Seat:
        seat = self.of_class[player] = Seat(self.new_id(), name, True, None, player, of_class=True)
        self._by_player[player] = [seat]
        self._add(seat)
        return seat

    def add(self, member: Member, id: int | None, *, bot: bool) -> Seat:
        player = member.player
        name = member.name or (made_up_name(int(player[1:], 16)) if player else NO_NAME)
        seat = Seat(id or self.new_id(), name, bot, None, player, twin=bool(self.of_player(player)))
        seat.made_up_name = not member.name
        if player:
            self._by_player.setdefault(player, []).append(seat)
        self._add(seat)
        self.occupy(seat, member, new_token=True)
        return seat

    def occupy(self, seat: Seat, member: Member, *, new_token: bool) -> None:
        """A new token shuts out whichever client had the old one."""
        self._unseat(seat)
        seat.member, self._by_member[member] = member, seat
        if new_token:
            self._by_token.pop(_digest(seat.token), None)
            seat.token = self._new_token()
            self._by_token[_digest(seat.token)] = seat
        self.change_profile(seat, member.name, member.colour, member.character)

    def change_profile(
        self, seat: Seat, name: str, colour: int | None, character: int | None
    ) -> None:
        """Whatever is empty or None stays as it was."""
        if name and name != seat.asked_name:
            seat.made_up_name = False
            self._rename(seat, name)
        self._count_looks(seat, -1)
        seat.colour = seat.colour if colour is None else colour
        seat.character = seat.character if character is None else character
        self._count_looks(seat, 1)

    def note_stored_name(self, player: str, name: str) -> None:
        """A player who gave no name goes by the one that it last raced under."""
        for seat in self.of_player(player):
            if seat.made_up_name:
                self._rename(seat, name)

    def promote_twins(self) -> list[Seat]:
        """A second seat becomes its player's own once the first is gone."""
        promoted = [seat for seat, *_ in self._by_player.values() if seat.twin]
        for seat in promoted:
            seat.twin = False
            self._rename(seat, seat.asked_name)
        return promoted

    def mark_away(self, seat: Seat, now_ms: int) -> None:
        self._unseat(seat)
        self._away_since[seat] = now_ms

    def remove(self, seat: Seat) -> None:
        self._unseat(seat)
        self._count_looks(seat, -1)
        del self._by_id[seat.id], self.wins[seat.id]
        self._by_token.pop(_digest(seat.token), None)
        self._names.remove(name_key(seat.name))
        if seat.player:
            self.of_class.pop(seat.player, None)
            self._by_player[seat.player].remove(seat)
            if not self._by_player[seat.player]:
                del self._by_player[seat.player]
                self.ratings.pop(seat.player, None)

    def count_wins(self, ids: Iterable[int]) -> None:
        self.wins.update(id for id in ids if id in self._by_id)

    def note_rating(self, player: str, rating: Rating) -> None:
        if player in self._by_player:
            self.ratings[player] = rating

    def _add(self, seat: Seat) -> None:
        self._by_id[seat.id] = seat
        self._rename(seat, seat.asked_name)
        # A player who chooses nothing gets the same character each time, if it is free.
        usual = int(seat.player[1:], 16) if seat.player else 0
        seat.colour = _least_used(self._colours, 0)
        if not seat.house:
            seat.character = _least_used(self._characters, usual)
        self._count_looks(seat, 1)

    def _count_looks(self, seat: Seat, change: int) -> None:
        self._colours[seat.colour] += change
        self._characters[seat.character] += change

    def _rename(self, seat: Seat, asked_name: str) -> None:
        self._names.discard(name_key(seat.name))
        seat.asked_name, seat.name = asked_name, self.free_name(asked_name)
        self._names.add(name_key(seat.name))

    def _unseat(self, seat: Seat) -> None:
        if seat.member:
            del self._by_member[seat.member]
        seat.member = None
        self._away_since.pop(seat, None)
