"""The one place that reads the clock for the game."""

import time


def now_ms() -> int:
    return time.perf_counter_ns() // 1_000_000


def utc_ms() -> int:
    """The time of day, for dates and records. Unlike `now_ms`, it can jump."""
    return time.time_ns() // 1_000_000
