"""Finding the bots in a folder, as students hand them in."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from maze_client.bot.adapter import Mode
from maze_client.bot.loader import Bot, expand_patterns
from maze_shared.errors import BadInput
from maze_shared.names import plain

_DEFINES_STEP = re.compile(rb"(?m)^(def step\b|step\s*=|from .+ import .*\bstep\b)")
_NOT_HANDED_IN = {"__MACOSX", "__pycache__", "venv", "site-packages"}
_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".ipynb")


class Submission(NamedTuple):
    name: str
    path: str  # as `Bot.parse` takes it
    fault: str | None = None  # why it cannot be run at all


def find_submissions(typed: Iterable[str]) -> list[Submission]:
    found: list[Submission] = []
    for word in expand_patterns(typed):
        if not Path(word).is_dir():
            found.append(Submission(Bot.parse(word, Mode()).name, word))
        elif not (inside := _in_class_folder(Path(word))):
            raise BadInput(f"{word} has no Python file, and no folder for a student")
        else:
            found += inside
    # Several of `*/bot.py` are told apart by their folders.
    counts, names = Counter(each.name for each in found), Counter[str]()
    for index, each in enumerate(found):
        by_folder = counts[each.name] > 1 and each.name == "bot"
        name = plain(Path(each.path).resolve().parent.name if by_folder else each.name, 60) or "bot"
        names[name.casefold()] += 1
        number = names[name.casefold()]
        found[index] = each._replace(name=name if number == 1 else f"{name} ({number})")
    return found


def _entries(folder: Path) -> list[Path]:
    try:
        entries = [
            e
            for e in folder.iterdir()
            if not e.name.startswith(".") and e.name not in _NOT_HANDED_IN
        ]
    except OSError as error:
        raise BadInput(f"cannot read {folder}: {error.strerror}") from None
    return sorted(entries, key=lambda entry: (plain(entry.name).casefold(), entry.name))


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _start_of(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(2**20).removeprefix(b"\xef\xbb\xbf")
    return b""


def _in_class_folder(folder: Path) -> list[Submission]:
    entries = _entries(folder)
    if len(entries) == 1 and entries[0].is_dir() and not (entries[0] / "bot.py").exists():
        inner = _in_class_folder(entries[0])  # an archive may unpack into a folder of its own
        if len(inner) > 1:
            return inner
    sources = {entry: _start_of(entry) for entry in entries if _is_python(entry)}
    imported = set(re.findall(rb"(?m)^\s*(?:from|import) +(\w+)", b"\n".join(sources.values())))
    found = []
    for entry in entries:
        is_helper = os.fsencode(entry.stem) in imported and not _DEFINES_STEP.search(
            sources.get(entry, b"")
        )
        if is_helper:
            continue
        if entry.is_dir():
            found.append(_in_students_folder(entry))
        elif entry in sources:
            found.append(Submission(entry.stem, str(entry)))
        elif entry.suffix.lower() in _ARCHIVES:
            found.append(
                Submission(
                    entry.stem, str(entry), f"is a {entry.suffix} file, not a .py: unpack it"
                )
            )
    return found


def _in_students_folder(folder: Path) -> Submission:
    files: list[Path] = []
    level = [folder]
    for _ in range(4):
        entries = [entry for each in level for entry in _entries(each)]
        files += filter(_is_python, entries)
        level = [entry for entry in entries if entry.is_dir()]
    named = [file for file in files if file.name.lower() == "bot.py"]
    candidates = (
        named[:1] or [file for file in files if _DEFINES_STEP.search(_start_of(file))] or files
    )
    if len(candidates) == 1:
        return Submission(folder.name, str(candidates[0]))
    fault = (
        "has several Python files: name the one to run bot.py" if files else "has no Python file"
    )
    return Submission(folder.name, str(folder), fault)
