"""The Python in a file that a student handed in, whatever it was saved as, and what it defines."""

import re
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

import webencodings

from maze_shared.classroom.notebooks import read_notebook
from maze_shared.classroom.program import SIGNATURES

Kind = Literal["bot", "search"]  # of work. Its file is best called bot.py, or search.py
FUNCTIONS: dict[Kind, str] = {"bot": "step", "search": "search"}  # that are called

_IMPORTS = re.compile(r"(?m)^[ \t]*(?:from +\.*([\w.]{0,200}) +)?import +([\w., ]*)")
_NAMES_ITS_ENCODING = re.compile(rb"(?:#.*\n)?#.{0,80}coding[:=]")
_MAY_BE_PYTHON = ("", "txt", "html", "htm")


class Contents(NamedTuple):
    """A file as it is to be unpacked."""

    data: bytes
    source: str | None = None  # if it is Python


def defines(source: str, kind: Kind) -> bool:
    """Whether it defines that kind's function itself, at its top level."""
    name = FUNCTIONS[kind]
    return bool(re.search(rf"(?m)^(?:def +{name}\b|{name} *(?::[^=\n]+)?=)", source))


def provides(source: str, kind: Kind) -> bool:
    """Whether it defines that kind's function, or imports it."""
    imports_it = re.search(rf"(?m)^from [\w.]+ import .*\b{FUNCTIONS[kind]}\b", source)
    return defines(source, kind) or bool(imports_it)


def is_a_program(source: str) -> bool:
    return any(provides(source, kind) for kind in FUNCTIONS)


def kinds_of(source: str, name: str = "") -> list[Kind]:
    """What a file seems to be, for when nobody has said which kind is wanted.

    A bot may well have a helper called `search`, and a search one called `step`. Then the file's
    name decides, or else the name of the function's argument.
    """
    provided = [kind for kind in FUNCTIONS if provides(source, kind)]
    named = [kind for kind in FUNCTIONS if name.lower() == f"{kind}.py"]
    if len(provided) == 1:
        return provided
    if named or not provided:
        return named
    return [kind for kind in FUNCTIONS if _has_the_signature(source, kind)] or ["bot"]


def _has_the_signature(source: str, kind: Kind) -> bool:
    up_to_its_argument = re.escape(SIGNATURES[FUNCTIONS[kind]].removesuffix(")"))
    return bool(re.search(rf"(?m)^def +{up_to_its_argument}\b", source))


def imported_names(source: str) -> set[str]:
    """Every word in its import lines, which is all that may name a neighbour."""
    return {
        word for line in _IMPORTS.findall(source) for word in re.findall(r"\w+", " ".join(line))
    }


def files_in(name: str, data: bytes) -> dict[PurePosixPath, Contents]:
    """What to unpack for a file: Python under a module's name, or anything else as it is."""
    as_it_is = {PurePosixPath(name): Contents(data)}
    stem, _, suffix = name.rpartition(".") if "." in name else (name, "", "")
    suffix = suffix.lower()
    if suffix not in ("py", "ipynb", *_MAY_BE_PYTHON):
        return as_it_is
    was_a_py = stem.lower().endswith(".py")  # as in bot.py.txt
    module = PurePosixPath((stem[: -len(".py")] if was_a_py else stem) + ".py")
    text: str = webencodings.decode(data, "utf-8")[0]  # it goes by a byte order mark, if any
    text = re.sub("\r\n?", "\n", text)
    if suffix == "ipynb":
        return _files_in_a_notebook(name, module, text) or as_it_is
    if suffix.startswith("htm"):
        text = _TextEntry(text).text
    if suffix in ("txt", "htm", "html"):  # it may have been pasted from a page or a word processor
        text = text.replace("\N{NO-BREAK SPACE}", " ")
    if suffix in _MAY_BE_PYTHON and not was_a_py and not is_a_program(text):
        return as_it_is
    if _NAMES_ITS_ENCODING.match(data[:400]):  # Python itself then knows how to read it
        return {module: Contents(data, text)}
    return {module: _python(text)}


def _python(source: str) -> Contents:
    return Contents(source.encode(errors="replace"), source)


def _files_in_a_notebook(
    name: str, module: PurePosixPath, text: str
) -> dict[PurePosixPath, Contents]:
    if not (notebook := read_notebook(name, text)):
        return {}
    files = {
        path: _python(body) if path.suffix == ".py" else Contents(body.encode(errors="replace"))
        for path, body in notebook.written.items()
    }
    writes_a_program = any(is_a_program(file.source or "") for file in files.values())
    defines_one = any(defines(notebook.code, kind) for kind in FUNCTIONS)
    if defines_one or not writes_a_program:  # otherwise its other cells only try that file out
        files[module] = _python(notebook.code)
    return files


class _TextEntry(HTMLParser):
    """What was typed into a course system's editor, without the heading that it adds."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._within: set[str] = set()
        with suppress(AssertionError):  # as `HTMLParser` refuses a bad `<![`
            self.feed(html)
            self.close()
        self.text = "".join(self._parts) + "\n"

    def handle_starttag(self, tag: str, attributes: object) -> None:
        self._within.add(tag)
        if tag in ("br", "p", "div", "pre", "li"):
            self._parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._within.discard(tag)

    def handle_data(self, data: str) -> None:
        if self._within.isdisjoint(("title", "h1", "style", "script")):
            self._parts.append(data)
