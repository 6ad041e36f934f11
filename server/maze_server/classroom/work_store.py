"""Each student's drafts, versions and hand-ins, as files in the class's folder.

A marked hand-in is in the student's own folder. All else is in a hidden one, which no reader of
hand-ins enters.
"""

import time
from pathlib import Path

import msgspec
from msgspec import Struct

from maze_server.classroom.messages import Draft, LevelProgress, Version, WorkShown
from maze_shared.classroom.hand_ins import LAB_FOLDER
from maze_shared.classroom.level_hand_ins import file_of
from maze_shared.classroom.level_results import LevelMarks
from maze_shared.classroom.levels import FINAL, Level
from maze_shared.classroom.python_text import FUNCTIONS, files_in, kinds_of
from maze_shared.classroom.roll import Student
from maze_shared.errors import CommandError
from maze_shared.files import write_atomically

MOST_VERSIONS = 100  # of one level


class _Work(Struct):
    """The file of one student's work on one level."""

    progress: LevelProgress
    draft: str | None = None
    revision: int = 0
    versions: list[Version] = []  # the oldest first

    def keep(self, code: str, label: str) -> None:
        """Code is listed once, so that pressing a button again pushes no other version out."""
        others = [each for each in self.versions if each.code != code]
        self.versions = [*others, Version(time.time(), label, code)][-MOST_VERSIONS:]

    def keep_if_new(self, code: str | None, label: str) -> None:
        if code and code.strip() and all(each.code != code for each in self.versions):
            self.keep(code, label)


class WorkStore:
    """Its methods read and write files, so call them from a thread, and one at a time."""

    def __init__(self, class_path: Path, levels: dict[str, Level]) -> None:
        self._path = class_path
        self._levels = levels
        self._progress: dict[tuple[str, str], LevelProgress | None] = {}  # by student and level

    def progress(self, student: Student) -> list[LevelProgress]:
        """For each level that they have begun."""
        begun = []
        for level in self._levels.values():
            key = student.id, level.id
            if key not in self._progress:
                is_begun = self._record(student, level).exists()
                self._progress[key] = self._read(student, level).progress if is_begun else None
            has_file = self._hand_in_file(student, level).is_file()
            if progress := self._progress[key] or (LevelProgress(level.id) if has_file else None):
                points = progress.points if has_file else None
                begun.append(msgspec.structs.replace(progress, has_file=has_file, points=points))
        return begun

    def has_signed_in_work(self, student: Student) -> bool:
        return any(self._record(student, level).exists() for level in self._levels.values())

    def shown(self, student: Student, level: Level) -> WorkShown:
        work = self._read(student, level)
        handed_in = _text_of(self._hand_in_file(student, level))
        versions = work.versions[::-1]
        for version in self._from_files(student, level):
            if all(each.code != version.code for each in versions):
                versions.append(version)
        draft = (handed_in or level.starter) if work.draft is None else work.draft
        return WorkShown(draft, work.revision, versions, handed_in)

    def save_draft(self, student: Student, level: Level, draft: Draft) -> int:
        """Returns its revision. A draft that the sender had not seen is kept as a version."""
        work = self._read(student, level)
        if draft.revision != work.revision and work.draft != draft.code:
            work.keep_if_new(work.draft, "An earlier draft")
        if draft.keep and draft.code != level.starter:
            work.keep_if_new(draft.code, "Replaced")
        work.draft = draft.code
        work.revision += 1
        self._write(student, level, work)
        return work.revision

    def note_run(self, student: Student, level: Level, marks: LevelMarks) -> None:
        work = self._read(student, level)
        _count(work.progress, marks)
        self._write(student, level, work)

    def hand_in(self, student: Student, level: Level, code: str, marks: LevelMarks) -> str:
        """Returns what to tell the student."""
        work = self._read(student, level)
        file = self._hand_in_file(student, level)
        before = _text_of(file)
        best = work.progress.points if before is not None else None
        earned = f"{marks.points} of {marks.of} points"
        counts = marks.loads if level.id == FINAL else marks.points >= (best or 0)
        if counts:
            # It may have come from outside the lab, so this is its only copy.
            if before is not None:
                work.keep_if_new(before, "Handed in earlier")
                self._write(student, level, work)
            write_atomically(file, code.encode())
            work.progress.points = marks.points
        work.keep(code, f"Handed in, {earned}")
        _count(work.progress, marks)
        self._write(student, level, work)
        if counts and marks.points < (best or 0):
            return (
                f"Handed in: {earned}. In the final the latest counts, and your last one had "
                f"{best}. Versions can bring that back, to hand in again."
            )
        if counts:
            return f"Handed in: {earned}."
        if level.id == FINAL:
            still = ", so your earlier bot still races" if before is not None else ""
            return f"Not handed in. This one does not load{still}."
        return f"This one earns {earned}, so your earlier hand-in with {best} still counts."

    def _from_files(self, student: Student, level: Level) -> list[Version]:
        """The marked hand-in, and the bots or searches that version 3 kept for the student."""
        files = [self._hand_in_file(student, level)]
        if level.id == FINAL or level.calls == "search":
            earlier = (self._path / LAB_FOLDER / "earlier" / student.folder).glob("*.py")
            files += [self._path / student.folder / "search.py", *earlier]
        versions = []
        for file in files:
            if not (code := _text_of(file)):
                continue
            functions = [FUNCTIONS[kind] for kind in kinds_of(code, file.name)]
            if file == files[0] or functions in ([], [level.calls]):
                label = "Your search.py" if file.name == "search.py" else "Handed in earlier"
                versions.append(Version(file.stat().st_mtime, label, code))
        return sorted(versions, key=lambda version: -version.time)

    def _hand_in_file(self, student: Student, level: Level) -> Path:
        return self._path / student.folder / file_of(level.id)

    def _record(self, student: Student, level: Level) -> Path:
        return self._path / LAB_FOLDER / "work" / student.id / f"{level.id}.json"

    def _read(self, student: Student, level: Level) -> _Work:
        path = self._record(student, level)
        try:
            return msgspec.json.decode(path.read_bytes(), type=_Work)
        except FileNotFoundError:
            return _Work(LevelProgress(level.id))
        except msgspec.DecodeError as error:
            raise CommandError(f"{path} is damaged ({error})") from None

    def _write(self, student: Student, level: Level, work: _Work) -> None:
        write_atomically(self._record(student, level), msgspec.json.encode(work))
        self._progress[student.id, level.id] = msgspec.structs.replace(work.progress)


def _count(progress: LevelProgress, marks: LevelMarks) -> None:
    progress.error = marks.reason
    progress.failures = progress.failures + 1 if marks.reason else 0


def _text_of(file: Path) -> str | None:
    if not file.is_file():
        return None
    (contents,) = files_in(file.name, file.read_bytes()).values()
    return contents.source
