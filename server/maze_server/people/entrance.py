"""The comings and goings of a room: entering, dropping out, leaving and being kicked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from maze_server.people.audience import Audience, Dismiss, Event, Member, NotAllowed
from maze_server.people.hosts import Hosts, KeptHosts
from maze_server.people.seats import KeptSeats, Seat, Seats
from maze_server.people.start_rule import StartRule
from maze_server.people.watchers import WatcherList, name_of
from maze_shared.names import name_key
from maze_shared.options.values import HouseBot
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError

KICKED_MS = 600_000


class PlayerWanted(Event):
    """Look a player up in the store, and answer with `Room.player_found`."""

    player: str


class SeatsInPlay(Protocol):
    """What the entrance needs of the room's races."""

    def is_member(self, seat: Seat) -> bool:
        """Whether it has stepped in the match, or in the latest race."""

    def seat_given_up(self, seat: Seat) -> None: ...

    def seat_taken_again(self, seat: Seat) -> None: ...

    def seat_kicked(self, seat: Seat) -> None: ...


class KeptPeople(Struct):
    """What outlasts the server of a room's people."""

    seats: KeptSeats
    hosts: KeptHosts
    kicked: list[str]
    idle: list[int]


def _name_ban(name: str) -> str:
    return f"name {name_key(name)}"


def _watching_ban(player: str) -> str:
    return f"watcher {player}"


class Entrance:
    """It decides who gets which seat, and who is kept out."""

    def __init__(
        self, seats: Seats, audience: Audience, start_rule: StartRule, now_ms: int
    ) -> None:
        self.hosts = Hosts(now_ms)
        self.watchers = WatcherList()
        self.races: SeatsInPlay  # the room sets it, since the races are made after this
        self._seats = seats
        self._audience = audience
        self._start_rule = start_rule
        self._banned_until_ms: dict[str, int] = {}  # by player, or by one of the bans above

    def admit(self, member: Member, hello: m.Hello, now_ms: int, *, locked: bool) -> Seat | None:
        """Let a member in, or raise. A watcher gets no seat."""
        seat = None
        if member.watches:
            self._check_not_banned(member, now_ms)
            self.watchers.add(member, locked=locked)
        else:
            seat = self._seat_racer(member, hello, now_ms, locked=locked)
        self.hosts.joined(member, seat)
        self._audience.add(member)
        self._audience.log(f"{seat.name} is in" if seat else "a watcher is in")
        return seat

    def drop(self, member: Member, now_ms: int, *, for_good: bool) -> Seat | None:
        """A connection has gone. Return its seat, if that is kept for it."""
        self._forget(member, now_ms)
        seat = self._seats.of(member)
        if not seat:
            return None
        if for_good:
            self._vacate(seat, "left")
            return None
        self._seats.mark_away(seat, now_ms)
        self._audience.log(f"{seat.name} is away")
        return seat

    def dismiss(self, member: Member, code: str, why: str, now_ms: int) -> None:
        self._forget(member, now_ms)
        self._audience.emit(Dismiss(member, code, why))

    def kick(self, id: int, now_ms: int) -> None:
        if seat := self._seats.by_id(id):
            self._kick_racer(seat, now_ms)
        elif watcher := self.watchers.by_id(id):
            self._kick_watcher(watcher, now_ms)
        else:
            raise NotAllowed("Nobody here has that id.")

    def give_up_lapsed_seats(self, now_ms: int) -> None:
        for seat in self._seats.expired(now_ms):
            self._vacate(seat, "did not come back")

    def look_up_players(self) -> None:
        """Ask the store again about everyone who is here."""
        for seat in self._seats:
            if seat.counted_player and not seat.bot:
                self._audience.emit(PlayerWanted(seat.counted_player))

    def seat_house_bots(self, bots: Sequence[HouseBot], names: Iterable[str]) -> None:
        """A new bot gets the first free name, or else goes by its strategy."""
        missing = list(bots)
        for seat in list(self._seats):
            if seat.house and seat.house in missing:
                missing.remove(seat.house)
            elif seat.house:
                self._vacate(seat, "left")
        free = (name for name in names if self._seats.free_name(name) == name)
        for bot in missing:
            self._seats.add_house_bot(bot, next(free, bot.strategy))

    def seat_scripted(self, names: Mapping[str, str], now_ms: int) -> None:
        """Have a seat that is always ready for each of these players, and no other such seat."""
        missing = {id: name for id, name in names.items() if not self._is_banned(id, now_ms)}
        for seat in list(self._seats):
            if seat.scripted and missing.pop(seat.player or "", None) is None:
                self._vacate(seat, "left")
        for player, name in missing.items():
            seat = self._seats.add_scripted(player, name)
            self._start_rule.set_ready(seat.id, True, "always", in_lobby=True)
            self._audience.emit(PlayerWanted(player))

    def keep(self, now_ms: int) -> KeptPeople:
        kicked = [ban for ban in self._banned_until_ms if self._is_banned(ban, now_ms)]
        idle = sorted(self._start_rule.idle)
        return KeptPeople(self._seats.keep(), self.hosts.keep(), kicked, idle)

    def restore(self, kept: KeptPeople, now_ms: int) -> dict[int, Seat]:
        """Return every seat by its id, present or not."""
        seats = self._seats.restore(kept.seats, now_ms)
        away = {seat.id for seat in self._seats if not seat.house}
        self.hosts.restore(kept.hosts, away)
        self._start_rule.await_return(away, now_ms)
        self._start_rule.idle = away.intersection(kept.idle)
        self._ban(kept.kicked, now_ms)
        for player in {seat.player for seat in self._seats if seat.player}:
            self._audience.emit(PlayerWanted(player))
        return seats

    def _seat_racer(self, member: Member, hello: m.Hello, now_ms: int, *, locked: bool) -> Seat:
        seats = self._seats
        by_token = seats.by_token(hello.token) if hello.token else None
        claims = bool(hello.claim and member.player)
        if claims:
            seat = self._players_own_seat(member)
        elif hello.token and not by_token:
            raise ProtocolError("That seat is no longer kept.", "bad_token")
        else:
            seat = by_token or self._seat_known_again(member, hello)
        if seat is None or seat not in seats:
            self._check_not_banned(member, now_ms)
            if not by_token:  # or else it gives one seat up for another
                self._check_room_for(member, seat, locked=locked)
        for taken in dict.fromkeys((seat, by_token)):
            if taken and taken.member:
                why = "Your seat was taken over from another tab or device."
                self.dismiss(taken.member, "replaced", why, now_ms)
        if by_token and by_token is not seat:
            self._vacate(by_token, "left")
        if seat is None or seat not in seats:
            seat = self._add(seat or seats.new_seat(member, bot=bool(hello.bot)))
        member.player = seat.player
        seats.occupy(seat, member, new_token=by_token is not seat)
        return seat

    def _players_own_seat(self, member: Member) -> Seat | None:
        seats = self._seats.ever_of_player(member.player)
        return next((seat for seat in seats if not seat.twin), None)

    def _seat_known_again(self, member: Member, hello: m.Hello) -> Seat | None:
        """The seat, present or given up, of a racer who has no token."""
        if not member.player:
            return self._seats.former_by_name(member.name)
        own = self._players_own_seat(member)
        seats = self._seats.ever_of_player(member.player)
        named = [seat for seat in seats if seat.goes_by(member.name)]
        if own and (not member.name or own in named):
            named.insert(0, own)
        if named and named[0] not in self._seats:  # it was given up, so one that waits comes first
            named = [seat for seat in named if seat in self._seats and not seat.member] + named
        for seat in named:
            if not seat.member or hello.if_seated == "take_over":
                return seat
        if named and hello.if_seated == "refuse":
            raise ProtocolError(
                "Your seat is in use in another tab or on another device.", "replaced"
            )
        return own if own and not (own.member or member.is_twin) else None

    def _check_room_for(self, member: Member, seat: Seat | None, *, locked: bool) -> None:
        seats = self._seats
        # A name is no proof, so only a secret lets a member back into a locked room.
        is_member = bool(seat and seat.player and self.races.is_member(seat))
        if locked and not (member.has_key or is_member or seats.of_player(member.player)):
            raise ProtocolError("The host has locked the room. You can still watch.", "full")
        if seats.full and not seats.longest_away():
            why = f"The room is full, with {seats.capacity} racing. You can still watch."
            raise ProtocolError(why, "full")

    def _add(self, seat: Seat) -> Seat:
        if self._seats.full and (absent := self._seats.longest_away()):
            self._vacate(absent, "lost the seat to a newcomer")
        if seat.player:
            self._audience.emit(PlayerWanted(seat.player))
        self.races.seat_taken_again(seat)
        self._seats.add(seat)
        return seat

    def _check_not_banned(self, member: Member, now_ms: int) -> None:
        bans = []
        if member.player:
            bans.append(member.player)
            if member.watches:
                bans.append(_watching_ban(member.player))
        elif member.name:  # with no secret to go by, the name that it would get stands for it
            bans.append(_name_ban(self._seats.free_name(member.name)))
        if not member.has_key and any(self._is_banned(ban, now_ms) for ban in bans):
            raise ProtocolError("The host removed you from this room a short while ago.", "kicked")

    def _kick_racer(self, seat: Seat, now_ms: int) -> None:
        """The rest of its player goes too, unless a host is closing a second seat of its own."""
        player = None if self._is_also_a_host(seat.player, seat.member) else seat.player
        bans = [player] if player else []
        if not (seat.house or seat.made_up_name):
            bans.append(_name_ban(seat.name))
        self._ban(bans, now_ms)
        for member in self._audience.everyone:
            if member is seat.member or (player and member.player == player):
                self._dismiss_kicked(member, now_ms)
        for each in dict.fromkeys((seat, *self._seats.ever_of_player(player))):
            if each in self._seats:
                self._vacate(each, "was kicked")
            self._seats.forget(each)
            self.races.seat_kicked(each)

    def _kick_watcher(self, watcher: Member, now_ms: int) -> None:
        """It does nothing to a seat that the same player holds."""
        player = None if self._is_also_a_host(watcher.player, watcher) else watcher.player
        bans = [_name_ban(name_of(watcher, self._seats))] if watcher.name else []
        if player:
            races_here = self._seats.ever_of_player(player)
            bans.append(_watching_ban(player) if races_here else player)
        self._ban(bans, now_ms)
        for member in self._audience.everyone:
            if member is watcher or (player and member.watches and member.player == player):
                self._dismiss_kicked(member, now_ms)

    def _is_also_a_host(self, player: str | None, kicked: Member | None) -> bool:
        return any(host.player == player for host in self.hosts.connected if host is not kicked)

    def _dismiss_kicked(self, member: Member, now_ms: int) -> None:
        self.dismiss(member, "kicked", "The host removed you from the room.", now_ms)

    def _ban(self, bans: Sequence[str], now_ms: int) -> None:
        in_force = {ban: ms for ban, ms in self._banned_until_ms.items() if ms > now_ms}
        self._banned_until_ms = in_force | dict.fromkeys(bans, now_ms + KICKED_MS)

    def _is_banned(self, ban: str, now_ms: int) -> bool:
        return self._banned_until_ms.get(ban, now_ms) > now_ms

    def _vacate(self, seat: Seat, how: str) -> None:
        self.races.seat_given_up(seat)
        self._seats.remove(seat)
        self._start_rule.forget(seat.id)
        self.hosts.seat_given_up(seat)
        self._audience.log(f"{seat.name} {how}")

    def _forget(self, member: Member, now_ms: int) -> None:
        self._audience.remove(member)
        self.hosts.dropped(member, now_ms)
        self.watchers.remove(member)
