"""The `lobby` message: what the next race will be and what it waits for, worded for each member."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from maze_server.game.events import Member, Send
from maze_server.game.host_role import HostRole
from maze_server.game.next_race import NextRace
from maze_server.game.races import Races, RoomPhase
from maze_server.game.room_settings import RoomSettings
from maze_server.game.seats import Seat, Seats
from maze_shared.formatting import count, listed
from maze_shared.names import isolated
from maze_shared.options.party import FINALE_CARDS
from maze_shared.options.settings import describe_settings
from maze_shared.protocol import messages as m

_LEADERS_SHOWN = 10  # of a match's table. The results have all of it


class _Own(NamedTuple):
    """The fields that differ from one member to the next."""

    waiting: str = ""
    again: bool | None = None
    can_wait: bool | None = None


class LobbyNews:
    """It reads the room's parts, and remembers what each member was last told."""

    def __init__(
        self,
        seats: Seats,
        hosts: HostRole,
        races: Races,
        settings: RoomSettings,
        next_race: NextRace,
    ) -> None:
        self._next = next_race
        self._seats, self._hosts, self._races, self._settings = seats, hosts, races, settings
        self._shared: tuple[m.Lobby, int | None] | None = None
        self._version = 0  # of the shared part
        self._told: dict[Member, tuple[int, _Own]] = {}

    def keep_only(self, members: Iterable[Member]) -> None:
        self._told = {member: self._told[member] for member in members if member in self._told}

    def for_members(self, members: Iterable[Member], now_ms: int) -> list[Send]:
        """A message for each of these members who has news."""
        rule, lobby = self._races.start_rule, self._for_everyone()
        if self._shared != (lobby, rule.starts_ms):
            self._shared, self._version = (lobby, rule.starts_ms), self._version + 1
        here = {seat.id: seat for seat in self._seats.connected()}
        awaited_ids = rule.awaited(here)
        awaited = [here[id] for id in sorted(awaited_ids)]
        groups: defaultdict[_Own, list[Member]] = defaultdict(list)
        for member in members:
            seat, host, own = self._seats.of(member), self._hosts.is_host(member), _Own()
            host |= seat is not None and seat is self._next.party.host
            if self._races.phase is RoomPhase.LOBBY:
                you = seat if seat and seat.id in awaited_ids else None
                waiting = self._obstacle(lobby, len(here), host, now_ms) or _waiting_for(
                    lobby, awaited, you
                )
                if self._settings.room.party:
                    own = _Own(waiting, can_wait=bool(you and rule.can_wait(you.id)) or None)
                else:
                    own = _Own(
                        waiting, bool(host and seat and self._has_just_raced_alone(seat)) or None
                    )
            if self._told.get(member) != (self._version, own):
                self._told[member] = self._version, own
                groups[own].append(member)
        timed = replace(lobby)
        if rule.starts_ms is not None:
            timed.starts_in_ms = max(rule.starts_ms - now_ms, 0)
        if lobby.chooser is not None:
            timed.choose_in_ms = max(self._next.party.chosen_by_ms - now_ms, 0)
        return [Send(group, replace(timed, **own._asdict())) for own, group in groups.items()]

    def _for_everyone(self) -> m.Lobby:
        rated, daily = self._next.is_rated, self._next.daily_date
        settings, match = self._settings, self._races.match
        lobby = m.Lobby(self._races.start_rule.min_players, None, settings.public, rated=rated)
        lobby.fixed_seed = settings.race.seed is not None or None
        lobby.server_hold = (settings.servers_hold and settings.room.hold) or None
        lobby.round = self._next.round
        if chooser := self._next.party.chooser:
            lobby.chooser, lobby.choices = chooser.id, FINALE_CARDS
        words = describe_settings(lobby.settings)
        if match:
            lobby.match = match.table(self._seats, match.counted + 1, _LEADERS_SHOWN)
            words.insert(0, f"race {lobby.match.race} of {match.races}")
        if lobby.fixed_seed:
            words.append("a set maze")
        if rated or len(self._seats) > 1:
            words.append("rated" if rated else "unrated")
        lobby.next = f"Next: {', '.join(words)}"
        if match and match.is_party:
            lobby.next = f"Next: round {match.counted + 1} of {match.races}"
        if daily:
            lobby.next += f". Only your first try on {daily} counts."
        return lobby

    def _obstacle(self, lobby: m.Lobby, here: int, host: bool, now_ms: int) -> str | None:
        """Why no race would start even if everyone were ready."""
        if self._races.start_rule.draining:
            return "The server is shutting down, and starts no more races."
        if self._next.class_bots.are_slow(now_ms):
            return "The class's bots are working out their steps."
        if chooser := self._next.party.chooser:
            *others, last = (card.name for card in FINALE_CARDS)
            return f"{isolated(chooser.name)} picks the finale: {', '.join(others)} or {last}."
        if self._settings.room.hold:
            if host:
                return "The race waits for you to start it."
            server = "This server waits for its host to start."
            return server if lobby.server_hold else "The host will start."
        bots = self._settings.race.bots
        if here < lobby.min_players:
            note = " House bots do not count." if bots else ""
            return f"Waiting for {count(lobby.min_players - here, 'more racer')}.{note}"
        return None if here or bots else "Waiting for a racer."

    def _has_just_raced_alone(self, seat: Seat) -> bool:
        live = self._races.latest
        raced = live is not None and live.terms.options.has_goal and seat.id in live.race.entries
        return raced and all(other.bot or other is seat for other in self._seats)


def _waiting_for(lobby: m.Lobby, awaited: Sequence[Seat], you: Seat | None) -> str:
    if not (lobby.min_players and awaited):
        return ""
    names = [seat.name for seat in awaited[:2] if seat is not you]
    return f"Waiting for {listed(['you', *names] if you else names, len(awaited))}."
