"""The Python in a Jupyter notebook, without the commands that only IPython understands."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from maze_shared.classroom.program import CELL_MARK
from maze_shared.names import plain

# Nobody is watching, so what a notebook displays goes nowhere.
_PRELUDE = "display = lambda *things, **options: None\n"
_CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+)(?P<words>.*)\n?")
_MAGICS_THAT_RUN_THE_CELL = ("time", "capture", "prun")
_MAGICS_THAT_WRITE_A_FILE = ("writefile", "file")
_FILE_TO_WRITE = re.compile(r"(?P<append>-a +|--append +)?['\"]?(?P<name>[\w ./-]{1,100})['\"]?")
_FUTURE_IMPORT = re.compile(r"(?m)^from __future__ import [\w, ]+$")
# Each kind of statement that is IPython's alone, and the Python that takes its place.
_IPYTHON = {
    r"%time +(.+)": r"\1",
    r"(\w[\w, ]*=) *%time +(.+)": r"\1 \2",
    r"%run +(?:-i +)?(?:\./)?(\w+)(?:\.py)? *": r"from \1 import *",
    r"(\w+) *= *[!%].*": r"\1 = []",
    r"[!%?].*": "pass",
    r"[\w.*]+\?{1,2} *": "pass",
    r"(?:pip3?|conda) +install .*|ls|pwd|get_ipython\(\).*": "pass",
}
_IPYTHON_IMPORT = re.compile(r"from IPython[\w.]* import (?P<names>[\w, ]+)(?:#.*)?")
# One of the things that decide where a statement ends.
_TOKEN = re.compile(
    r"""(?P<opens>[(\[{]) | (?P<closes>[)\]}]) | (?P<ends>\n) | \\\n | \#.*
    | (?P<triple>'''|\"\"\") (?:\\[\s\S]|[^\\])*? (?:(?P=triple)|\\?\Z)
    | (?P<quote>['"]) (?:\\[\s\S]|[^\\\n])*? (?:(?P=quote)|(?=\n)|\\?\Z)""",
    re.VERBOSE,
)
_LONGEST_COMMAND = 500  # characters. A longer line is taken to be Python


class Notebook(NamedTuple):
    """What running a notebook from the top would run, and would write."""

    code: str
    written: dict[PurePosixPath, str]


def read_notebook(name: str, text: str) -> Notebook | None:
    """None if it is not a notebook that can be read."""
    try:
        cells = [
            (number, "".join(cell["source"]).replace("\r\n", "\n") + "\n")
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    parts = []
    written: dict[PurePosixPath, str] = {}
    for number, cell in cells:
        if magic := _CELL_MAGIC.match(cell):
            body = cell[magic.end() :]
            if magic["name"] in _MAGICS_THAT_WRITE_A_FILE:
                _write(written, magic["words"].strip(), body)
            if magic["name"] not in _MAGICS_THAT_RUN_THE_CELL:
                continue
            cell = "\n" * magic[0].count("\n") + body
        parts.append(f"{CELL_MARK}cell {number} of {plain(name)}\n")
        parts.extend(_as_python(cell))
    code = "".join(parts)
    # Any cell may start with one of these, but a file has them only at its top.
    futures = "".join(f"{line}\n" for line in _FUTURE_IMPORT.findall(code))
    return Notebook(futures + _PRELUDE + _FUTURE_IMPORT.sub("", code), written)


def _write(written: dict[PurePosixPath, str], words: str, body: str) -> None:
    if not (found := _FILE_TO_WRITE.fullmatch(words)):
        return
    path = PurePosixPath(found["name"])
    if path.name and not path.is_absolute() and ".." not in path.parts:
        before = written.get(path, "") if found["append"] else ""
        written[path] = before + body


def _as_python(cell: str) -> Iterator[str]:
    """Each statement. Only at the start of one, and never in a string, is `!` or `%` a command."""
    # IPython takes the first line's indent off the whole cell.
    if indent := re.match(r"\n*([ \t]+)\S", cell):
        cell = re.sub(f"(?m)^{indent[1]}", "", cell)
    start = 0
    while start < len(cell):
        end = cell.index("\n", start) + 1
        if python := _in_place_of(cell[start : end - 1]):
            yield f"{python}\n"
        else:
            end = _end_of_statement(cell, start)
            yield cell[start:end]
        start = end


def _in_place_of(line: str) -> str | None:
    statement = line.lstrip()
    if len(statement) > _LONGEST_COMMAND:
        return None
    indent = line.removesuffix(statement)
    if found := _IPYTHON_IMPORT.fullmatch(statement):
        names = re.findall(r"(\w+) *(?:,|$)", found["names"])  # the last word of each `a as b`
        return indent + " = ".join([*names, "display"])
    for pattern, python in _IPYTHON.items():
        if found := re.fullmatch(pattern, statement):
            return indent + found.expand(python)
    return None


def _end_of_statement(cell: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        if token["opens"]:
            depth += 1
        elif token["closes"]:
            depth -= 1
        elif token["ends"] and depth <= 0:
            return token.end()
    return len(cell)
