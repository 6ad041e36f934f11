"""The way in which a programme adds something to a race, such as a ghost or lanterns."""

from collections.abc import Iterable
from typing import NamedTuple

from maze_server.people.audience import Member
from maze_server.race.record import Saved
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry, Result
from maze_shared.rules.mode import Feat
from maze_shared.store.details import WhoRaced


class Bonus(NamedTuple):
    """A point in the match that a race gives besides those for its places."""

    entry_id: int
    feat: Feat


class Extra:
    """A live race calls each of these, and knows no more about it. Each does nothing by default."""

    def tick(self) -> None:
        """Before each tick is sent."""

    def catch_up(self, member: Member, entry: Entry | None) -> None:
        """A member has connected, and has been shown the race so far."""

    def add_to_row(self, row: m.Player, entry: Entry) -> None:
        """Of `players`."""

    def add_to_win(self, win: m.Win) -> None:
        """Before it is announced."""

    def bonuses(self) -> Iterable[Bonus]:
        return ()

    def add_to_record(self, who_raced: WhoRaced) -> WhoRaced:
        return who_raced

    def add_to_results(self, results: m.Results) -> None:
        """Before they are announced."""

    def add_to_summary(self, summary: m.Summary, result: Result, saved: Saved) -> None:
        """Before it is sent to that result's racer."""
