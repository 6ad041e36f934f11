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
    FUNCTIONS,
    Kind,
    defines,
    files_in,
    imported_names,
    is_a_program,
    kinds_of,
    provides,
)
from maze_shared.classroom.students import LEVELS_FOLDER, Student, by_student
from maze_shared.errors import BadInput
from maze_shared.formatting import listed
from maze_shared.names import plain

MOST_STUDENTS = 1000
_MOST_LOOSE_FILES = 5 * MOST_STUDENTS
_NAME_COLUMNS = 60
_PROBLEM_COLUMNS = 200
LAB_FOLDER = ".lab"  # within a class's folder, for the lab's own records
_A_TEST = re.compile(r"test_.*|.*_tests?|tests?")


@dataclass(frozen=True)
class HandIn:
    """One student's work of one kind, ready to run, or the reason that it cannot be."""

    name: str  # the student's, numbered if two have it
    student: str
    student_id: str | None
    path: str  # where it came from
    folder: Path  # all that its bot may read
    kind: Kind  # that was looked for
    late: bool = False  # as the course system says
    file: str = ""  # the one to run, within that folder
    own_name: str = ""  # of that file, as the student has it
    digest: str = ""  # it changes when any of its files does
    problem: str | None = None  # why it cannot be run
    is_other_work: bool = False  # whether that is because it has only work of the other kind
    rated_as: str = ""  # in the final, if the lab knows its student


class Skipped(NamedTuple):
    """A file that was not used."""

    path: str
    reason: str


class _File(NamedTuple):
    """A file that has been read."""

    item: Item
    data: bytes
    source: str | None  # if it is Python


Files = dict[PurePosixPath, _File]


class _OtherWork(Refused):
    """A student has a bot where a search is wanted, or the other way round."""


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
    """It finds each student's work of one kind, and notes each file that it does not use."""

    def __init__(self, scratch: Path, kind: Kind = "bot") -> None:
        """The hand-ins are unpacked in `scratch`, which the caller deletes."""
        self.kind = kind
        self.kinds_seen: dict[Kind, str] = {}  # wanted or not, each with the path of an example
        self._skipped: dict[str, str] = {}
        self._scratch = scratch
        self._made = 0
        self._names: Counter[str] = Counter()

    @property
    def skipped(self) -> list[Skipped]:
        return [Skipped(*each) for each in sorted(self._skipped.items())]

    def read_one_student(self, path: Path) -> HandIn:
        return self.read_student(path.resolve().stem, str(path), class_items(path))

    def read_student(self, name: str, path: str, items: list[Item]) -> HandIn:
        return self._numbered(self._students_own(Student(name, None, path, items=items)))

    def read_class(self, items: Sequence[Item]) -> list[HandIn]:
        students, loose = by_student(items)
        if len(students) > MOST_STUDENTS or len(students) + len(loose) > _MOST_LOOSE_FILES:
            raise BadInput(f"a class has {MOST_STUDENTS:,} students at most: give it in parts")
        found = [*map(self._students_own, students), *self._loose(loose)]
        found.sort(key=lambda each: (each.student.casefold(), each.student_id or "", each.path))
        return list(map(self._numbered, found))

    def read_file(self, path: Path, *, alone: bool, by_folder: bool) -> HandIn:
        """A file that was named, perhaps as the only one of its folder.

        A bot.py or search.py that is `alone` has the whole folder, and `by_folder` its name too.
        """
        files: Files = {}
        for each in path.parent.glob("*.py"):
            with suppress(OSError, Refused):
                if each.is_file() and not each.is_symlink():
                    files |= self._read_one(listing.file_item(each))
        is_main = path.name in (f"{kind}.py" for kind in FUNCTIONS)
        name = path.resolve().parent.name if is_main and by_folder else ""
        helpers = files if is_main and alone else _helpers(files)
        return self._numbered(self._loose_one(listing.file_item(path), helpers, name))

    def _students_own(self, student: Student) -> HandIn:
        hand_in = replace(self._new(student.name, student.id, student.path), late=student.late)
        try:
            items = listing.with_zips_opened(student.items)
            files = self._read(items)
            main = self._main_file(files, items)
            used = _used_by(main, files)
            sources_used = {files[path].item.shown for path in used}  # a notebook may give several
            for path, file in files.items():
                if file.item.shown not in sources_used and self._is_worth_a_note(path):
                    self._skip(file.item, self._why_unused(path, file, main))
            hand_in = replace(hand_in, path=files[main].item.shown)
            return _unpacked(hand_in, self._readable(files, main), main)
        except Refused as why:
            return self._refused(hand_in, student.items, why)

    def _readable(self, files: Files, main: PurePosixPath) -> Files:
        """What the file may read as it runs. In the lab, a level's file sees no other."""
        if _is_for_a_level(main):
            return {main: files[main]}
        if self._takes_levels_for_a_package(files):
            return files
        return {path: file for path, file in files.items() if not _is_for_a_level(path)}

    def _takes_levels_for_a_package(self, files: Files) -> bool:
        return any(LEVELS_FOLDER in imported_names(file.source or "") for file in files.values())

    def _is_worth_a_note(self, path: PurePosixPath) -> bool:
        return not _is_for_a_level(path)

    def _why_unused(self, path: PurePosixPath, file: _File, main: PurePosixPath) -> str:
        if file.source is None:
            return "is not Python"
        kinds = kinds_of(file.source, path.name)
        if kinds and self.kind not in kinds:
            return f"is a {kinds[0]}, which `grade --kind {kinds[0]}` marks"
        return f"is not used by {main.name}"

    def _loose(self, items: Iterable[Item]) -> list[HandIn]:
        kept = []
        files: Files = {}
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
                    files |= self._read_for_classmates(item)
        helpers = _helpers(files)
        without_a_row = {file.item.shown for path, file in files.items() if _is_a_test(path, file)}
        for path in files.keys() - helpers.keys():
            used = _used_by(path, helpers | {path: files[path]})
            without_a_row |= {files[each].item.shown for each in used} - {files[path].item.shown}
        hand_ins = []
        for item in kept:
            if item.shown in without_a_row:
                self._skip(item, "has no row, as it is a test, or a helper that another file uses")
            else:
                hand_ins.append(self._loose_one(item, helpers))
        return hand_ins

    def _loose_one(self, item: Item, helpers: Files, name: str = "") -> HandIn:
        hand_in = self._new(name or _stem(item), None, item.shown)
        try:
            own = self._read_one(item)
            main = self._main_file(own, [item])
            files = helpers | own
            return _unpacked(hand_in, {path: files[path] for path in _used_by(main, files)}, main)
        except Refused as why:
            return self._refused(hand_in, [item], why)

    def _main_file(self, files: Files, items: Sequence[Item]) -> PurePosixPath:
        python = {path: file.source for path, file in files.items() if file.source is not None}
        if not python:
            raise no_python(items)
        levels = [path for path in python if _is_for_a_level(path)]
        python = {path: source for path, source in python.items() if path not in levels}
        has_a_search = any("search" in kinds_of(python[path], path.name) for path in python)
        astar = next((path for path in levels if path.name == "astar.py"), None)
        if astar and not has_a_search:
            self.kinds_seen.setdefault("search", files[astar].item.shown)
            if self.kind == "search":
                return astar
        if not python:
            raise _OtherWork(f"has no {self.kind}, only levels, which `grade --level all` marks")
        if not_tests := {path for path in python if not _is_a_test(path, files[path])}:
            python = {path: source for path, source in python.items() if path in not_tests}
        for path in not_imported(list(python), python):
            for kind in kinds_of(python[path], path.name):
                self.kinds_seen.setdefault(kind, files[path].item.shown)
        return _file_to_run(python, self.kind)

    def _refused(self, hand_in: HandIn, items: Iterable[Item], why: Refused) -> HandIn:
        for item in items:
            if self._is_worth_a_note(PurePosixPath(*item.parts)):
                self._skip(item, f"its student {why}")
        problem = plain(str(why), _PROBLEM_COLUMNS)
        return replace(hand_in, problem=problem, is_other_work=isinstance(why, _OtherWork))

    def _read_one(self, item: Item) -> Files:
        return self._read(listing.with_zips_opened([item]))

    def _read_for_classmates(self, item: Item) -> Files:
        """What a notebook writes is its own student's alone, and replaces nobody's helper."""
        own_names = item.name, f"{_stem(item)}.py"
        return {path: file for path, file in self._read_one(item).items() if str(path) in own_names}

    def _read(self, items: list[Item]) -> Files:
        """Of two files with one name, the later is used, or else the one that is a `.py`."""
        files: Files = {}
        for item in sorted(items, key=lambda each: (each.order, each.name.endswith(".py"))):
            if item.passed_over:
                self._skip(item, item.passed_over)
                continue
            for name, contents in files_in(item.name, item.read()).items():
                path = PurePosixPath(*item.parts[:-1], name)
                if path in files:
                    self._skip(files[path].item, f"{item.shown} is used instead")
                files[path] = _File(item, contents.data, contents.source)
        if len(files) > listing.MOST_FILES:  # with those that its notebooks write
            raise Refused(f"handed in more than {listing.MOST_FILES:,} files")
        return files

    def _skip(self, item: Item, reason: str) -> None:
        self.skip(item.shown, reason)

    def skip(self, path: str, reason: str) -> None:
        self._skipped.setdefault(path, reason)

    def _new(self, student: str, id: str | None, path: str) -> HandIn:
        self._made += 1
        name = plain(student, _NAME_COLUMNS) or "bot"
        return HandIn(name, name, id, path, self._scratch / str(self._made), self.kind)

    def _numbered(self, hand_in: HandIn) -> HandIn:
        self._names[hand_in.name.casefold()] += 1
        number = self._names[hand_in.name.casefold()]
        return hand_in if number == 1 else replace(hand_in, name=f"{hand_in.name} ({number})")


def _is_for_a_level(path: PurePosixPath) -> bool:
    return path.parent.name == LEVELS_FOLDER and path.suffix == ".py"


def _stem(item: Item) -> str:
    return PurePosixPath(item.name).stem.removesuffix(".py")


def _helpers(files: Files) -> Files:
    """The loose files that any loose bot may import. None may stand in for the library's own."""
    return {
        path: file
        for path, file in files.items()
        if not is_a_program(file.source or "") and path.stem not in sys.stdlib_module_names
    }


def _used_by(main: PurePosixPath, files: Files) -> list[PurePosixPath]:
    used = [main]
    for path in used:
        source = files[path].source or ""
        names = imported_names(source)
        for other, file in files.items():
            module = other.parent.name if other.stem == "__init__" else other.stem
            named = other.name in source if file.source is None else module in names
            if named and other not in used:
                used.append(other)
    return used


def _is_a_test(path: PurePosixPath, file: _File) -> bool:
    if file.source is None or not _A_TEST.fullmatch(path.stem):
        return False
    return not any(defines(file.source, kind) for kind in FUNCTIONS)


def not_imported(
    paths: Sequence[PurePosixPath], python: Mapping[PurePosixPath, str]
) -> list[PurePosixPath]:
    """Those of the paths that are not a helper of one that has a `step` or a `search`."""
    imported = {
        name
        for path in paths
        if is_a_program(python[path])
        for name in imported_names(python[path]) - {path.stem}
    }
    return [path for path in paths if path.stem not in imported] or list(paths)


def _file_to_run(python: Mapping[PurePosixPath, str], kind: Kind) -> PurePosixPath:
    """It is never a file that is only of the other kind."""
    main_name = f"{kind}.py"
    named = [path for path in python if path.name.lower() == main_name]
    named = [path for path in named if len(path.parts) == min(len(each.parts) for each in named)]
    defining = [path for path in python if defines(python[path], kind)]
    of_the_kind = [path for path in defining if kind in kinds_of(python[path], path.name)]
    importing = [path for path in python if provides(python[path], kind)]
    # A student's astar.py may well import a search.py that holds only a queue.
    is_a_helper = any(kind in imported_names(python[path]) for path in of_the_kind)
    if is_a_helper and not set(named) & set(importing):
        named = []
    other_work = [path for path in python if kinds_of(python[path], path.name)]
    candidates = (
        named
        or not_imported(of_the_kind or defining, python)
        or importing
        or [path for path in not_imported(list(python), python) if path not in other_work]
    )
    if not candidates:
        other = other_work[0]
        other_kind = kinds_of(python[other], other.name)[0]
        raise _OtherWork(f"has no {kind}, only a {other_kind}: {other}")
    if len(candidates) > 1:
        names = listed(list(map(str, candidates[:3])), len(candidates))
        advice = f"name the one to run {main_name}"
        if named:
            advice = "keep one, or if these are students, give their folder itself"
        raise Refused(f"has several Python files, {names}: {advice}")
    return candidates[0]


def no_python(items: Sequence[Item]) -> Refused:
    what = [_what_it_is(item) for item in items if item.name and item.passed_over != listing.JUNK]
    if not what:
        return Refused("has no Python file")
    return Refused(f"has no Python file, only {listed(what[:3], len(what))}")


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
    sent = files[main].item.name
    own_name = sent if sent.lower().endswith(".ipynb") else main.name
    return replace(hand_in, file=str(main), own_name=own_name, digest=digest.hexdigest())
