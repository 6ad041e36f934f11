"""Which student each file of a class belongs to, by the names that course systems give them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from maze_shared.classroom.listing import JUNK, Item

LEVELS_FOLDER = "levels"  # within a student's folder
_MAIN_FILES = ("bot.py", "search.py")
_CANVAS_FILE = r"(?:(?P<file_id>\d{1,18})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS = re.compile(r"(?:(?P<name>.+?)_)??(?P<late>LATE_)?(?P<id>\d+)_" + _CANVAS_FILE)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<name>)(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_" + _CANVAS_FILE
)
_HANDED_IN_AGAIN = re.compile(r"-\d+(?=(?:\.\w+)*$)")  # Canvas adds this to a file's name
_DIGITS_OF_A_REAL_FILE_ID = 4  # at least
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# 2026_10_, 2026_1005_, 20261005_ or 05_10_2026_
_DATE = re.compile(
    r"(?<![^_])(?:20\d\d_(?:0?[1-9]|1[0-2]|(?:0[1-9]|1[0-2])[0-3]\d)"
    r"|20\d\d(?:0[1-9]|1[0-2])[0-3]\d|[0-3]?\d_[0-3]?\d_20\d\d)_"
)


@dataclass
class Student:
    """Someone who has a folder, a zip or a course system's prefix."""

    name: str
    id: str | None
    path: str
    late: bool = False
    items: list[Item] = field(default_factory=list)  # with their paths as the student had them


class _Owner(NamedTuple):
    """What a file's path says of whose it is."""

    name: str
    id: str | None
    item: Item  # with its path as the student had it
    late: bool = False


def by_student(items: Sequence[Item]) -> tuple[list[Student], list[Item]]:
    """The students, and the loose files that are left."""
    if level := _one_students_level(items):
        folder = Path(level.shown).resolve().parents[1]
        return [Student(folder.name.removesuffix(".zip"), None, str(folder), items=[*items])], []
    items = _unwrapped(_without_the_teachers_levels(items))
    from_canvas = _canvas_names(items)
    students: dict[tuple[object, ...], Student] = {}
    loose = []
    for listed in items:
        item = _from_its_prefix(listed, from_canvas)
        if not (owner := _owner(item, from_canvas)):
            loose.append(item)
            continue
        key = owner.name, owner.id, item.leaves_its_folder_at_once
        student = students.setdefault(key, Student(owner.name, owner.id, _path_of(item)))
        student.items.append(owner.item)
        student.late = student.late or owner.late
    return list(students.values()), loose


def _one_students_level(items: Sequence[Item]) -> Item | None:
    """A level's file that shows that what is being listed is one student's folder."""
    if any(map(_is_a_classmates, items)):
        return None
    return next(filter(_is_a_levels_file, items), None)


def _is_a_levels_file(item: Item) -> bool:
    is_python = item.name.endswith(".py") and item.name not in _MAIN_FILES
    return item.parts[:-1] == (LEVELS_FOLDER,) and is_python


def _is_a_classmates(item: Item) -> bool:
    """Whether it is the work of a student who has a folder in what is being listed."""
    return len(item.parts) > 1 and item.parts[1] in (*_MAIN_FILES, LEVELS_FOLDER)


def _without_the_teachers_levels(items: Sequence[Item]) -> list[Item]:
    """A folder of nothing but TOML files is no student's."""
    others = {item.parts[0] for item in items if not item.name.endswith(".toml")}
    return [item for item in items if len(item.parts) == 1 or item.parts[0] in others]


def _owner(item: Item, from_canvas: dict[str, re.Match[str]]) -> _Owner | None:
    first, *rest = item.parts
    if item.passed_over == JUNK and not rest:
        return None
    if found := _MOODLE.fullmatch(first):
        parts = [found["file"], *rest] if found["file"] else rest
        return _Owner(found["name"], found["id"], item._replace(parts=tuple(parts or [first])))
    if not rest and (found := from_canvas.get(first)):
        name = found["entry"] or _HANDED_IN_AGAIN.sub("", found["file"])
        item = item._replace(parts=(name,), order=int(found["file_id"] or 0))
        return _Owner(found["name"] or found["id"], found["id"], item, bool(found["late"]))
    if item.leaves_its_folder_at_once:
        return _Owner(PurePosixPath(item.name).stem, None, item)
    if rest:
        return _Owner(first, None, item._replace(parts=tuple(rest)))
    if first.lower().endswith(".zip"):
        return _Owner(first[: -len(".zip")], None, item)
    return None


def _canvas_names(items: Sequence[Item]) -> dict[str, re.Match[str]]:
    """The names that Canvas made. People number their own files too, as in 2026_10_alice.py."""
    by_prefix = defaultdict(list)
    for name in {item.name for item in items}:
        found = _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name)
        if found and not _DATE.match(name):
            by_prefix[found["name"], found["id"]].append(found)
    return {
        found.string: found
        for files in by_prefix.values()
        if len(files) == 1 or _are_one_students(files)
        for found in files
    }


def _are_one_students(files: Sequence[re.Match[str]]) -> bool:
    """Canvas gives each file an id of its own, which is no part of a date."""
    file_ids = [found["file_id"] for found in files if found["file_id"]]
    prefixes = [found.string.removesuffix(found["file"] or "") for found in files]
    return len(set(file_ids)) == len(file_ids) and not all(map(_DATE.search, prefixes))


def _from_its_prefix(item: Item, from_canvas: dict[str, re.Match[str]]) -> Item:
    """A course system's download may lie in a folder, such as one for each section."""
    if ".." in item.parts:
        return item
    for depth, part in enumerate(item.parts):
        if _MOODLE.fullmatch(part):
            return item._replace(parts=item.parts[depth:])
    # In a folder, a name such as try_1_2_bot.py is more likely to be the student's own.
    found = from_canvas.get(item.name)
    if found and len(found["file_id"] or "") >= _DIGITS_OF_A_REAL_FILE_ID:
        return item._replace(parts=(item.name,))
    return item


def _path_of(item: Item) -> str:
    """Of the folder or file that is the student's, at the top."""
    if item.leaves_its_folder_at_once:
        return item.shown
    below = "".join(f"/{part}" for part in item.parts[1:] if part)
    return item.shown[: len(item.shown) - len(below)]


def _unwrapped(items: Sequence[Item]) -> Sequence[Item]:
    """A class may be inside a folder of its own. One student's folder is left as it is."""
    real = [item for item in items if item.passed_over != JUNK and not item.is_the_teachers]
    tops = {item.parts[0] for item in real}
    if len(tops) != 1 or any(len(item.parts) == 1 for item in real):
        return items
    top = tops.pop()
    inside = [item._replace(parts=item.parts[1:]) for item in real]
    has_a_main_file = any(item.parts[0] in _MAIN_FILES for item in inside)
    if top == ".." or _MOODLE.fullmatch(top) or has_a_main_file or _one_students_level(inside):
        return items
    below = [
        item._replace(parts=item.parts[1:]) if item.parts[0] == top and item.parts[1:] else item
        for item in items
    ]
    students, loose = by_student(below)
    programs = sum(item.name.lower().endswith((".py", ".ipynb")) for item in loose)
    is_a_class = any(student.id for student in students) or len(students) + programs > 1
    return _unwrapped(below) if is_a_class else items
