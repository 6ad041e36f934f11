"""Chat between races. What is said is passed on, and never kept."""

from maze_server.game.audience import Audience
from maze_server.game.events import Member
from maze_server.game.phases import Phases
from maze_server.game.seats import Seat
from maze_server.game.settings import Settings
from maze_shared.names import clean_text
from maze_shared.protocol import messages as m
from maze_shared.protocol.limits import MAX_SAID_CHARACTERS

_MOST_LINES, _IN_MS = 5, 10_000


class Chat:
    def __init__(self, audience: Audience, settings: Settings, phases: Phases) -> None:
        self._audience, self._settings, self._phases = audience, settings, phases

    def say(self, member: Member, seat: Seat | None, text: str, now_ms: int) -> None:
        speaker = seat or member  # a seat's ration outlasts its connections
        recent = [ms for ms in speaker.said_ms if now_ms - ms < _IN_MS]
        if not self._settings.room.chat:
            self._audience.forbid(member, "The host has turned chat off.")
        elif self._phases.phase != "lobby":
            self._audience.forbid(member, "Chat opens again when the race is over.")
        elif len(recent) >= _MOST_LINES:
            self._audience.forbid(member, "That is a lot at once. Wait a few seconds.")
        elif not (line := clean_text(text, MAX_SAID_CHARACTERS)):
            self._audience.forbid(member, "There is nothing in that to show.")
        else:
            speaker.said_ms = (*recent, now_ms)
            self._audience.announce(m.Said(speaker.name, line, seat.id if seat else None))
