"""The Python in a file that a student handed in, whatever it was saved as."""

import json
import re
from contextlib import suppress
from html.parser import HTMLParser
from typing import Any

import webencodings

_DEFINES = r"^(?:def +(?:{0})\b|(?:{0}) *(?::[^=\n]+)?=)"
_DEFINES_STEP = re.compile(_DEFINES.format("step"), re.M)
_HAS_STEP, _HAS_SEARCH = (
    re.compile(_DEFINES.format(name) + rf"|^from [\w.]+ import .*\b{name}\b", re.M)
    for name in ("step", "search")
)
_IMPORTS = re.compile(r"(?m)^[ \t]*(?:from +\.*([\w.]{0,200}) +)?import +([\w., ]*)")
_NAMES_ITS_ENCODING = re.compile(rb"(?:#.*\n)?#.{0,80}coding[:=]")
_SHELL_LINE = re.compile(r"(?m)^([ \t]*)(?:!|%%?)[A-Za-z./].*")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|writefile|capture)")  # a cell such as %%bash
_MAY_BE_PYTHON = ("", "txt", "html", "htm")


def defines_step(source: str) -> bool:
    return bool(_DEFINES_STEP.search(source))


def is_a_search(source: str) -> bool:
    """A bot may well have a helper that is called `search`."""
    return bool(_HAS_SEARCH.search(source)) and not _HAS_STEP.search(source)


def defines_a_bot(source: str) -> bool:
    """Importing one counts too."""
    return bool(_HAS_STEP.search(source) or _HAS_SEARCH.search(source))


def imported_names(source: str) -> set[str]:
    """Every word in its import lines, which is all that may name a neighbour."""
    return {
        word for line in _IMPORTS.findall(source) for word in re.findall(r"\w+", " ".join(line))
    }


def names_its_encoding(data: bytes) -> bool:
    """If so, Python itself knows how to read it."""
    return bool(_NAMES_ITS_ENCODING.match(data[:400]))


def as_python(name: str, data: bytes) -> tuple[str, str] | None:
    """Its name as a module's file, and its source. Raises ValueError for a broken notebook."""
    stem, _, kind = name.rpartition(".") if "." in name else (name, "", "")
    kind, said_so = kind.lower(), stem.lower().endswith(".py")
    if kind not in ("py", "ipynb", *_MAY_BE_PYTHON):
        return None
    text: str = webencodings.decode(data, "utf-8")[0]  # it goes by a byte order mark, if any
    text = re.sub("\r\n?", "\n", text)
    if kind == "txt":  # as it may have been pasted from a page or a word processor
        text = text.replace("\N{NO-BREAK SPACE}", " ")
    if kind == "ipynb":
        text = _code_cells(text)
    elif kind.startswith("htm"):
        text = _TextEntry(text).text
    if kind in _MAY_BE_PYTHON and not said_so and not defines_a_bot(text):
        return None
    return f"{stem[:-3] if said_so else stem}.py", text


def _code_cells(text: str) -> str:
    try:
        cells: Any = json.loads(text)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("is not a notebook that can be read") from None
    code = "\n".join(source for source in sources if not _OTHER_LANGUAGE.match(source))
    return _SHELL_LINE.sub(r"\1pass", code) + "\n"


class _TextEntry(HTMLParser):
    """What was typed into a course system's editor, without the heading that it adds."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._within: set[str] = set()
        with suppress(AssertionError):  # as `HTMLParser` refuses a bad `<![`
            self.feed(html)
            self.close()
        self.text = "".join(self._parts).replace("\N{NO-BREAK SPACE}", " ") + "\n"

    def handle_starttag(self, tag: str, attributes: object) -> None:
        self._within.add(tag)
        if tag in ("br", "p", "div", "pre", "li"):
            self._parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._within.discard(tag)

    def handle_data(self, data: str) -> None:
        if self._within.isdisjoint(("title", "h1", "style", "script")):
            self._parts.append(data)
