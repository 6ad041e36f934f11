"""Who is in a class that the lab keeps, and which folder and which line of its list is whose."""

import re
import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import Struct, field

from maze_shared.classroom.class_list import ClassList, Listed
from maze_shared.classroom.hand_ins import LAB_FOLDER, HandIn, HandInReader, class_items
from maze_shared.errors import BadInput
from maze_shared.names import name_key, plain

_FOLDER_BYTES = 50
# Windows has no folder of the first names, and a reader of hand-ins passes over the others.
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|venv|site-packages|levels|")


class Student(Struct):
    """One student. Their folder and rating stay the same, whatever they are later called."""

    name: str
    folder: str  # in the class's own, for what they hand in from the lab
    origin: str  # the course system's id of their files from elsewhere, or else those files' name
    rated_as: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    listed_as: str | None = None  # a key of the class list
    student_id: str | None = None  # in a course system
    code: str = ""  # to sign in with
    token: str = ""  # that their browsers show
    removed: bool = False


class Roll(Struct):
    """What the lab's `students.json` holds."""

    students: list[Student] = []
    # For the teacher's marks. A spreadsheet keeps only 15 digits of a number.
    seed: int = field(default_factory=lambda: secrets.randbelow(10**15))

    def owner(self, hand_in: HandIn) -> Student | None:
        origin = hand_in.student_id or hand_in.student
        return next((each for each in self.students if origin in (each.folder, each.origin)), None)

    def add(self, name: str, class_path: Path) -> Student:
        folder = self._new_folder(name, class_path)
        self.students.append(Student(name, folder, folder, folder))
        return self.students[-1]

    def update(self, class_path: Path, found: Iterable[HandIn], listed: ClassList | None) -> None:
        """Add whoever has files, or is on the list, and is not yet known."""
        for hand_in in found:
            if self.owner(hand_in):
                continue
            name = hand_in.student
            has_a_folder = not hand_in.student_id and (class_path / name).is_dir()
            folder = name if has_a_folder else self._new_folder(name, class_path)
            id = hand_in.student_id
            self.students.append(
                Student(name, folder, id or name, id or hand_in.name, student_id=id)
            )
        if listed:
            self._follow(listed.students, class_path)

    def _follow(self, listed: Sequence[Listed], class_path: Path) -> None:
        """A line of the list goes to a student only if neither could go with another."""
        keys = {line.key for line in listed}
        known = {each.listed_as for each in self.students}
        new_lines = [line for line in listed if line.key not in known]
        free = [each for each in self.students if each.listed_as not in keys and not each.removed]
        fits = [(line, each) for line in new_lines for each in free if _fits(line, each)]
        for line in new_lines:
            fitting = [each for other, each in fits if other is line]
            is_sure = len(fitting) == 1 and sum(each is fitting[0] for _, each in fits) == 1
            student = fitting[0] if is_sure else self.add(line.name, class_path)
            student.name = line.name
            student.listed_as = line.key
            student.student_id = line.id

    def _new_folder(self, name: str, class_path: Path) -> str:
        """A name that any system allows, and that no course system could have made."""
        allowed = re.sub(r'[<>:"/\\|?*._]', " ", name)
        base = plain(plain(allowed).encode()[:_FOLDER_BYTES].decode(errors="ignore"))
        if _RESERVED.fullmatch(name_key(base)):
            base = f"Student {base}".strip()
        taken = {name_key(path.name) for path in class_path.iterdir()}
        taken |= {name_key(used) for each in self.students for used in (each.folder, each.origin)}
        folder = base
        number = 1
        while name_key(folder) in taken:
            number += 1
            folder = f"{base} {number}"
        return folder

    def named(
        self, class_path: Path, found: Sequence[HandIn], reader: HandInReader
    ) -> list[HandIn]:
        """One hand-in for each student who has any, under the name that they now have."""
        hand_ins = [each for each in found if not self.owner(each)]
        for student, name in self.distinct_names():
            own = [each for each in found if self.owner(each) is student]
            folder = class_path / student.folder
            own.sort(key=lambda each: (bool(each.problem), folder not in Path(each.path).parents))
            for unused in own[0 if student.removed else 1 :]:
                why = "its student was removed" if student.removed else f"{own[0].path} is used"
                reader.skip(unused.path, why)
            if own and not student.removed:
                about = replace(own[0], student_id=student.student_id, rated_as=student.rated_as)
                hand_ins.append(replace(about, name=name, student=student.name))
        return sorted(hand_ins, key=lambda each: each.name.casefold())

    def distinct_names(self) -> list[tuple[Student, str]]:
        """Each student, with a name that is numbered if an earlier one has it too."""
        counts: Counter[str] = Counter()
        names = []
        for student in sorted(self.students, key=lambda each: each.removed):
            counts[name_key(student.name)] += 1
            number = counts[name_key(student.name)]
            names.append((student, student.name if number == 1 else f"{student.name} ({number})"))
        return names


def _fits(line: Listed, student: Student) -> bool:
    if line.id and line.id in (student.student_id, student.origin):
        return True
    has_another_id = line.id and student.listed_as and student.student_id
    return not has_another_id and _words(line.name) == _words(student.name)


def _words(name: str) -> list[str]:
    """The same for "Núñez, Zoë" and "zoe nunez"."""
    letters = unicodedata.normalize("NFD", name_key(name))
    return sorted(re.sub("[\u0300-\u036f]", "", letters).replace(",", " ").split())


def roll_file(class_path: Path) -> Path:
    return class_path / LAB_FOLDER / "students.json"


def read_roll(class_path: Path) -> Roll:
    path = roll_file(class_path)
    try:
        return msgspec.json.decode(path.read_bytes(), type=Roll)
    except (FileNotFoundError, NotADirectoryError):
        return Roll()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} is damaged ({error}): restore it, or delete it") from None


def read_named_class(reader: HandInReader, class_path: Path) -> list[HandIn]:
    """A class's hand-ins, with the names and removals that its teacher has made in the lab."""
    found = reader.read_class(class_items(class_path))
    roll = read_roll(class_path)
    return roll.named(class_path, found, reader) if roll.students else found
