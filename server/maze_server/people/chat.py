"""Chat and reactions. They are passed on, and never kept."""

from maze_server.people.audience import Member, NotAllowed
from maze_server.people.seats import Seat
from maze_shared.names import clean_text
from maze_shared.protocol.limits import MAX_SAID_CHARACTERS

_MOST_LINES = 5
_IN_MS = 10_000  # the time within which those lines are counted
_MOST_REACTIONS_A_SECOND = 30


class Chat:
    """It cleans each line, and rations each speaker."""

    def __init__(self) -> None:
        # A racer's lines are counted by its seat, so that reconnecting earns it no more.
        self._said_ms: dict[Seat | Member, list[int]] = {}

    def line(self, speaker: Seat | Member, text: str, now_ms: int) -> str:
        """The text as the others are to see it."""
        self._said_ms = {who: ms for who, ms in self._said_ms.items() if now_ms - ms[-1] < _IN_MS}
        recent = [ms for ms in self._said_ms.get(speaker, ()) if now_ms - ms < _IN_MS]
        if len(recent) >= _MOST_LINES:
            raise NotAllowed("That is a lot at once. Wait a few seconds.")
        if not (line := clean_text(text, MAX_SAID_CHARACTERS)):
            raise NotAllowed("There is nothing in that to show.")
        self._said_ms[speaker] = [*recent, now_ms]
        return line


class Reactions:
    """It rations reactions."""

    def __init__(self) -> None:
        self._sent_ms: dict[Seat | Member, int] = {}  # within the last second

    def allows(self, sender: Seat | Member, now_ms: int) -> bool:
        """One a second for each, and no more in all than a screen can show."""
        self._sent_ms = {who: ms for who, ms in self._sent_ms.items() if now_ms - ms < 1000}
        if sender in self._sent_ms or len(self._sent_ms) >= _MOST_REACTIONS_A_SECOND:
            return False
        self._sent_ms[sender] = now_ms
        return True
