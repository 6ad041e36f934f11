"""Who is connected to a room, and the events that the room has yet to hand out."""

from collections.abc import Sequence

from msgspec import Struct

from maze_shared.protocol import messages as m


class NotAllowed(Exception):
    """A message that changes nothing. The sentence tells its sender why."""


class Member:
    """One connection to a room: a racer's or a watcher's."""

    __slots__ = (
        "character",
        "colour",
        "has_key",
        "is_twin",
        "late_ms",
        "name",
        "page_url",
        "player",
        "server_url",
        "ssh_port",
        "watches",
    )

    def __init__(
        self, *, has_key: bool = False, page_url: str | None = None, server_url: str = ""
    ) -> None:
        self.has_key = has_key  # the room's host key
        self.page_url = page_url  # the server's, if it is better to share than the one it came by
        self.server_url = server_url  # that one, or else the one it came by
        self.ssh_port: int | None = None  # of the server's ssh door
        self.name = ""  # as it was asked for, and empty if none was
        self.colour: int | None = None  # likewise
        self.character: int | None = None
        self.player: str | None = None
        self.is_twin = False  # if that player is in another room, under another name
        self.watches = False
        self.late_ms = 0  # how long the server has left its messages unread in this race


class Event(Struct):
    """Something that a room asks of the world outside it."""


class Send(Event):
    """Send one message to these members."""

    to: Sequence[Member]
    message: m.Message


class Dismiss(Event):
    """Send this error, and close. The room has already forgotten the member."""

    member: Member
    code: str
    message: str


class Log(Event):
    """Write a line in the server's log."""

    text: str


class Audience:
    """Every part of a room speaks through this."""

    def __init__(self) -> None:
        self.everyone: tuple[Member, ...] = ()
        self.events: list[Event] = []

    def add(self, member: Member) -> None:
        self.everyone += (member,)

    def remove(self, member: Member) -> None:
        self.everyone = tuple(other for other in self.everyone if other is not member)

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def take_events(self) -> list[Event]:
        events = self.events
        self.events = []
        return events

    def send(self, member: Member, message: m.Message) -> None:
        self.events.append(Send((member,), message))

    def send_to(self, members: Sequence[Member], message: m.Message) -> None:
        if members:
            self.events.append(Send(members, message))

    def announce(self, message: m.Message) -> None:
        self.send_to(self.everyone, message)

    def log(self, text: str) -> None:
        self.events.append(Log(text))
