"""Reading an option's value from text. Each ValueError says what would have been right."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.mazes.built_in import BUILT_IN
from maze_shared.mazes.ends import PLACES
from maze_shared.mazes.grid import Point
from maze_shared.mazes.limits import MAX_GEMS, MAX_SIDE
from maze_shared.protocol.limits import MAX_SPEED
from maze_shared.protocol.links import REPLAY_ID
from maze_shared.protocol.looks import TEAMS

HOUSE_BOT_SPEED = 4  # steps a second, which a person can beat
MAX_HOUSE_BOTS = 64
_NUMBER = re.compile(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)(e-?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"^([0-9]+),([0-9]{1,2})$")


class HouseBot(NamedTuple):
    """A bot that the server runs, and its steps a second."""

    strategy: str
    speed: float


def whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", text) or not low <= int(text) <= high:
            raise ValueError(f"a whole number from {low} to {high}")
        return int(text)

    return parse


def number(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        text = _DECIMAL_COMMA.sub(r"\1.\2", text)
        if not _NUMBER.fullmatch(text) or not low <= float(text) <= high:
            raise ValueError(f"a number from {low:g} to {high:g}")
        return float(text)

    return parse


def size(text: str) -> Point:
    """An even side is rounded up, since cells and walls take turns."""
    if match := re.fullmatch(r"([0-9]{1,9}) *[xX×] *([0-9]{1,9})", text):
        width, height = int(match[1]) | 1, int(match[2]) | 1
        if min(width, height) >= 3 and 5 <= max(width, height) <= MAX_SIDE:
            return width, height
    raise ValueError(f"WIDTHxHEIGHT in tiles, from 5x3 to {MAX_SIDE}x{MAX_SIDE}")


def size_text(size: Point) -> str:
    return "{}x{}".format(*size)


def switch(text: str) -> bool:
    if text not in ("True", "False"):
        raise ValueError("true or false")
    return text == "True"


def one_of(names: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in names:
            raise ValueError(f"one of {', '.join(names)}")
        return text.lower()

    return parse


def end(text: str) -> Point | str:
    if match := re.fullmatch(r"([0-9]{1,9}) *, *([0-9]{1,9})", text):
        return int(match[1]), int(match[2])
    place = text.lower().replace("center", "centre")
    if place not in PLACES:
        raise ValueError(f"X,Y or one of {', '.join(PLACES)}")
    return place


def end_or_glyph(text: str) -> Point | str:
    """Only whoever gives a maze file may name its glyphs, so a server takes `end` in its place."""
    if len(text) == 1 and not text.isspace():
        return text
    try:
        return end(text)
    except ValueError as wanted:
        raise ValueError(f"{wanted}, or one glyph of a maze file") from None


def is_glyph(end: Point | str | None) -> bool:
    return isinstance(end, str) and end not in PLACES


def end_text(end: Point | str) -> str:
    return end if isinstance(end, str) else "{},{}".format(*end)


def gems(text: str) -> int | str:
    try:
        return "all" if text.lower() == "all" else whole(0, MAX_GEMS)(text)
    except ValueError as wanted:
        raise ValueError(f"{wanted}, or 'all'") from None


def teams(text: str) -> int:
    if text not in map(str, (0, *range(2, len(TEAMS) + 1))):
        raise ValueError(f"a number from 2 to {len(TEAMS)}, or 0 for none")
    return int(text)


def some_text(text: str) -> str:
    if not text:
        raise ValueError("at least one character")
    return text


def house_bots(text: str) -> tuple[HouseBot, ...]:
    bots = []
    for item in filter(None, text.lower().replace(" ", "").split(",")):
        strategy, given, speed = item.partition("@")
        if strategy not in STRATEGIES:
            raise ValueError(f"NAME or NAME@SPEED, each name one of {', '.join(STRATEGIES)}")
        try:
            pace = number(0.1, MAX_SPEED)(speed) if given else HOUSE_BOT_SPEED
        except ValueError as wanted:
            raise ValueError(f"NAME@SPEED, where SPEED is {wanted}") from None
        bots.append(HouseBot(strategy, pace))
    if len(bots) > MAX_HOUSE_BOTS:
        raise ValueError(f"at most {MAX_HOUSE_BOTS} bots")
    return tuple(bots)


def house_bots_text(bots: tuple[HouseBot, ...]) -> str:
    return ",".join(f"{bot.strategy}@{bot.speed:g}" for bot in bots)


def built_in_maze(text: str) -> str:
    if text not in BUILT_IN:
        raise ValueError(f"only {', '.join(BUILT_IN)} on a server, not a file")
    return text


def replay_id(text: str) -> str:
    if not re.fullmatch(REPLAY_ID, text):
        raise ValueError("the id of one of the server's replays, not a file")
    return text


def never_sent(text: str) -> NoReturn:
    raise ValueError("no value on a server, which reads no file for a guest")
