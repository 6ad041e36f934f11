"""Numbers and names as the screens and commands say them."""

from collections.abc import Sequence


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(ms, 0) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def seconds_left(ms: int) -> int:
    return max(-(-ms // 1000), 0)


def race_time(ms: int | None) -> str:
    return "–" if ms is None else f"{ms / 1000:.3f}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def who_wins(names: Sequence[str]) -> str:
    if len(names) < 2:
        return f"{names[0]} wins" if names else "Nobody finished"
    return f"{names[0]} and {names[1] if len(names) == 2 else count(len(names) - 1, 'other')} win"


def rating(points: int, provisional: bool | None) -> str:
    return f"{points}?" if provisional else str(points)
