"""The students of a class's folder: who they are, their codes, and the teacher's changes."""

import copy
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from maze_server.classroom.messages import Change, ClassShown, StudentShown
from maze_server.classroom.work_store import WorkStore
from maze_server.hosting.ids import matches, new_sign_in_code, new_token
from maze_shared.classroom import class_list
from maze_shared.classroom.class_list import MOST_NAME_COLUMNS, MOST_STUDENTS, ClassList
from maze_shared.classroom.hand_ins import LAB_FOLDER, HandInReader, class_items
from maze_shared.classroom.levels import Level
from maze_shared.classroom.roll import Roll, Student, read_roll, roll_file
from maze_shared.errors import BadInput
from maze_shared.files import write_atomically
from maze_shared.names import name_key, plain


class Declined(Exception):
    """The message tells whoever asked what to change."""


class ClassFolder:
    """Its methods read and write files, so call them from a thread, and one at a time."""

    def __init__(self, path: Path, levels: dict[str, Level]) -> None:
        self.path = path
        self.work = WorkStore(path, levels)
        self.roll = read_roll(path)
        self.listed: ClassList | None = None
        self.list_problem = ""  # while it lasts, the class stays as it was
        self._seen: object = None  # the folder's names, and its list's time

    def refresh(self) -> None:
        """Take in any folder, file or class list that has come since the last call."""
        list_file = self.path / class_list.FILE_NAME
        names = {path.name for path in self.path.iterdir()} - {LAB_FOLDER}
        seen = names, list_file.exists() and list_file.stat().st_mtime_ns
        if seen == self._seen:
            return
        try:
            self.listed = class_list.read_class_list(self.path)
            self.list_problem = ""
        except BadInput as error:
            self.list_problem = f"{error}."
        with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
            found = HandInReader(Path(scratch)).read_class(class_items(self.path))
        with self._changing() as roll:
            roll.update(self.path, found, self.listed)
        self._seen = seen

    def with_code(self, typed: str) -> Student | None:
        code = re.sub(r"[\s-]", "", typed).upper()
        return next((each for each in self._present() if matches(code, each.code)), None)

    def with_token(self, token: str) -> Student | None:
        return next((each for each in self._present() if matches(token, each.token)), None)

    def with_id(self, id: str) -> Student:
        return _with_id(self.roll, id)

    def new_student(self, typed: str) -> Student:
        if self.listed or self.list_problem:
            raise Declined("Type your sign-in code too. Your teacher has it.")
        name = _checked_name(typed)
        if self._is_taken(name):
            raise Declined(
                "That name has been used. If it was you, type your sign-in code, which your "
                "teacher can look up. If not, add your surname."
            )
        if len(self._present()) >= MOST_STUDENTS:
            raise Declined(f"A class has {MOST_STUDENTS} students at most.")
        with self._changing() as roll:
            return roll.add(name, self.path)

    def change(self, change: Change) -> None:
        with self._changing() as roll:
            student = _with_id(roll, change.student)
            if change.action == "rename":
                name = _checked_name(change.to)
                if name_key(name) != name_key(student.name) and self._is_taken(name):
                    raise Declined("Another student has that name.")
                student.name = name
            elif change.action == "new_code":
                student.code = ""
            elif change.action == "match":
                self._match(roll, student, _with_id(roll, change.to))
            else:
                student.removed = change.action == "remove"

    def shown(self, student: Student) -> StudentShown:
        progress = self.work.progress(student)
        is_listed = self._is_listed(student)
        return StudentShown(
            student.id, student.name, student.code, progress, is_listed, student.removed
        )

    def whole_class(self) -> ClassShown:
        students = sorted(self.roll.students, key=lambda each: name_key(each.name))
        notes = self.listed.notes if self.listed else []
        if self.list_problem:
            notes = [self.list_problem]
        return ClassShown([*map(self.shown, students)], bool(self.listed), notes)

    def _match(self, roll: Roll, unlisted: Student, listed: Student) -> None:
        """The one with the work takes the other's place on the list."""
        if self._is_listed(unlisted) or not self._is_listed(listed):
            raise Declined("Match someone who is not on the list with someone who is.")
        has_files = listed.origin != listed.folder or (self.path / listed.folder).exists()
        if has_files or self.work.progress(listed):
            raise Declined(f"{listed.name} has work too, which would be lost. Remove one of them.")
        if not self.work.has_signed_in_work(unlisted):  # so the printed card is the one in use
            unlisted.code = listed.code
            unlisted.token = listed.token
        unlisted.name = listed.name
        unlisted.listed_as = listed.listed_as
        unlisted.student_id = listed.student_id
        roll.students.remove(listed)

    def _is_listed(self, student: Student) -> bool:
        lines = self.listed.students if self.listed else []
        return any(line.key == student.listed_as for line in lines)

    def _is_taken(self, name: str) -> bool:
        return any(name_key(each.name) == name_key(name) for each in self.roll.students)

    def _present(self) -> list[Student]:
        return [each for each in self.roll.students if not each.removed]

    @contextmanager
    def _changing(self) -> Iterator[Roll]:
        """A copy to change, which counts only once it has been saved."""
        roll = copy.deepcopy(self.roll)
        yield roll
        for student in roll.students:
            if not student.code:
                student.code = new_sign_in_code()
                student.token = new_token()
        if roll != self.roll:
            write_atomically(roll_file(self.path), msgspec.json.format(msgspec.json.encode(roll)))
            self.roll = roll


def _with_id(roll: Roll, id: str) -> Student:
    if not (student := next((each for each in roll.students if each.id == id), None)):
        raise Declined("There is no such student any more.")
    return student


def _checked_name(typed: str) -> str:
    if not name_key(name := plain(typed)):
        raise Declined("Type a name first.")
    if name != plain(typed, MOST_NAME_COLUMNS):
        raise Declined(f"A name has {MOST_NAME_COLUMNS} letters at most.")
    return name
