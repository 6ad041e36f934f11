"""From a class's files to one hand-in for each student, each unpacked into a folder of its own."""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from maze_shared.classroom import listing
from maze_shared.classroom.listing import Item, Refused
from maze_shared.classroom.python_text import (
    as_python,
    defines_a_bot,
    defines_step,
    imported_names,
    is_a_search,
    names_its_encoding,
)
from maze_shared.classroom.students import Student, by_student
from maze_shared.errors import BadInput
from maze_shared.formatting import listed
from maze_shared.names import plain

MOST_STUDENTS = 1000
LAB_FOLDER = ".lab"  # within a class's folder, for the lab's own records
_A_TEST = re.compile(r"test_.*|.*_tests?|tests?")


@dataclass(frozen=True)
class HandIn:
    name: str  # the student's, numbered if two have it
    student: str
    student_id: str | None
    path: str  # where it came from
    folder: Path  # all that its bot may read
    file: str = ""  # the one to run, within that folder
    digest: str = ""  # it changes when any of its files does
    problem: str | None = None  # why it cannot be run
    is_a_search: bool = False


class Skipped(NamedTuple):
    path: str
    reason: str


class _File(NamedTuple):
    item: Item
    data: bytes
    source: str | None  # if it is Python


Files = dict[PurePosixPath, _File]


def is_a_class(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


def class_items(path: Path) -> list[Item]:
    if not is_a_class(path):
        raise BadInput(f"{path} is not a folder or a zip of hand-ins")
    try:
        return list(listing.in_folder(path) if path.is_dir() else listing.in_zip(path, str(path)))
    except Refused:
        raise BadInput(f"{path} is not a whole zip file: download it again") from None
    except OSError as error:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}") from None


class HandInReader:
    def __init__(self, scratch: Path, *, searches: bool = False) -> None:
        """The hand-ins are unpacked in `scratch`, which the caller deletes.

        Of a student who has both a bot and a search, `searches` says which is wanted.
        """
        self._searches = searches
        self._skipped: dict[str, str] = {}
        self._scratch = scratch
        self._made = 0
        self._names: Counter[str] = Counter()

    @property
    def skipped(self) -> list[Skipped]:
        return [Skipped(*each) for each in sorted(self._skipped.items())]

    def read_one_student(self, path: Path) -> HandIn:
        return self._students_own(Student(path.resolve().stem, None, str(path), class_items(path)))

    def read_class(self, items: Sequence[Item]) -> list[HandIn]:
        students, loose = by_student(items)
        if len(students) + len(loose) > 5 * MOST_STUDENTS or len(students) > MOST_STUDENTS:
            raise BadInput(f"a class has {MOST_STUDENTS:,} students at most: give it in parts")
        found = [*map(self._students_own, students), *self._loose(loose)]
        found.sort(key=lambda each: (each.student.casefold(), each.student_id or "", each.path))
        return list(map(self._numbered, found))

    def read_file(self, path: Path, *, alone: bool, by_folder: bool) -> HandIn:
        """A file that was named. A `bot.py` with no other named beside it has the whole folder."""
        files: Files = {}
        for each in path.parent.glob("*.py"):
            with suppress(OSError, Refused):
                if each.is_file() and not each.is_symlink():
                    files |= self._read_one(listing.file_item(each))
        is_bot = path.name == "bot.py"
        name = path.resolve().parent.name if is_bot and by_folder else ""
        helpers = files if is_bot and alone else _helpers(files)
        return self._numbered(self._loose_one(listing.file_item(path), helpers, name))

    def _students_own(self, student: Student) -> HandIn:
        hand_in = self._new(student.name, student.id, student.path)
        try:
            files = self._read(opened := listing.with_zips_opened(student.items))
            searches = {
                path: file for path, file in files.items() if is_a_search(file.source or "")
            }
            main = _file_to_run(searches if self._searches and searches else files, opened)
            used = _used_by(main, files)
            for path, file in files.items():
                if path not in used:
                    why = "is not Python" if file.source is None else f"is not used by {main.name}"
                    if path in searches and main not in searches:
                        why = "is a search beside a bot: `grade --mud` marks it"
                    self._skip(file.item, why)
            return _unpacked(replace(hand_in, path=files[main].item.shown), files, main)
        except Refused as why:
            for item in student.items:
                self._skip(item, f"its student {why}")
            return replace(hand_in, problem=plain(str(why), 200))

    def _loose(self, items: Iterable[Item]) -> list[HandIn]:
        kept, files = [], Files()
        for item in items:
            if item.name == LAB_FOLDER:
                continue
            if item.passed_over == listing.JUNK:
                self._skip(item, listing.JUNK)
            elif item.is_the_teachers:
                self._skip(item, "is not a hand-in")
            else:
                kept.append(item)
                with suppress(Refused):
                    files |= self._read_one(item)
        helpers = _helpers(files)
        shared = {
            files[used].item.shown
            for path in files.keys() - helpers.keys()
            for used in _used_by(path, helpers | {path: files[path]})[1:]
        }
        shared |= {file.item.shown for path, file in files.items() if _is_a_test(path, file)}
        for item in kept:
            if item.shown in shared:
                self._skip(item, "has no row, as it is a test, or a helper that another file uses")
        return [self._loose_one(item, helpers) for item in kept if item.shown not in shared]

    def _loose_one(self, item: Item, helpers: Files, name: str = "") -> HandIn:
        stem = PurePosixPath(item.name).stem.removesuffix(".py")
        hand_in = self._new(name or stem, None, item.shown)
        try:
            own = self._read_one(item)
            main = _file_to_run(own, [item])
            files = helpers | own
            return _unpacked(hand_in, {path: files[path] for path in _used_by(main, files)}, main)
        except Refused as why:
            self._skip(item, f"its student {why}")
            return replace(hand_in, problem=plain(str(why), 200))

    def _read_one(self, item: Item) -> Files:
        return self._read(listing.with_zips_opened([item]))

    def _read(self, items: list[Item]) -> Files:
        """Of two files with one name, the later is used, or else the one that is a `.py`."""
        files: Files = {}
        for item in sorted(items, key=lambda each: (each.order, each.name.endswith(".py"))):
            if item.passed_over:
                self._skip(item, item.passed_over)
                continue
            name, data, source = item.name, item.read(), None
            with suppress(ValueError):
                name, source = as_python(name, data) or (name, None)
            path = PurePosixPath(*item.parts[:-1], name)
            if path in files:
                self._skip(files[path].item, f"{item.shown} is used instead")
            if source is not None and not names_its_encoding(data):
                data = source.encode(errors="replace")
            files[path] = _File(item, data, source)
        return files

    def _skip(self, item: Item, reason: str) -> None:
        self._skipped.setdefault(item.shown, reason)

    def _new(self, student: str, id: str | None, path: str) -> HandIn:
        self._made += 1
        name = plain(student, 60) or "bot"
        return HandIn(name, name, id, path, self._scratch / str(self._made))

    def _numbered(self, hand_in: HandIn) -> HandIn:
        self._names[hand_in.name.casefold()] += 1
        number = self._names[hand_in.name.casefold()]
        return hand_in if number == 1 else replace(hand_in, name=f"{hand_in.name} ({number})")


def _helpers(files: Files) -> Files:
    """The loose files that any loose bot may import. None may stand in for the library's own."""
    return {
        path: file
        for path, file in files.items()
        if not defines_a_bot(file.source or "") and path.stem not in sys.stdlib_module_names
    }


def _used_by(main: PurePosixPath, files: Files) -> list[PurePosixPath]:
    used = [main]
    for path in used:
        names = imported_names(source := files[path].source or "")
        for other, file in files.items():
            module = other.parent.name if other.stem == "__init__" else other.stem
            named = other.name in source if file.source is None else module in names
            if named and other not in used:
                used.append(other)
    return used


def _is_a_test(path: PurePosixPath, file: _File) -> bool:
    source = file.source
    return source is not None and bool(_A_TEST.fullmatch(path.stem)) and not defines_step(source)


def _file_to_run(files: Files, handed_in: Sequence[Item]) -> PurePosixPath:
    python = {path: file.source for path, file in files.items() if file.source is not None}
    if not python:
        what = [
            _what_it_is(item)
            for item in handed_in
            if item.name and item.passed_over != listing.JUNK
        ]
        if not what:
            raise Refused("has no Python file")
        raise Refused(f"has no Python file, only {listed(what[:3], len(what))}")
    named = [path for path in python if path.name.lower() == "bot.py"]
    top = min((len(path.parts) for path in named), default=0)
    bots = [path for path, source in python.items() if defines_step(source)]
    imported = {name for path in bots for name in imported_names(python[path]) - {path.stem}}
    candidates = (
        [path for path in named if len(path.parts) == top]
        or [path for path in bots if path.stem not in imported]
        or bots
        or [
            path
            for path, source in python.items()
            if is_a_search(source) and not _is_a_test(path, files[path])
        ]
        or [path for path in python if not _is_a_test(path, files[path])]
        or list(python)
    )
    if len(candidates) > 1:
        names = listed(list(map(str, candidates[:3])), len(candidates))
        advice = "name the one to run bot.py"
        if named:
            advice = "keep one, or if these are students, give their folder itself"
        raise Refused(f"has several Python files, {names}: {advice}")
    return candidates[0]


def _what_it_is(item: Item) -> str:
    if item.passed_over:
        return f"{item.name}, which {item.passed_over}"
    if item.name.lower().endswith(".ipynb"):
        return f"{item.name}, which is not a notebook that can be read"
    kinds = {"text.html": "a text entry", "onlinetext.html": "a text entry", "link.html": "a link"}
    return kinds.get(item.name, item.name)


def _unpacked(hand_in: HandIn, files: Mapping[PurePosixPath, _File], main: PurePosixPath) -> HandIn:
    digest = hashlib.sha256()
    try:
        for path, file in sorted(files.items()):
            digest.update(f"{path!a} {len(file.data)} ".encode() + file.data)
            target = hand_in.folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.data)
    except (OSError, ValueError) as error:
        why = error.strerror if isinstance(error, OSError) else "a name is not allowed"
        raise Refused(f"handed in files that cannot be unpacked: {why}") from None
    return replace(
        hand_in,
        file=str(main),
        digest=digest.hexdigest(),
        is_a_search=is_a_search(files[main].source or ""),
    )
