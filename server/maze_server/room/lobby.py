"""The `lobby` message: what the next race will be and what it waits for, worded for each member."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from maze_server.match.teams import team_table
from maze_server.people.audience import Member
from maze_server.people.seats import Seat
from maze_server.programmes.plain import OwnLobby, RoomParts
from maze_server.room.races import Races
from maze_server.room.requests import can_change_team, is_only_person
from maze_shared.formatting import count, listed
from maze_shared.protocol import messages as m

_LEADERS_SHOWN = 10  # of a match's table. The results have all of it


class LobbyNews:
    """It reads the room's parts, and remembers what each member was last told."""

    def __init__(self, room: RoomParts, races: Races) -> None:
        self._room = room
        self._races = races
        self._shared: tuple[m.Lobby, int | None] | None = None  # with when its race starts
        self._version = 0  # of the shared part
        self._told: dict[Member, tuple[int, OwnLobby]] = {}

    def keep_only(self, members: Iterable[Member]) -> None:
        self._told = {member: self._told[member] for member in members if member in self._told}

    def tell(self, members: Iterable[Member], now_ms: int) -> None:
        """Send a message to each of these members who has news."""
        room = self._room
        starts_ms = room.start_rule.starts_ms
        lobby = self._for_everyone(now_ms)
        shared = replace(lobby, choose_in_ms=None), starts_ms  # a clock that runs is no news
        if shared != self._shared:
            self._shared = shared
            self._version += 1
        if starts_ms is not None:
            lobby.starts_in_ms = max(starts_ms - now_ms, 0)

        here = {seat.id: seat for seat in room.seats.connected()}
        unready = room.start_rule.awaited(here)
        # Once anyone else is ready, nobody will wait for those who are idle.
        awaited = {id: here[id] for id in sorted(unready - room.start_rule.idle or unready)}
        first_awaited = list(awaited.values())[:2]
        obstacles = [self._obstacle(len(here), now_ms, to_host=host) for host in (False, True)]
        describe = self._races.programme.describer()
        groups: defaultdict[OwnLobby, list[Member]] = defaultdict(list)
        for member in members:
            seat = room.seats.of(member)
            own = OwnLobby(waiting=self._races.why_late(seat))
            if self._races.in_lobby:
                is_awaited = seat is not None and seat.id in awaited
                own = self._hosts_choices(member, seat)
                waiting = obstacles[self._can_start(member, seat)]
                if not waiting and lobby.min_players:
                    waiting = _waiting_for(
                        first_awaited, len(awaited), seat if is_awaited else None
                    )
                own = own._replace(waiting=waiting)
                if seat:
                    own = own._replace(can_change_team=can_change_team(room, seat) or None)
                    own = describe(seat, own, is_awaited)
            if self._told.get(member) != (self._version, own):
                self._told[member] = self._version, own
                groups[own].append(member)
        for own, group in groups.items():
            message = replace(lobby, **own._asdict())
            if own.waiting and not self._races.in_lobby:  # the race that it describes is on
                message = replace(message, next="A race is under way", show_round=None)
            room.audience.send_to(group, message)

    def _for_everyone(self, now_ms: int) -> m.Lobby:
        room = self._room
        settings = room.settings
        lobby = m.Lobby(room.start_rule.min_players, settings=settings.public)
        lobby.fixed_seed = settings.race.seed is not None or None
        lobby.server_hold = (settings.servers_hold and settings.room.hold) or None
        if room.match:
            lobby.match = room.match.table(room.seats, room.match.counted + 1, _LEADERS_SHOWN)
        lobby.teams = team_table(room.match.teams if room.match else {}, room.seats)
        self._races.programme.describe(lobby, now_ms)
        return lobby

    def _can_start(self, member: Member, seat: Seat | None) -> bool:
        is_limited_host = seat is not None and seat is self._races.programme.limited_host
        return is_limited_host or self._room.entrance.hosts.is_host(member)

    def _hosts_choices(self, member: Member, seat: Seat | None) -> OwnLobby:
        if not self._can_start(member, seat):
            return OwnLobby()
        room = self._room
        live = self._races.latest
        is_host = room.entrance.hosts.is_host(member)
        is_alone = seat is not None and is_only_person(room, seat)
        has_just_raced = bool(live and seat and seat.id in live.race.entries)
        can_retry = bool(live and live.plan.options.allows_a_ghost) and not room.settings.room.teams
        again = is_host and is_alone and has_just_raced and can_retry
        can_restart = bool(room.match and room.match.counted) and (is_host or is_alone)
        return OwnLobby(
            again=(again and self._races.programme.allows_again) or None,
            can_restart=can_restart or None,
        )

    def _obstacle(self, here: int, now_ms: int, *, to_host: bool) -> str:
        """Why no race would start even if everyone were ready."""
        room = self._room
        rule = room.start_rule
        if rule.draining:
            return "The server is shutting down. This room and its points are kept for its return."
        if returning := [seat.name for seat in room.seats if seat.id in rule.returning(now_ms)]:
            return f"Waiting for {listed(returning, len(returning))} to come back."
        if obstacle := self._races.programme.obstacle(now_ms):
            return obstacle
        if room.settings.room.hold and to_host:
            return "The race waits for you to start it."
        if room.settings.room.hold and room.settings.servers_hold:
            return "This server waits for its host to start."
        if room.settings.room.hold:
            return "The host will start."
        bots = room.settings.race.bots
        if here < rule.min_players:
            note = " House bots do not count." if bots else ""
            return f"Waiting for {count(rule.min_players - here, 'more racer')}.{note}"
        return "" if here or bots else "Waiting for a racer."


def _waiting_for(first: Sequence[Seat], total: int, you: Seat | None) -> str:
    if not total:
        return ""
    names = [seat.name for seat in first if seat is not you]
    return f"Waiting for {listed(['you', *names] if you else names, total)}."
