"""What only a room's host may do."""

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_server.game.lobby import Lobby
from maze_server.game.phases import Phases
from maze_server.game.seating import Seating
from maze_server.game.seats import Seats
from maze_server.game.settings import Settings
from maze_shared.protocol import messages as m


class HostCommands:
    def __init__(
        self,
        audience: Audience,
        seats: Seats,
        seating: Seating,
        lobby: Lobby,
        phases: Phases,
        settings: Settings,
    ) -> None:
        self._audience, self._seats, self._seating = audience, seats, seating
        self._lobby, self._phases, self._settings = lobby, phases, settings

    def receive(self, member: Member, message: m.Message, now_ms: int) -> None:
        if not member.host:
            self._audience.forbid(member, "Only the host can do that.")
        elif isinstance(message, m.Start):
            self._start(member)
        elif isinstance(message, m.Kick):
            self._kick(member, message.id, now_ms)
        elif isinstance(message, m.Configure):
            self._settings.configure(member, message.settings)
        elif isinstance(message, m.Stop) and self._phases.running:
            self._audience.log("the host stops the race")
            self._phases.stop(now_ms)
        elif isinstance(message, m.Stop):
            self._audience.forbid(member, "There is no race to stop.")
        self._lobby.stale = True
        self._lobby.announce_changes(now_ms)

    def _start(self, host: Member) -> None:
        if self._phases.phase != "lobby":
            self._audience.forbid(host, "A race is already on.")
        elif self._lobby.draining:
            self._audience.forbid(host, "The server is shutting down, and starts no more races.")
        elif not self._lobby.can_race:
            self._audience.forbid(host, "There is nobody to race yet.")
        else:
            self._lobby.call_race()

    def _kick(self, host: Member, id: int, now_ms: int) -> None:
        self._phases.run(now_ms)
        if not (seat := self._seats.by_id(id)) or seat.ghost:
            self._audience.forbid(host, "No racer has that id.")
            return
        self._seating.kick(seat, now_ms)
