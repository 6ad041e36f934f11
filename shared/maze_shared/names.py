"""Names and other people's text: cleaning it, and fitting it to a terminal's columns."""

import re
import unicodedata
from collections.abc import Container
from itertools import accumulate

from wcwidth import iter_graphemes, wcswidth

NAME_COLUMNS = 16
NO_NAME = "Racer"

# Control characters other than white space, direction overrides and isolates, and surrogates.
_UNSAFE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# These draw nothing by themselves: Hangul fillers, the blank Braille cell, variation selectors.
_BLANK = re.compile("[\u034f\u115f\u1160\u3164\uffa0\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_MOST_ZERO_WIDTH = 8  # in a row. Scotland's flag has six, and a longer run only floods the screen

_QUALITIES = "Bold Brave Brisk Calm Clever Eager Happy Jolly Keen Lucky Merry Nimble Quick Sunny"
_ANIMALS = (
    "Badger Beaver Falcon Ferret Fox Gecko Hare Heron Koala Lynx Mole Otter Panda Puffin Wren"
)


def columns(text: str) -> int:
    """The terminal columns that clean text takes."""
    if text.isascii():
        return len(text)
    return sum(max(wcswidth(character), 0) for character in iter_graphemes(text))


def clip(text: str, width: int) -> str:
    """The start of clean text that fits in `width` columns. No emoji or accent is cut in two."""
    if text.isascii():
        return text[: max(width, 0)]
    end = 0
    for character in iter_graphemes(text):
        if (width := width - columns(character)) < 0:
            break
        end += len(character)
    return text[:end]


def wrap(text: str, width: int, indent: int = 0) -> list[str]:
    """Clean text as lines of `width` columns, of which the first has `indent` taken already."""
    lines: list[str] = []
    while text or not lines:
        line = clip(text, width - (0 if lines else indent)) or (text[:1] if lines else "")
        if len(line) < len(text) and text[len(line)] != " " and " " in line:
            line = line.rpartition(" ")[0]
        lines.append(line)
        text = text[len(line) :].lstrip()
    return lines


def plain(text: str, width: int = 400) -> str:
    """Text as it was typed, on one line of at most `width` columns, and safe to show."""
    line = " ".join(unicodedata.normalize("NFC", _UNSAFE.sub("", text[: width * 64])).split())
    if not line.isascii():
        kept = []
        run = _MOST_ZERO_WIDTH  # an accent at the very start would join the text before
        for char in line:
            run = run + 1 if unicodedata.category(char) in ("Mn", "Me", "Cf") else 0
            if run <= _MOST_ZERO_WIDTH:
                kept.append(char)
        line = "".join(kept)
    clipped = clip(line, width).strip()
    return clipped if clipped == line else plain(clipped, width)


def indented_plain(line: str) -> str:
    """As `plain`, but with every space kept, so that a traceback's carets stay in their place."""
    return "".join(
        part if part.startswith(" ") else plain(part) for part in re.findall(" +|[^ ]+", line[:400])
    )


def as_text(cell: str) -> str:
    """Someone's text, marked so that a spreadsheet does not run it as a formula."""
    return "'" + cell if cell.startswith(_FORMULA_STARTS) else cell


def clean_text(text: str, characters: int) -> str:
    """A line of chat, or "" if nothing in it can be seen."""
    line = plain(text, 2 * characters)
    ends = accumulate(map(len, iter_graphemes(line)), initial=0)
    line = line[: max(end for end in ends if end <= characters)]
    return line.rstrip() if name_key(line) else ""


def clean_name(name: str | None, otherwise: str = NO_NAME) -> str:
    cleaned = plain(name or "", NAME_COLUMNS)
    return cleaned if name_key(cleaned) else otherwise


def short_name(name: str) -> str:
    """A whole name that is too long keeps only the initial of its first word."""
    first, _, rest = name.partition(" ")
    fits = columns(name) <= NAME_COLUMNS or len(rest) < 4
    return clean_name(name if fits else f"{clip(first, 2)[:1]}. {rest}")


def name_key(name: str) -> str:
    """The same for two names that differ only in case, or in characters that cannot be seen."""
    if name.isascii():
        return name.lower()
    seen = "".join(char for char in _BLANK.sub("", name) if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFC", seen).casefold().split())


def unique_name(name: str | None, taken: Container[str]) -> str:
    """A clean name whose `name_key` is not in `taken`."""
    base = candidate = clean_name(name)
    number = 1
    while name_key(candidate) in taken:
        number += 1
        suffix = f" {number}"
        candidate = clip(base, NAME_COLUMNS - len(suffix)).rstrip() + suffix
    return candidate


def made_up_name(number: int) -> str:
    """A name for someone who gave none. One number always gives the same name."""
    qualities = _QUALITIES.split()
    animals = _ANIMALS.split()
    return f"{qualities[number % len(qualities)]} {animals[number % len(animals)]}"


def isolated(name: str) -> str:
    """A name for use in a sentence. One in Arabic or Hebrew must not turn the words around it."""
    return f"\u2068{name}\u2069" if _RIGHT_TO_LEFT.search(name) else name
