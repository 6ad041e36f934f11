"""The runs, totals and score of the mms simulator. Distance is in half steps."""

import re
from dataclasses import dataclass, replace

_RESET_PENALTY = 15
_UNSOLVED_SCORE = 2000


@dataclass
class Tally:
    distance: int = 0
    turns: int = 0
    effective_distance: float = 0

    @property
    def cost(self) -> float:
        return self.effective_distance + self.turns


class Stats:
    def __init__(self) -> None:
        self.total, self.current = Tally(), Tally()
        self.best: Tally | None = None
        self._running = False
        self._penalty = 0

    @property
    def score(self) -> float:
        return round(self.best.cost + 0.1 * self.total.cost, 6) if self.best else _UNSOLVED_SCORE

    def move(self, half_steps: int, *, from_start: bool) -> None:
        if from_start:
            self.current, self._running = Tally(effective_distance=self._penalty), True
            self.total.effective_distance += self._penalty
            self._penalty = 0
        for tally in self._counting():
            tally.distance += half_steps
            tally.effective_distance += half_steps / 2 + 1 if half_steps > 2 else half_steps

    def turn(self) -> None:
        for tally in self._counting():
            tally.turns += 1

    def finish_run(self) -> None:
        self._running = False
        if not self.best or self.current.cost < self.best.cost:
            self.best = replace(self.current)

    def abandon_run(self) -> None:
        self._running = False

    def reset(self) -> None:
        self._running, self._penalty = False, _RESET_PENALTY

    def reply(self, stat: str) -> str:
        tally = {"total": self.total, "current": self.current, "best": self.best}.get(
            stat.split("-")[0]
        )
        figure = re.sub("^total-|^.*run-", "", stat).replace("-", "_")
        if stat == "score":
            return f"{self.score:g}"
        return f"{getattr(tally, figure):g}" if tally else "-1"

    def _counting(self) -> list[Tally]:
        return [self.total, self.current] if self._running else [self.total]
