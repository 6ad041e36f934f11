"""Making other people's text safe to show in a terminal or a log."""

import re
import unicodedata
from collections.abc import Container

from wcwidth import wcwidth

NAME_COLUMNS = 16

# Terminals disagree on the width of these, or draw nothing for them: Hangul fillers, the
# blank Braille cell, variation selectors, flag letters and skin tones.
_UNSTEADY = re.compile(
    "[\u115f\u1160\u3164\uffa0\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef"
    "\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]"
)
_MARKS_PER_LETTER = 3


def columns(text: str) -> int:
    """The terminal columns that clean text takes."""
    return len(text) if text.isascii() else sum(map(wcwidth, text))


def clip(text: str, width: int) -> str:
    """The start of clean text that fits in `width` columns."""
    if text.isascii():
        return text[: max(width, 0)]
    for index, char in enumerate(text):
        width -= wcwidth(char)
        if width < 0:
            return text[:index]
    return text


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
    """One printable line of at most `width` columns, with no control or format characters."""
    kept: list[str] = []
    marks = _MARKS_PER_LETTER  # a mark with no letter of its own would join what is before it
    for char in _UNSTEADY.sub("", unicodedata.normalize("NFC", text[: width * 64])):
        if char.isspace():
            kept.append(" ")
            marks = _MARKS_PER_LETTER
        elif not unicodedata.category(char).startswith("C"):
            marks = 0 if wcwidth(char) else marks + 1
            if marks <= _MARKS_PER_LETTER:
                kept.append(char)
    line = " ".join(unicodedata.normalize("NFC", "".join(kept)).split())
    return clip(line, width).rstrip()


def indented_plain(line: str) -> str:
    return " " * (len(line) - len(line.lstrip(" "))) + plain(line)


def clean_text(text: str, characters: int) -> str:
    return plain(text, 2 * characters)[:characters].rstrip()


def clean_name(name: str | None) -> str:
    return plain(name or "", NAME_COLUMNS) or "Racer"


def unique_name(name: str | None, taken: Container[str]) -> str:
    """A clean name whose case-folded form is not in `taken`."""
    base = candidate = clean_name(name)
    number = 1
    while candidate.casefold() in taken:
        number += 1
        suffix = f" {number}"
        candidate = clip(base, NAME_COLUMNS - len(suffix)).rstrip() + suffix
    return candidate
