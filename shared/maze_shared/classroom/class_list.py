"""Reading a class's `class.csv`: plain names, or the gradebook that Canvas or Moodle exports."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Literal, NamedTuple

import webencodings

from maze_shared.errors import BadInput
from maze_shared.names import name_key, plain

FILE_NAME = "class.csv"
MOST_STUDENTS = 200
MOST_NAME_COLUMNS = 100
_MOST_BYTES = 2**22
# Each kind of column, by the letters of its heading.
_HEADINGS = {
    "name": ("name", "names", "fullname", "student", "students", "studentname", "pupil", "pupils"),
    "first": ("firstname", "givenname", "forename", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "id": ("id", "idnumber", "studentid"),
    "email": ("emailaddress", "email"),
    "section": ("section",),
}

_Row = tuple[int, list[str]]  # a line's number, and its cells


class Listed(NamedTuple):
    """One student of the list."""

    key: str  # it tells them from the others, and stays the same when the list is saved again
    name: str
    id: str | None
    cells: list[str]  # those by which their gradebook knows them


class ClassList(NamedTuple):
    """All that a `class.csv` says."""

    students: list[Listed]
    gradebook: Literal["Canvas", "Moodle"] | None
    headings: list[str]  # of each student's `cells`
    notes: list[str]  # for the teacher, on anything that was left out or may be a mistake


def read_class_list(folder: Path) -> ClassList | None:
    """None if the class has none."""
    path = folder / FILE_NAME
    try:
        with path.open("rb") as file:
            return _parsed(file.read(_MOST_BYTES + 1))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except (BadInput, csv.Error) as error:
        raise BadInput(f"{path}: {error}") from None


def _parsed(data: bytes) -> ClassList:
    if len(data) > _MOST_BYTES:
        raise BadInput(f"it is larger than {_MOST_BYTES // 2**20} MiB")
    text: str = webencodings.decode(data, "utf-8")[0]
    if "\N{REPLACEMENT CHARACTER}" in text or "\0" in text:
        raise BadInput("it is not UTF-8 text: in a spreadsheet, save it as CSV UTF-8")
    text = re.sub(r'\A"?sep=."?|\x1a', "", text)  # Excel's hint, and DOS's end of file
    found = _with_headings(text) or _plain_names(text)
    if not found.students:
        raise BadInput("it lists nobody: give one name on each line")
    for name, times in Counter(each.name for each in found.students).items():
        if times > 1:
            found.notes.append(f"{name} is listed {times} times, as {times} students.")
    return found


def _rows(text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [(reader.line_num, row) for row in reader if plain("".join(row)).strip(",; ")]


def _columns(headings: list[str]) -> dict[str, int]:
    """Where the first column of each kind is."""
    columns: dict[str, int] = {}
    for index, heading in enumerate(headings):
        letters = re.sub(r"[\W_]", "", heading).casefold()
        for kind, spellings in _HEADINGS.items():
            if letters in spellings:
                columns.setdefault(kind, index)
    return columns


def _with_headings(text: str) -> ClassList | None:
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        for index, (_, cells) in enumerate(rows):
            columns = _columns(cells)
            if "name" in columns or columns.keys() >= {"first", "last"}:
                found = _table(cells, rows[index + 1 :])
                for line, above in rows[:index]:
                    found.notes.append(_left_out(line, above, "it is above the headings"))
                return found
    return None


def _left_out(line: int, cells: list[str], why: str) -> str:
    return f'Line {line}, "{plain(" ".join(cells), 40)}", is left out, since {why}.'


def _table(headings: list[str], rows: list[_Row]) -> ClassList:
    columns = _columns(headings)
    found = ClassList([], None, [], [])
    if columns.keys() >= {"id", "section"}:
        kept = list(range(columns["section"] + 1))
        found = found._replace(gradebook="Canvas")
    elif columns.keys() >= {"first", "last", "email"}:
        kept = [columns[kind] for kind in ("first", "last", "id", "email") if kind in columns]
        found = found._replace(gradebook="Moodle")
    else:
        kept = []
    found.headings.extend(headings[index].strip() for index in kept)
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(headings) :]):
            raise BadInput(f"line {line} has more cells than the headings: quote a name's comma")
        if any(re.search(r"[\r\n]", cell.strip()) for cell in cells):  # it may hold other students
            raise BadInput(f"a cell runs over several lines, up to {line}: look for a stray quote")
        cells = [cell.strip() for cell in cells] + [""] * len(headings)
        own = {kind: cells[index] for kind, index in columns.items()}
        # Beside a surname, a column called Name has only the first name.
        first = own.get("first", own.get("name", ""))
        name = f"{first} {own['last']}".strip() if "last" in own else own["name"]
        id = own.get("id") or own.get("email")
        if _columns(cells) == columns:  # the headings again, where two lists were joined
            continue
        if found.gradebook == "Canvas" and not id:
            if plain(name).casefold() not in ("", "points possible"):
                found.notes.append(_left_out(line, [name], "it has no ID"))
            continue
        if not name:
            raise BadInput(f"line {line} has no name")
        if found.gradebook == "Canvas" and name.count(",") == 1:
            last, first = name.split(",")
            name = f"{first} {last}"
        _add(found.students, line, name, id, [cells[index] for index in kept])
    return found


def _plain_names(text: str) -> ClassList:
    found = ClassList([], None, [], [])
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    for number, line in lines:
        name = line.strip().strip(",;\t ")
        if is_quoted := re.fullmatch(r'"((?:[^"]|"")*)"', name):
            name = is_quoted[1].replace('""', '"')
        is_last_and_first = len(lines) > 1 and re.fullmatch(r"[^,;\t]+, [^,;\t\d@]+", name)
        if re.search("[,;\t]", name) and not (is_quoted or is_last_and_first):
            raise BadInput(
                f"line {number} has several cells: give one name on each line, or a first line of "
                "headings with Name, or with First name and Last name"
            )
        if plain(name):
            _add(found.students, number, name, None, [])
    if example := next((each.name for each in found.students if "," in each.name), None):
        found.notes.append(f'A line with a comma, such as "{example}", is taken as one student.')
    return found


def _add(students: list[Listed], line: int, name: str, id: str | None, cells: list[str]) -> None:
    if plain(name) != plain(name, MOST_NAME_COLUMNS):
        raise BadInput(f"the name on line {line} has more than {MOST_NAME_COLUMNS} letters")
    if len(students) >= MOST_STUDENTS:
        raise BadInput(f"it has more than {MOST_STUDENTS} students")
    name = plain(name)
    if id and (other := next((each for each in students if each.id == id), None)):
        raise BadInput(f"line {line} gives {name} the id {plain(id)}, which {other.name} has too")
    namesakes = sum(name_key(each.name) == name_key(name) and not each.id for each in students)
    students.append(Listed(id or f"{name_key(name)} {namesakes}", name, id, cells))
