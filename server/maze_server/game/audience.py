"""Who is connected to a room, and the events that the room has for them."""

from collections.abc import Sequence

from maze_server.game.events import Dismiss, Event, Log, Member, Send
from maze_server.game.seats import Seats
from maze_shared.protocol import messages as m
from maze_shared.rules.race import Entry


class Audience:
    def __init__(self, seats: Seats) -> None:
        self.everyone: tuple[Member, ...] = ()
        # Those who are shown the latest race: all but the racers who sit it out.
        self.following: tuple[Member, ...] = ()
        self.sitting_out: set[Member] = set()
        self._seats = seats
        self._events: list[Event] = []

    def add(self, member: Member, *, sits_out: bool) -> None:
        self.everyone += (member,)
        if sits_out:
            self.sitting_out.add(member)
        else:
            self.following += (member,)

    def remove(self, member: Member) -> None:
        self.everyone = tuple(other for other in self.everyone if other is not member)
        self.divide(self.sitting_out - {member})

    def divide(self, sitting_out: set[Member]) -> None:
        self.sitting_out, self.following = sitting_out, self.everyone
        if sitting_out:
            self.following = tuple(member for member in self.everyone if member not in sitting_out)

    def member_for(self, entry: Entry) -> Member | None:
        seat = self._seats.by_id(entry.id)
        return seat.member if seat and seat.member not in self.sitting_out else None

    def sees_through_fog(self, member: Member) -> bool:
        return member.host and not self._seats.of(member)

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

    def forbid(self, member: Member, why: str) -> None:
        self.send(member, m.Error("not_allowed", why))

    def dismiss(self, member: Member, code: str, why: str) -> None:
        self.remove(member)
        self.emit(Dismiss(member, code, why))

    def log(self, text: str) -> None:
        self.emit(Log(text))
