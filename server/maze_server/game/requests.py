"""What members ask of a room, apart from steps: who may ask for each thing, and what it does."""

from typing import assert_never

from maze_server.game.again import race_again
from maze_server.game.audience import Audience, NotAllowed
from maze_server.game.chat import Chat, Reactions
from maze_server.game.events import Member
from maze_server.game.next_race import NextRace
from maze_server.game.people import People
from maze_server.game.races import Races, RoomPhase
from maze_server.game.room_settings import RoomSettings
from maze_server.game.seats import Seat, Seats
from maze_server.game.watchers import name_of
from maze_shared.names import clean_name, isolated
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.looks import CHARACTERS, COLOURS, REACTIONS

_ForRacers = m.Ready | m.Move | m.Profile | m.Lantern | m.Choose | m.Wait
_ForHosts = m.Start | m.Assist | m.Stop | m.Kick | m.Configure | m.Again


class Requests:
    def __init__(
        self,
        seats: Seats,
        audience: Audience,
        people: People,
        settings: RoomSettings,
        races: Races,
        next_race: NextRace,
    ) -> None:
        self._seats, self._audience, self._people = seats, audience, people
        self._settings, self._races, self._next = settings, races, next_race
        self._chat, self._reactions = Chat(), Reactions()

    @property
    def _in_lobby(self) -> bool:
        return self._races.phase is RoomPhase.LOBBY

    def obey(self, member: Member, message: m.FromClient, now_ms: int) -> None:
        seat = self._seats.of(member)
        if isinstance(message, m.Hello | m.Ping):  # a ping is answered before it gets here
            raise ProtocolError("`hello` is sent only once")
        if isinstance(message, m.Say):
            self._say(member, seat, message.text, now_ms)
        elif isinstance(message, m.React):
            self._react(member, seat, message.n, now_ms)
        elif isinstance(message, m.Ready | m.Move | m.Profile | m.Lantern | m.Choose | m.Wait):
            if not seat:
                raise NotAllowed("A watcher cannot race.")
            self._obey_racer(seat, message, now_ms)
        else:
            self._check_host(member, seat, message)
            self._obey_host(member, seat, message, now_ms)

    def _obey_racer(self, seat: Seat, message: _ForRacers, now_ms: int) -> None:
        rule = self._races.start_rule
        if isinstance(message, m.Ready):
            rule.set_ready(seat.id, message.ready, message.keep, in_lobby=self._in_lobby)
        elif isinstance(message, m.Profile):
            self._change_profile(seat, message)
        elif isinstance(message, m.Lantern):
            self._races.run(now_ms)
            if not self._races.running:
                raise NotAllowed("A lantern is for a race that is still on.")
            self._races.running.give_lantern(seat, message.id)
        elif isinstance(message, m.Choose):
            self._next.party.choose(seat, message.n)
        elif isinstance(message, m.Wait):
            if not (self._in_lobby and self._settings.room.party and rule.can_wait(seat.id)):
                raise NotAllowed(
                    "While a party's clock runs, two racers can each ask once for more time."
                )
            rule.wait(seat.id)
            self._audience.announce(m.Notice(f"{isolated(seat.name)} needs a moment."))

    def _check_host(self, member: Member, seat: Seat | None, message: _ForHosts) -> None:
        if self._people.hosts.is_host(member):
            return
        if not seat or seat is not self._next.party.host:
            raise NotAllowed("Only the host can do that.")
        if not isinstance(message, m.Start | m.Assist):
            raise NotAllowed("That needs the server's host key.")
        if isinstance(message, m.Assist) and message.on and message.id == seat.id:
            raise NotAllowed("With no host key, you can only assist others.")

    def _obey_host(
        self, member: Member, seat: Seat | None, message: _ForHosts, now_ms: int
    ) -> None:
        if isinstance(message, m.Start):
            self._call_race()
        elif isinstance(message, m.Assist):
            self._assist(member, message)
        elif isinstance(message, m.Stop):
            if not self._races.running:
                raise NotAllowed("There is no race to stop.")
            self._audience.log("the host stops the race")
            self._races.stop(now_ms)
        elif isinstance(message, m.Kick):
            self._kick(message.id, now_ms)
        elif isinstance(message, m.Configure):
            self._settings.configure(member, message)
        elif isinstance(message, m.Again):
            if self._settings.room.party or not (self._in_lobby and self._races.latest):
                raise NotAllowed("That is for after a race, and not for a party.")
            race_again(self._settings, member, self._races.latest.terms, message.maze)
            if seat:
                self._races.start_rule.set_ready(seat.id, True, None, in_lobby=True)
        else:
            assert_never(message)

    def _check_voice(self, member: Member) -> None:
        if not self._settings.room.chat:
            raise NotAllowed("The host has turned chat off.")
        if self._settings.room.locked and self._people.watchers.came_while_locked(member):
            raise NotAllowed("The room was locked when you came, so you can only watch.")

    def _say(self, member: Member, seat: Seat | None, text: str, now_ms: int) -> None:
        self._check_voice(member)
        if not self._in_lobby:
            raise NotAllowed("Chat opens again when the race is over.")
        line = self._chat.line(seat or member, text, now_ms)
        name, id = (seat.name, seat.id) if seat else (name_of(member, self._seats), None)
        self._audience.announce(m.Said(name, line, id))

    def _react(self, member: Member, seat: Seat | None, n: int, now_ms: int) -> None:
        _check_number("reaction", n, len(REACTIONS))
        self._check_voice(member)
        self._races.run(now_ms)
        running = seat and self._races.is_running(seat)
        if not running and self._reactions.allows(seat or member, now_ms):
            self._audience.announce(m.Reaction(n, seat.id if seat else None))

    def _change_profile(self, seat: Seat, profile: m.Profile) -> None:
        _check_number("colour", profile.colour, len(COLOURS))
        _check_number("character", profile.character, len(CHARACTERS))
        if not (name := clean_name(profile.name, "")) and profile.name is not None:
            raise NotAllowed("There is nothing in that name to show.")
        if not self._in_lobby:
            raise NotAllowed("You can change that when the race is over.")
        identity = seat.identity
        self._seats.change_profile(seat, name, profile.colour, profile.character)
        self._races.identity_changed(identity, seat.identity)

    def _assist(self, host: Member, assist: m.Assist) -> None:
        speeds = self._races.speeds
        if not (seat := self._seats.by_id(assist.id)):
            raise NotAllowed("Nobody here has that id.")
        if seat.is_run_by_server:
            raise NotAllowed("The server's bots get no head start.")
        if not assist.on:
            speeds.assisted.discard(seat.identity)
        elif not self._settings.room.head_starts:
            raise NotAllowed("Turn head starts on first.")
        elif seat.identity in speeds.in_races:
            known = f"{isolated(seat.name)} has raced here, so their own speed sets their start."
            self._audience.send(host, m.Notice(known))
        else:
            speeds.assisted.add(seat.identity)

    def _call_race(self) -> None:
        if not self._in_lobby:
            raise NotAllowed("A race is already on.")
        if self._races.start_rule.draining:
            raise NotAllowed("The server is shutting down, and starts no more races.")
        if not self._next.has_racers:
            raise NotAllowed("There is nobody to race yet.")
        self._races.start_rule.call()

    def _kick(self, id: int, now_ms: int) -> None:
        self._races.run(now_ms)
        if (seat := self._seats.by_id(id)) and seat.house:
            self._settings.remove_bot(seat.house)
            party = self._next.party
            party.bots = tuple(bot for bot in party.bots if bot != seat.house)
        self._races.take_out_of_match(self._people.kick(id, now_ms))


def _check_number(what: str, number: int | None, how_many: int) -> None:
    if number is not None and number not in range(how_many):
        raise NotAllowed(f"A {what} is a number from 0 to {how_many - 1}.")
