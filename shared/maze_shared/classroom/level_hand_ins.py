"""Finding each student's file for each level, among files, folders and zips."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from maze_shared.classroom.class_list import read_class_list
from maze_shared.classroom.hand_ins import (
    LAB_FOLDER,
    Files,
    HandIn,
    HandInReader,
    Skipped,
    class_items,
    is_a_class,
    no_python,
    not_imported,
)
from maze_shared.classroom.levels import FINAL
from maze_shared.classroom.listing import Item, Refused, file_item
from maze_shared.classroom.roll import read_roll
from maze_shared.classroom.students import LEVELS_FOLDER
from maze_shared.errors import BadInput

NOTHING = "handed in nothing for this level"


class StudentsWork(NamedTuple):
    """One student, with their hand-in for each level, if they have any files at all."""

    name: str
    student_id: str | None
    listed_as: str | None  # their key in the class list
    hand_ins: dict[str, HandIn]


def file_of(level_id: str) -> PurePosixPath:
    """Where the lab keeps a level's marked hand-in, within a student's folder."""
    return PurePosixPath("bot.py" if level_id == FINAL else f"{LEVELS_FOLDER}/{level_id}.py")


class _LevelReader(HandInReader):
    """It finds each student's file for one level."""

    def __init__(self, scratch: Path, id: str, all_ids: Collection[str], only_file: bool) -> None:
        """With `only_file`, a student's only file will do, whatever it is called."""
        super().__init__(scratch)
        self._id = id
        self._all_ids = all_ids
        self._takes_only_file = only_file

    def _main_file(self, files: Files, items: Sequence[Item]) -> PurePosixPath:
        python = {path: file.source for path, file in files.items() if file.source is not None}
        if not python:
            raise no_python(items)
        for name in (str(file_of(self._id)), f"{self._id}.py"):
            named = [path for path in python if f"/{path}".lower().endswith(f"/{name}")]
            if named:
                return min(named, key=lambda path: len(path.parts))
        mains = not_imported(list(python), python)
        is_unnamed = len(mains) == 1 and mains[0].stem.lower() not in self._all_ids
        if self._takes_only_file and is_unnamed:
            return mains[0]
        raise Refused(NOTHING if len(mains) == 1 else f"{NOTHING}: it would be {self._id}.py")

    def _takes_levels_for_a_package(self, files: Files) -> bool:
        return False  # since the lab's page runs each level's file alone

    def _is_worth_a_note(self, path: PurePosixPath) -> bool:
        return True

    def _why_unused(self, path: PurePosixPath, file: object, main: PurePosixPath) -> str:
        return "is for no level that was marked"


def find_work(
    paths: Sequence[Path], ids: Sequence[str], all_ids: Collection[str], scratch: Path
) -> tuple[list[StudentsWork], list[Skipped]]:
    """Each student's work for those levels, unpacked in `scratch`, and the files that none used."""
    files_by_folder = defaultdict(list)
    for path in paths:
        if not path.exists():
            raise BadInput(f"there is no file or folder {path}")
        if not is_a_class(path):
            files_by_folder[path.parent].append(path)
    sources = [(path, class_items(path)) for path in paths if is_a_class(path)]
    sources += [(folder, [*map(file_item, files)]) for folder, files in files_by_folder.items()]
    everyone = []
    skipped = []
    for number, (path, items) in enumerate(sources):
        is_the_labs = any(item.name == LAB_FOLDER for item in items)
        only_file = len(ids) == 1 and not is_the_labs
        readers = {
            id: _LevelReader(scratch / str(number) / id, id, all_ids, only_file) for id in ids
        }
        named_files = files_by_folder[path] if path not in paths else []
        if _are_one_students_levels(items, all_ids) and (len(items) > 1 or len(sources) > 1):
            name = path.resolve().stem
            found = {id: [readers[id].read_student(name, str(path), items)] for id in ids}
        elif named_files:
            found = {
                id: [
                    readers[id].read_file(file, alone=False, by_folder=False)
                    for file in named_files
                ]
                for id in ids
            }
        else:
            found = {id: readers[id].read_class(items) for id in ids}
        everyone += _by_student(found) if named_files else _by_roll(path, found, readers)
        unused = set.intersection(*({path for path, _ in r.skipped} for r in readers.values()))
        skipped += [
            each
            for each in readers[ids[0]].skipped
            if each.path in unused and Path(each.path).stem not in (*all_ids, "bot")
        ]
    if not everyone:
        raise BadInput(f"{paths[0]} has no Python file, and no folder for a student")
    return everyone, skipped


def _are_one_students_levels(items: Sequence[Item], all_ids: Collection[str]) -> bool:
    """As when a student has downloaded each level's file into one folder."""
    real = [item for item in items if not item.passed_over and not item.is_the_teachers]
    names = {f"{id}.py" for id in (*all_ids, "bot")}
    return bool(real) and all("/".join(item.parts) in names for item in real)


def _by_student(found: dict[str, list[HandIn]]) -> list[StudentsWork]:
    everyone: dict[str, StudentsWork] = {}
    for id, hand_ins in found.items():
        for each in hand_ins:
            work = everyone.setdefault(
                each.name, StudentsWork(each.name, each.student_id, None, {})
            )
            work.hand_ins[id] = each
    return list(everyone.values())


def _by_roll(
    path: Path, found: dict[str, list[HandIn]], readers: dict[str, _LevelReader]
) -> list[StudentsWork]:
    """A student whom the lab or the class list knows has a row even with no files."""
    roll = read_roll(path)
    listed = read_class_list(path)
    if not roll.students and not listed:
        return _by_student(found)
    roll.update(path, next(iter(found.values())), listed)
    named = {id: roll.named(path, hand_ins, readers[id]) for id, hand_ins in found.items()}
    hand_ins = {work.name: work.hand_ins for work in _by_student(named)}
    everyone = [
        StudentsWork(name, student.student_id, student.listed_as, hand_ins.get(name, {}))
        for student, name in roll.distinct_names()
        if not student.removed
    ]
    return sorted(everyone, key=lambda work: work.name.casefold())
