"""Who is connected to a room, and the events that the room has yet to hand out."""

from collections.abc import Sequence

from maze_server.game.events import Event, Log, Member, Send
from maze_shared.protocol import messages as m


class NotAllowed(Exception):
    """A message that changes nothing. The sentence tells its sender why."""


class Audience:
    def __init__(self) -> None:
        self.everyone: tuple[Member, ...] = ()
        self._events: list[Event] = []

    def add(self, member: Member) -> None:
        self.everyone += (member,)

    def remove(self, member: Member) -> None:
        self.everyone = tuple(other for other in self.everyone if other is not member)

    def emit(self, event: Event) -> None:
        self._events.append(event)

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def send(self, member: Member, message: m.Message) -> None:
        self._events.append(Send((member,), message))

    def send_to(self, members: Sequence[Member], message: m.Message) -> None:
        if members:
            self._events.append(Send(members, message))

    def announce(self, message: m.Message) -> None:
        self.send_to(self.everyone, message)

    def log(self, text: str) -> None:
        self.emit(Log(text))
