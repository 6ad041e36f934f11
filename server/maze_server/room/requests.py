"""What members ask of a room, apart from steps: who may ask for each thing, and what it does."""

from typing import assert_never

from maze_server.match.head_starts import best_speed
from maze_server.match.teams import shuffle
from maze_server.people.audience import Member, NotAllowed
from maze_server.people.chat import Chat, Reactions
from maze_server.people.seats import Seat
from maze_server.people.watchers import name_of
from maze_server.programmes.plain import RoomParts
from maze_server.room.races import Races
from maze_server.settings.again import race_again
from maze_shared.names import clean_name, isolated
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.looks import CHARACTERS, COLOURS, REACTIONS

_ForHosts = m.Start | m.Assist | m.Stop | m.Kick | m.Configure | m.Again | m.NewMatch | m.Shuffle


def is_only_person(room: RoomParts, seat: Seat) -> bool:
    return all(other.bot or other is seat for other in room.seats)


def can_change_team(room: RoomParts, seat: Seat) -> bool:
    """Once a match has begun, its members keep their teams."""
    return bool(room.settings.room.teams) and not (room.match and seat in room.match.totals)


class Requests:
    """Sending one twice does no more than sending it once."""

    def __init__(self, room: RoomParts, races: Races) -> None:
        self._room = room
        self._races = races
        self._chat = Chat()
        self._reactions = Reactions()

    def obey(self, member: Member, message: m.FromClient, now_ms: int) -> None:
        seat = self._room.seats.of(member)
        if isinstance(message, m.Hello | m.Ping):  # a ping is answered before it gets here
            raise ProtocolError("`hello` is sent only once")
        if isinstance(message, m.Say):
            self._say(member, seat, message.text, now_ms)
        elif isinstance(message, m.React):
            self._react(member, seat, message.n, now_ms)
        elif isinstance(message, _ForHosts):
            self._check_host(member, seat, message)
            self._obey_host(member, seat, message, now_ms)
        elif not seat:
            raise NotAllowed("A watcher cannot race.")
        elif isinstance(message, m.Move):  # the room hands any other to the race that it is for
            self._room.audience.send(member, m.Refused(message.race, message.seq, "not_racing"))
        elif isinstance(message, m.Ready):
            in_lobby = self._races.in_lobby
            keep = message.keep or ("once" if self._races.why_late(seat) else None)
            self._room.start_rule.set_ready(seat.id, message.ready, keep, in_lobby=in_lobby)
        elif isinstance(message, m.Profile):
            self._change_profile(seat, message)
        elif isinstance(message, m.Team):
            self._change_team(seat, message.n)
        else:
            self._races.run(now_ms)
            self._races.programme.obey(seat, message, now_ms)

    def _check_host(self, member: Member, seat: Seat | None, message: _ForHosts) -> None:
        if self._room.entrance.hosts.is_host(member):
            return
        if not seat or seat is not self._races.programme.limited_host:
            raise NotAllowed("Only the host can do that.")
        if not isinstance(message, m.Start | m.Assist | m.NewMatch | m.Shuffle):
            raise NotAllowed("That needs the server's host key.")
        if isinstance(message, m.Assist) and message.on and message.id == seat.id:
            raise NotAllowed("With no host key, you can only assist others.")
        if isinstance(message, m.NewMatch) and not is_only_person(self._room, seat):
            raise NotAllowed("With no host key, you can start over only when you are alone.")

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
            self._room.audience.log("the host stops the race")
            self._races.stop(now_ms)
        elif isinstance(message, m.Kick):
            self._kick(message.id, now_ms)
        elif isinstance(message, m.Configure):
            self._room.settings.configure(member, message, self._races.programme.check_settings)
        elif isinstance(message, m.Again):
            self._race_again(member, seat, message.maze)
        elif isinstance(message, m.NewMatch):
            if not (self._races.in_lobby and self._room.match):
                raise NotAllowed("That is for between the races of a match.")
            self._races.drop_match("The match starts over.")
        elif isinstance(message, m.Shuffle):
            self._shuffle()
        else:
            assert_never(message)

    def _check_voice(self, member: Member) -> None:
        options = self._room.settings.room
        if not options.chat:
            raise NotAllowed("The host has turned chat off.")
        if options.locked and self._room.entrance.watchers.came_while_locked(member):
            raise NotAllowed("The room was locked when you came, so you can only watch.")

    def _say(self, member: Member, seat: Seat | None, text: str, now_ms: int) -> None:
        self._check_voice(member)
        if not self._races.in_lobby:
            raise NotAllowed("Chat opens again when the race is over.")
        line = self._chat.line(seat or member, text, now_ms)
        if seat:
            self._room.audience.announce(m.Said(seat.name, line, seat.id))
        else:
            self._room.audience.announce(m.Said(name_of(member, self._room.seats), line))

    def _react(self, member: Member, seat: Seat | None, n: int, now_ms: int) -> None:
        _check_number("reaction", n, len(REACTIONS))
        self._check_voice(member)
        self._races.run(now_ms)
        live = self._races.running
        entry = live.race.entries.get(seat.id) if live and seat else None
        is_running = entry is not None and not entry.stopped
        if not is_running and self._reactions.allows(seat or member, now_ms):
            self._room.audience.announce(m.Reaction(n, seat.id if seat else None))

    def _change_profile(self, seat: Seat, profile: m.Profile) -> None:
        _check_number("colour", profile.colour, len(COLOURS))
        _check_number("character", profile.character, len(CHARACTERS))
        name = clean_name(profile.name, "")
        if not name and profile.name is not None:
            raise NotAllowed("There is nothing in that name to show.")
        if not self._races.in_lobby:
            raise NotAllowed("You can change that when the race is over.")
        self._room.seats.change_profile(seat, name, profile.colour, profile.character)

    def _check_teams_can_change(self) -> None:
        if not self._room.settings.room.teams:
            raise NotAllowed("This room has no teams.")
        if not self._races.in_lobby:
            raise NotAllowed("Teams can change when the race is over.")

    def _change_team(self, seat: Seat, team: int) -> None:
        self._check_teams_can_change()
        _check_number("team", team, self._room.settings.room.teams)
        if team != seat.team and not can_change_team(self._room, seat):
            raise NotAllowed("You keep your team until the match is over.")
        seat.team = team

    def _shuffle(self) -> None:
        self._check_teams_can_change()
        seats = list(self._room.seats)
        staying = {seat for seat in seats if not can_change_team(self._room, seat)}
        if seats and len(staying) == len(seats):
            raise NotAllowed("Everyone keeps their team until the match is over.")
        shuffle(seats, self._room.settings.room.teams, staying)

    def _assist(self, host: Member, assist: m.Assist) -> None:
        seat = self._room.seats.by_id(assist.id)
        if not seat:
            raise NotAllowed("Nobody here has that id.")
        if seat.is_run_by_server:
            raise NotAllowed("The server's bots get no head start.")
        if not assist.on:
            seat.assisted = False
        elif not self._room.settings.room.head_starts:
            raise NotAllowed("Turn head starts on first.")
        elif best_speed(seat):
            known = f"{isolated(seat.name)} has raced here, so their own speed sets their start."
            self._room.audience.send(host, m.Notice(known))
        else:
            seat.assisted = True

    def _call_race(self) -> None:
        if not self._races.in_lobby:
            raise NotAllowed("A race is already on.")
        if self._room.start_rule.draining:
            raise NotAllowed("The server is shutting down, and starts no more races.")
        if not self._races.has_racers:
            raise NotAllowed("There is nobody to race yet.")
        self._room.start_rule.call()

    def _race_again(self, host: Member, seat: Seat | None, maze: str) -> None:
        races = self._races
        allowed = races.programme.allows_again and not self._room.settings.room.teams
        if not (allowed and races.in_lobby and races.latest):
            raise NotAllowed("That is for after a plain race.")
        last = races.latest.plan
        race_again(self._room.settings, host, last.options, last.course, maze)
        if seat:
            self._room.start_rule.set_ready(seat.id, True, None, in_lobby=True)

    def _kick(self, id: int, now_ms: int) -> None:
        self._races.run(now_ms)
        if (seat := self._room.seats.by_id(id)) and seat.house:
            self._races.programme.house_bot_kicked(seat.house)
        self._room.entrance.kick(id, now_ms)


def _check_number(what: str, number: int | None, how_many: int) -> None:
    if number is not None and number not in range(how_many):
        raise NotAllowed(f"A {what} is a number from 0 to {how_many - 1}.")
