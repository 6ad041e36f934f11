"""Which student each file of a class belongs to, by the names that course systems give them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from maze_shared.classroom.listing import JUNK, Item

_CANVAS = re.compile(
    r"(?:(?P<name>.+?)_)??(?:LATE_)?(?P<id>\d+)_"
    r"(?:(?P<order>\d{1,18})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_CANVAS_ID = re.compile(r"(?:^|_)\d+_\d{4,}_.")  # a file's id is longer than a date's month
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_HANDED_IN_AGAIN = re.compile(r"-\d+(?=(?:\.\w+)*$)")  # Canvas adds this to a file's name


@dataclass
class Student:
    name: str
    id: str | None
    path: str
    items: list[Item] = field(default_factory=list)  # with their paths as the student had them


def by_student(items: Sequence[Item]) -> tuple[list[Student], list[Item]]:
    """The students who have a folder or a prefix, and the loose files that are left."""
    students: dict[tuple[str, str], Student] = {}
    loose = []
    for item in map(_from_its_prefix, _unwrapped(items)):
        first, *rest = item.parts
        name, id, parts = first, None, tuple(rest)
        if item.passed_over == JUNK and not rest:
            loose.append(item)
            continue
        if found := _MOODLE.fullmatch(first):
            name, id, parts = found["name"], found["id"], (*filter(None, [found["file"]]), *rest)
        elif not rest and (found := _CANVAS.fullmatch(first)):
            name, id = found["name"] or found["id"], found["id"]
            item = item._replace(order=int(found["order"] or 0))
            parts = (found["entry"] or _HANDED_IN_AGAIN.sub("", found["file"]),)
        elif first == "..":
            name, parts = PurePosixPath(item.name).stem, item.parts
        elif first.lower().endswith(".zip") and not rest:
            name, parts = first[:-4], item.parts
        elif not rest:
            loose.append(item)
            continue
        key = id or ("outside" if first == ".." else ""), name
        student = students.setdefault(key, Student(name, id, _path_of(item)))
        student.items.append(item._replace(parts=parts or (first,)))
    return list(students.values()), loose


def _from_its_prefix(item: Item) -> Item:
    """A course system's download may lie in a folder, such as one for each section."""
    if _CANVAS_ID.search(item.name) and not any(map(_MOODLE.fullmatch, item.parts)):
        return item._replace(parts=item.parts[-1:]) if ".." not in item.parts else item
    at = next((n for n, part in enumerate(item.parts) if _MOODLE.fullmatch(part)), 0)
    return item._replace(parts=item.parts[at:]) if ".." not in item.parts else item


def _path_of(item: Item) -> str:
    """Of the folder or file that is the student's, at the top."""
    below = "".join(f"/{part}" for part in item.parts[1:] if part)
    return item.shown[: len(item.shown) - len(below)] if item.parts[0] != ".." else item.shown


def _unwrapped(items: Sequence[Item]) -> Sequence[Item]:
    """A class may be inside a folder of its own. One student's folder is left as it is."""
    real = [item for item in items if item.passed_over != JUNK and not item.is_the_teachers]
    tops = {item.parts[0] for item in real}
    if len(tops) != 1 or any(len(item.parts) < 2 for item in real):
        return items
    (top,), inner = tops, {item.parts[1] for item in real}
    if top == ".." or _MOODLE.fullmatch(top) or "bot.py" in inner:
        return items
    below = [
        i._replace(parts=i.parts[1:]) if i.parts[0] == top and i.parts[1:] else i for i in items
    ]
    students, loose = by_student(below)
    programs = sum(item.name.lower().endswith((".py", ".ipynb")) for item in loose)
    has_ids = any(student.id for student in students)
    return _unwrapped(below) if has_ids or len(students) + programs > 1 else items
