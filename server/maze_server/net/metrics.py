"""What `/metrics` reports. No label ever holds a name or a code."""

from collections.abc import Callable

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class Metrics:
    """The figures of one server."""

    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.connections = Gauge("maze_connections", "Open connections.", registry=registry)
        self.rooms = Gauge("maze_rooms", "Rooms, with the server's own.", registry=registry)
        self.races = Counter("maze_races", "Races that have ended.", registry=registry)
        self._steps = Counter("maze_steps", "Steps applied, refused ones too.", registry=registry)
        self._steps_counted = 0
        self.count_steps: Callable[[], int] = lambda: 0  # asked only when the metrics are
        self.refusals = Counter("maze_refusals", "Refusals sent.", ["reason"], registry=registry)
        self.drops = Counter("maze_drops", "Connections cut off.", ["reason"], registry=registry)
        self.tick_delay = Histogram(
            "maze_tick_delay_seconds",
            "From when rooms were due to when the last of them had run.",
            buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1),
            registry=registry,
        )
        for reason in ("wall", "no_trail", "not_racing"):
            self.refusals.labels(reason)
        for reason in ("bad_message", "flood", "silent", "slow_reader"):
            self.drops.labels(reason)

    def text(self) -> bytes:
        self._steps.inc((steps := self.count_steps()) - self._steps_counted)
        self._steps_counted = steps
        return generate_latest(self._registry)
