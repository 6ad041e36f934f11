"""Numbers and names as the screens and commands say them."""

from collections.abc import Sequence

from maze_shared.names import isolated


def clock(ms: int) -> str:
    minutes, seconds = divmod(max(ms, 0) // 1000, 60)
    return f"{minutes}:{seconds:02}"


def seconds_left(ms: int) -> int:
    return max(-(-ms // 1000), 0)


def race_time(ms: int | None) -> str:
    return "–" if ms is None else f"{ms / 1000:.3f}"


def time_against(behind_ms: int, other: str, beaten: str) -> str:
    """How a time compares with another. `beaten` begins the sentence if it is the better one."""
    if behind_ms < 0:
        return f"{beaten} by {race_time(-behind_ms)} s!"
    return f"{race_time(behind_ms)} s behind {other}" if behind_ms else f"Level with {other}"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], total: int) -> str:
    """The first of so many names, for use in a sentence. It gives two at most."""
    if total > 2:
        return f"{isolated(names[0])} and {total - 1} others"
    return " and ".join(map(isolated, names))


def who_wins(names: Sequence[str]) -> str:
    if not names:
        return "Nobody finished"
    return f"{listed(names, len(names))} {'win' if names[1:] else 'wins'}"


def teams_win(names: Sequence[str]) -> str:
    """A team's name is a plural."""
    return f"{' and '.join(names)} win"


def rating(points: int, provisional: bool | None) -> str:
    return f"{points}?" if provisional else str(points)


def daily_line(date: str, time_ms: int, *, shortest: int, steps: int) -> str:
    """A finished first try at the daily maze, as a line for a chat."""
    efficiency = round(100 * shortest / steps)
    return f"Maze Race daily {date}: {time_ms / 1000:.1f} s, {efficiency}% efficient"


def season_title(month: str, days_left: int) -> str:
    if days_left == 1:
        return f"{month}: the last day"
    return f"{month}: {count(days_left, 'day')} left" if days_left else f"{month}: the final table"
