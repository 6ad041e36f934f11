"""Class lists as people save them. Nobody is dropped or joined in silence."""

import pytest

from maze_shared.classroom.class_list import read_class_list
from maze_shared.classroom.roll import Roll
from maze_shared.errors import BadInput

NAMES = ["Zoë Núñez", "Sam Lee"]
MOODLE = (
    '"First name","Last name","ID number",Institution,"Email address","Course total"\n'
    "Zoë,Núñez,007,,Zoe@x.org,-\nSam,Lee,,,sam@x.org,-\n"
)
CANVAS = (
    "Student,ID,SIS User ID,Section,Essay (1)\n,,,,Manual Posting\n    Points Possible,,,,20\n"
    '"Núñez, Zoë",101,z,9B,1\n"Lee, Sam",102,s,9B,\n'
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return read_class_list(tmp_path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoë Núñez\nSam Lee",
        '\r\n"Zoë Núñez",,\r\n,,\r\n Sam\N{NO-BREAK SPACE}Lee ;\r\n',
        "Name\rZoë Núñez\rSam Lee\r",
        "sep=;\nSurname;First Name\nNúñez;Zoë\nSurname;First Name\nLee;Sam;;\n",
        "Class 9B\n\nNo.\tNAME\tSurname\n1\tZoë\tNúñez\n2\tSam\tLee\n",
        "LastName,FirstName,ID,Section\nPoints Possible,,,\nNúñez,Zoë,1,9B\nLee,Sam,2,9B",
        MOODLE,
        CANVAS,
        CANVAS.replace(",", ";").replace("; ", ", "),
    ],
)
def test_each_way_of_saving_a_list_gives_the_same_students(read, text, encoding):
    assert [each.name for each in read(text, encoding).students] == NAMES


def test_a_gradebook_keeps_the_cells_that_its_import_needs(read):
    moodle = read(MOODLE)
    assert moodle.headings == ["First name", "Last name", "ID number", "Email address"]
    assert moodle.students[0].cells == ["Zoë", "Núñez", "007", "Zoe@x.org"]
    assert (moodle.gradebook, read(CANVAS).gradebook) == ("Moodle", "Canvas")


def test_namesakes_stay_two_and_what_is_left_out_is_named(read):
    found = read("Year 9\nName\nSam Lee\nSam Lee")
    assert len({each.key for each in found.students}) == 2
    assert '"Year 9", is left out' in found.notes[0] and "listed 2 times" in found.notes[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ada, Bob", "line 1 has several cells"),
        ("Ada,King\nSam,Lee", "line 1 has several cells"),
        ("Name\nLee, Sam", "line 2 has more cells"),
        ("Name,ID\nAda,1\n,2", "line 3 has no name"),
        ("Name,ID\nAda,1\nBob,1", "which Ada has too"),
        ('Name\n"Ada\nBob\nCy', "stray quote"),
        ('Name,Note\nAda,"tall\nBob,\nCy,', "stray quote"),
        ("Zoë", "CSV UTF-8"),
        ("\n", "lists nobody"),
        ("\n".join(f"s{n}" for n in range(201)), "more than 200"),
    ],
)
def test_a_list_that_is_unclear_is_refused_with_its_cause(read, text, words):
    with pytest.raises(BadInput, match=rf"class\.csv: .*{words}"):
        read(text, "cp1252")


def test_a_student_is_followed_from_list_to_list_but_a_namesake_is_never_guessed(read, tmp_path):
    roll = Roll()
    zoe, sam = roll.add("zoe nunez", tmp_path), roll.add("Sam Lee", tmp_path)
    roll.update(tmp_path, [], read("Núñez, Zoë\nSam Lee\nSam Lee"))
    assert (sam.listed_as, len({each.folder for each in roll.students})) == (None, 4)
    roll.update(tmp_path, [], read(CANVAS))
    assert (zoe.name, zoe.student_id, zoe.folder) == ("Zoë Núñez", "101", "zoe nunez")
