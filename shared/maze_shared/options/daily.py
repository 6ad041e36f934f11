"""The daily course. It must be the same on every machine and in every release."""

from datetime import UTC, datetime
from typing import Any

# The pace is low so that fog costs a phone on a slow link no time.
DAILY: dict[str, Any] = {
    "size": (39, 21),
    "algorithm": "kruskal",
    "loops": 0.4,
    "gems": 5,
    "fog": 3,
    "speed": 10,
}


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def seed_of(date: str) -> int:
    return int(date.replace("-", ""))


def date_of(utc_ms: int) -> str:
    return datetime.fromtimestamp(utc_ms // 1000, UTC).date().isoformat()
