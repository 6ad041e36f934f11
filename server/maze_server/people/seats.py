"""A room's seats: who has each, under what name, who is away, and who has been here before.

Someone who gives a seat up and comes back gets the same `Seat` again. So whatever refers to a
seat, such as a match's points, follows the person with no more said.
"""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec import Struct, field, structs

from maze_server.people.audience import Member
from maze_shared.names import NO_NAME, made_up_name, name_key, unique_name
from maze_shared.options.values import HouseBot
from maze_shared.protocol.limits import AWAY_MS
from maze_shared.protocol.looks import CHARACTERS, COLOURS
from maze_shared.store.details import Rating

_MOST_FORMER = 200  # seats that are remembered after they are given up, besides a match's members


class SeatRecord(Struct, eq=False, omit_defaults=True):
    """The part of a seat that outlasts the server."""

    id: int
    asked_name: str  # before the room numbered it
    bot: bool
    house: HouseBot | None = None
    player: str | None = None
    twin: bool = False  # a second person on its player's device, who does not count as that player
    scripted: bool = False  # the server knows its steps beforehand, and takes them for it
    name: str = ""
    made_up_name: bool = False
    colour: int = 0
    character: int = CHARACTERS.index("robot")
    has_raced: bool = False
    wins: int = 0
    hunted_in: int = 0  # the number of the last race in which it was the hunter
    speeds: dict[str, list[float]] = field(default_factory=dict)  # its latest, of each kind
    assisted: bool = False
    team: int | None = None


class PlayerFacts(Struct):
    """What the store knew of a player when it was last asked."""

    name: str | None = None
    rating: Rating | None = None
    date: str = ""  # of the two below
    has_match: bool = False
    has_daily_try: bool = False


class Seat(SeatRecord):
    """A racer's place in a room. It outlasts a dropped connection."""

    token: str = ""
    member: Member | None = None
    facts: PlayerFacts = field(default_factory=PlayerFacts)

    @property
    def is_run_by_server(self) -> bool:
        return self.scripted or self.house is not None

    @property
    def counted_player(self) -> str | None:
        return None if self.twin else self.player

    def goes_by(self, name: str) -> bool:
        """An empty name fits a seat whose name was made up."""
        if not name:
            return self.made_up_name
        return name_key(name) in (name_key(self.name), name_key(self.asked_name))

    def record(self) -> SeatRecord:
        return SeatRecord(*structs.astuple(self)[: len(SeatRecord.__struct_fields__)])


class KeptSeats(Struct):
    """A room's seats as they outlast the server."""

    present: list[SeatRecord]
    former: list[SeatRecord]
    last_id: int


def _digest(token: str) -> bytes:
    # Looking up the digest, not the token, makes the time taken say nothing about any token.
    return hashlib.sha256(token.encode()).digest()


def public_id(private: str) -> str:
    return "p" + _digest(private).hex()[:20]


def player_id(secret: str, *, bot: bool = False) -> str:
    """What others see in place of a secret. As a bot, the same secret is another player."""
    return public_id(f"{'bot' if bot else 'person'} {secret}")


def _number_of(player: str) -> int:
    return int(player[1:], 16)


def _least_used(uses: list[int], first: int) -> int:
    in_turn = [(first + index) % len(uses) for index in range(len(uses))]
    return min(in_turn, key=lambda index: uses[index])


def _if_free(look: int | None, uses: list[int]) -> int | None:
    return look if look is not None and uses[look] == min(uses) else None


class Seats:
    """Iterating gives the present seats, the longest seated first."""

    def __init__(self, capacity: int, new_token: Callable[[], str]) -> None:
        self.capacity = capacity
        self.by_member: dict[Member, Seat] = {}
        self._new_token = new_token
        self._last_id = 0
        self._by_id: dict[int, Seat] = {}
        self._by_token: dict[bytes, Seat] = {}  # the server's bots have no token, and take no room
        self._by_player: dict[str, list[Seat]] = {}
        self._scripted: list[Seat] = []
        self._former: dict[Seat, None] = {}  # given up after racing, the longest ago first
        self._away_since: dict[Seat, int] = {}  # longest away first
        self._names: set[str] = set()
        self._colour_uses = [0] * len(COLOURS)
        self._character_uses = [0] * len(CHARACTERS)

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def __contains__(self, seat: Seat) -> bool:
        return self._by_id.get(seat.id) is seat

    @property
    def full(self) -> bool:
        return len(self._by_token) >= self.capacity

    def connected(self) -> list[Seat]:
        return [*self.by_member.values(), *self._scripted]

    def by_id(self, id: int) -> Seat | None:
        return self._by_id.get(id)

    def by_token(self, token: str) -> Seat | None:
        return self._by_token.get(_digest(token))

    def of(self, member: Member) -> Seat | None:
        return self.by_member.get(member)

    def of_player(self, player: str | None) -> Sequence[Seat]:
        return self._by_player.get(player or "", ())

    def ever_of_player(self, player: str | None) -> list[Seat]:
        """With those that were given up."""
        former = (seat for seat in self._former if player and seat.player == player)
        return [*self.of_player(player), *former]

    def first_seat(self, player: str | None) -> Seat | None:
        """The present one that counts as the player."""
        return next((seat for seat in self.of_player(player) if not seat.twin), None)

    def former_by_name(self, name: str) -> Seat | None:
        """Someone with no secret is known again only by the name that they would get."""
        key = name_key(self.free_name(name or NO_NAME))
        for seat in self._former:
            if not (seat.player or seat.house) and name_key(seat.name) == key:
                return seat
        return None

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

    def add_house_bot(self, bot: HouseBot, name: str) -> None:
        former = next((seat for seat in self._former if seat.house == bot), None)
        self.add(former or Seat(self.new_id(), name, True, house=bot))

    def add_scripted(self, player: str, name: str) -> Seat:
        former = self.ever_of_player(player)
        seat = former[0] if former else Seat(self.new_id(), name, True, None, player, scripted=True)
        seat.asked_name = name
        self.add(seat)
        return seat

    def new_seat(self, member: Member, *, bot: bool) -> Seat:
        """It has yet to be added."""
        player = member.player
        name = member.name or (made_up_name(_number_of(player)) if player else NO_NAME)
        seat = Seat(self.new_id(), name, bot, player=player, made_up_name=not member.name)
        seat.twin = member.is_twin or self.first_seat(player) is not None
        return seat

    def add(self, seat: Seat) -> None:
        """A new seat, or one that was given up. That keeps its looks, where they are still free."""
        is_new = not seat.name
        self._former.pop(seat, None)
        self._by_id[seat.id] = seat
        if seat.player:
            self._by_player.setdefault(seat.player, []).append(seat)
        if seat.scripted:
            self._scripted.append(seat)
        if is_new or name_key(seat.name) in self._names:
            seat.name = self.free_name(seat.asked_name)
        self._names.add(name_key(seat.name))
        seat.colour = _least_used(self._colour_uses, seat.colour)
        if not seat.house:
            # A player who chooses nothing gets the same character each time, if it is free.
            usual = _number_of(seat.player) if seat.player else 0
            seat.character = _least_used(self._character_uses, usual if is_new else seat.character)
        self._count_looks(seat, 1)

    def occupy(self, seat: Seat, member: Member, *, new_token: bool) -> None:
        """A new token shuts out whichever client had the old one."""
        self._unseat(seat)
        seat.member = member
        self.by_member[member] = seat
        if new_token:
            self._give_token(seat)
        # A client gives the looks that it had last time, which someone here may have already.
        colour = _if_free(member.colour, self._colour_uses)
        self.change_profile(
            seat, member.name, colour, _if_free(member.character, self._character_uses)
        )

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
        if self._colour_uses[seat.colour] and not min(self._colour_uses):
            looks = ((other.colour, other.character) for other in self if other is not seat)
            if (seat.colour, seat.character) in looks:
                seat.colour = _least_used(self._colour_uses, seat.colour)
        self._count_looks(seat, 1)

    def note_facts(self, player: str, facts: PlayerFacts) -> None:
        """A player who gave no name goes by the one that it last raced under."""
        for seat in self.of_player(player):
            seat.facts = facts
            if facts.name and seat.made_up_name and facts.name != seat.asked_name:
                self._rename(seat, facts.name)

    def mark_away(self, seat: Seat, now_ms: int) -> None:
        self._unseat(seat)
        self._away_since[seat] = now_ms

    def remove(self, seat: Seat) -> None:
        self._unseat(seat)
        self._count_looks(seat, -1)
        del self._by_id[seat.id]
        self._by_token.pop(_digest(seat.token), None)
        self._names.remove(name_key(seat.name))
        if seat.scripted:
            self._scripted.remove(seat)
        if seat.player:
            self._by_player[seat.player].remove(seat)
            if not self._by_player[seat.player]:
                del self._by_player[seat.player]
        if seat.has_raced:
            self._former[seat] = None

    def forget(self, seat: Seat) -> None:
        """Whoever had this seat starts afresh if they come back."""
        self._former.pop(seat, None)

    def forget_long_gone(self, still_needed: Collection[Seat]) -> None:
        spare = [seat for seat in self._former if seat not in still_needed]
        for seat in spare[:-_MOST_FORMER]:
            self.forget(seat)

    def keep(self) -> KeptSeats:
        former = [seat.record() for seat in self._former]
        return KeptSeats([seat.record() for seat in self], former, self._last_id)

    def restore(self, kept: KeptSeats, now_ms: int) -> dict[int, Seat]:
        """People come back as away. Return every seat by its id, present or not."""
        self._last_id = kept.last_id
        former = [Seat(*structs.astuple(record)) for record in kept.former]
        present = [Seat(*structs.astuple(record)) for record in kept.present]
        self._former = dict.fromkeys(former)
        for seat in present:
            looks = seat.colour, seat.character
            self.add(seat)
            self.change_profile(seat, "", *looks)
            if seat.scripted or not (seat.player or seat.house):  # no secret could resume it
                self.remove(seat)
            elif not seat.house:
                self._give_token(seat)
                self.mark_away(seat, now_ms)
        return {seat.id: seat for seat in (*former, *present)}

    def _give_token(self, seat: Seat) -> None:
        self._by_token.pop(_digest(seat.token), None)
        seat.token = self._new_token()
        self._by_token[_digest(seat.token)] = seat

    def _count_looks(self, seat: Seat, change: int) -> None:
        self._colour_uses[seat.colour] += change
        self._character_uses[seat.character] += change

    def _rename(self, seat: Seat, asked_name: str) -> None:
        self._names.discard(name_key(seat.name))
        seat.asked_name = asked_name
        seat.name = self.free_name(asked_name)
        self._names.add(name_key(seat.name))

    def _unseat(self, seat: Seat) -> None:
        if seat.member:
            del self.by_member[seat.member]
        seat.member = None
        self._away_since.pop(seat, None)
