"""Hand-ins as course systems give them out. Every student gets a row."""

import io
import json
import zipfile

import pytest

from maze_shared.classroom.hand_ins import HandInReader, class_items
from maze_shared.classroom.level_hand_ins import find_work
from maze_shared.errors import BadInput

BOT = "def step(view):\n    return 'S'\n"
SEARCH = "def search(problem):\n    return []\n"
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# My bot"]},
        {
            "cell_type": "code",
            "source": ["!pip install x\n", "%matplotlib inline\n", "n = (5\n", " % 2)"],
        },
        {"cell_type": "code", "source": "%%bash\nls -l"},
        {"cell_type": "code", "source": BOT},
    ]
}
TEXT_ENTRY = (
    "<html><head><title>Maze: Di</title></head><body><h1>Maze: Di</h1>"
    "<div><p>def step(view):<br>&nbsp; &nbsp; return 'S' if 1 &lt; 2 else 'N'</p></div>"
)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def read(request, tmp_path):
    def read(files, kind="bot"):
        path = tmp_path / ("class" if request.param == "folder" else "class.zip")
        if request.param == "folder":
            for name, content in files.items():
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            above = "Week 3/" if "of" in request.param else ""
            path.write_bytes(zipped({above + name: each for name, each in files.items()}))
        return read_class(path, tmp_path / kind, kind)

    return read


def read_class(path, scratch, kind="bot"):
    reader = HandInReader(scratch, kind)
    hand_ins = {each.name: each for each in reader.read_class(class_items(path))}
    return hand_ins, {path.rpartition("/")[2]: why for path, why in reader.skipped}


def step_of(hand_in):
    exec((hand_in.folder / hand_in.file).read_bytes(), names := {})
    return names["step"](None)


def files_of(hand_in):
    return sorted(path.name for path in hand_in.folder.rglob("*") if path.is_file())


def test_canvas(read):
    found, skipped = read(
        {
            "lovelaceada_11_901_bot.py": "raise 'old'",
            "lovelaceada_11_902_helpers-1.py": "",
            "lovelaceada_11_1003_bot-2.py": "import math\nif 0: import helpers\n" + BOT,
            "lovelaceada_11_904_report.pdf": b"%PDF",
            "ngbo_LATE_12_905_my_1_2_bot.py.txt": BOT.replace("\n", "\r\n").encode("utf-16"),
            "cy_13_906_Untitled.ipynb": json.dumps(NOTEBOOK),
            "di_14_text.html": TEXT_ENTRY,
            "ed_15_link.html": "<a href='x'>my bot</a>",
            "flo_16_907_bot.docx": b"PK",
            "gus_17_908_mybot": BOT,
            "hal_18_909_work.zip": zipped({"work/src/main.py": BOT, "__MACOSX/._main.py": "\0"}),
            "19_910_bot.py": "# café\n".encode("cp1252") + BOT.encode(),
            "cy_20_911_broken.ipynb": "{",
        }
    )
    assert {
        name: (each.student_id, each.problem or step_of(each)) for name, each in found.items()
    } == {
        "19": ("19", "S"),
        "cy": ("13", "S"),
        "cy (2)": (
            "20",
            "has no Python file, only broken.ipynb, which is not a notebook that can be read",
        ),
        "di": ("14", "S"),
        "ed": ("15", "has no Python file, only a link"),
        "flo": ("16", "has no Python file, only bot.docx"),
        "gus": ("17", "S"),
        "hal": ("18", "S"),
        "lovelaceada": ("11", "S"),
        "ngbo": ("12", "S"),
    }
    assert files_of(found["lovelaceada"]) == ["bot.py", "helpers.py", "report.pdf"]
    assert "1003_bot-2.py is used instead" in skipped["lovelaceada_11_901_bot.py"]
    assert skipped["lovelaceada_11_904_report.pdf"] == "is not Python"


def test_canvas_with_no_names_and_late_work(read):
    found, _ = read(
        {
            "anon_aB3xZ_901_bot.py": BOT,
            "anon_aB3xZ_902_helpers.py": "",
            "LATE_anon_Qw9rT_903_bot.py": BOT,
            "anon_12345_904_bot.py": BOT,
            "anon_77kLm_text.html": TEXT_ENTRY,
            "LATE_19_905_bot.py": BOT,
            "ngbo_LATE_12_906_bot.py": BOT,
            "late_13_907_bot.py": BOT,
        }
    )
    assert {name: (each.student_id, each.late, step_of(each)) for name, each in found.items()} == {
        "aB3xZ": ("aB3xZ", False, "S"),
        "Qw9rT": ("Qw9rT", True, "S"),
        "12345": ("12345", False, "S"),
        "77kLm": ("77kLm", False, "S"),
        "19": ("19", True, "S"),
        "ngbo": ("12", True, "S"),
        "late": ("13", False, "S"),
    }


@pytest.mark.parametrize(
    "prefixes",
    [
        ("2026_10_", "2026_10_"),
        ("2026_10_", "2026_11_"),
        ("2026_10_05_", "2026_10_06_"),
        ("2026_1005_", "2026_1006_"),
        ("20261005_1430_", "20261005_1512_"),
        ("5_10_2026_", "6_10_2026_"),
        ("hw_1_2_", "hw_1_2_"),
        ("hw_2026_10_", "hw_2026_11_"),
    ],
    ids="".join,
)
def test_numbers_that_people_put_in_a_name_join_no_students(read, prefixes):
    names = prefixes[0] + "alice", prefixes[1] + "bob"
    found, _ = read({f"{name}.py": BOT for name in names})
    assert {name: each.student_id for name, each in found.items()} == dict.fromkeys(names)


def test_a_dated_file_stays_in_its_students_folder(read):
    found, _ = read({"Ann/2026_1005_bot.py": BOT, "Bo/2026_1006_bot.py": BOT})
    assert {name: step_of(each) for name, each in found.items()} == {"Ann": "S", "Bo": "S"}


def test_the_kind_chooses_the_file_and_work_of_the_other_kind_never_stands_in(read):
    misnamed = SEARCH.replace("search", "serch")
    files = {
        "both/bot.py": BOT + "def search(view): pass",
        "both/search.py": SEARCH + "def step(point): pass",
        "misnamed/bot.py": BOT,
        "misnamed/search.py": misnamed,
        "other names/mine.py": BOT + "def search(view): pass",
        "other names/astar.py": SEARCH + "def step(point): pass",
        "own queue/astar.py": "import search\n" + SEARCH,
        "own queue/search.py": "class Queue: pass",
        "bot alone/main.py": "import tools\n" + BOT,
        "bot alone/tools.py": "",
        "loose.py": SEARCH,
    }
    bots, searches = (read(files, kind)[0] for kind in ("bot", "search"))
    assert {
        name: (bot.problem or bot.file, searches[name].problem or searches[name].file)
        for name, bot in bots.items()
    } == {
        "both": ("bot.py", "search.py"),
        "misnamed": ("bot.py", "search.py"),
        "other names": ("mine.py", "astar.py"),
        "own queue": ("has no bot, only a search: astar.py", "astar.py"),
        "bot alone": ("main.py", "has no search, only a bot: main.py"),
        "loose": ("has no bot, only a search: loose.py", "loose.py"),
    }


def test_moodle(read):
    found, _ = read(
        {
            "Zoë Ng_31_assignsubmission_file_/bot.py": BOT,
            "Al Roy_32_assignsubmission_file/all.zip": zipped({"inner.zip": zipped({"a.py": BOT})}),
            "Participant_33_assignsubmission_file_bot.py": BOT,
            "Participant_33_assignsubmission_file_extra.py": "",
            "Participant_34_assignsubmission_onlinetext_/onlinetext.html": TEXT_ENTRY,
        }
    )
    assert {name: (each.student_id, step_of(each)) for name, each in found.items()} == {
        "Al Roy": ("32", "S"),
        "Participant": ("33", "S"),
        "Participant (2)": ("34", "S"),
        "Zoë Ng": ("31", "S"),
    }


def test_a_loose_file_has_the_helpers_that_it_uses_and_no_classmates_bot(read):
    found, skipped = read(
        {
            "ann.py": "import tools, heapq\nopen('words.txt')\n" + BOT,
            "bob.py": BOT,
            "cheat.py": "from bob import step",
            "tools.py": "",
            "words.txt": "",
            "heapq.py": "raise 'not the real one'",
            "forgot.py": "def stpe(view): ...",
            "essay.docx": b"PK",
            "README.md": "",
        }
    )
    assert {name: files_of(each) for name, each in found.items()} == {
        "ann": ["ann.py", "tools.py", "words.txt"],
        "bob": ["bob.py"],
        "cheat": ["cheat.py"],
        "essay": [],
        "forgot": ["forgot.py"],
        "heapq": ["heapq.py"],
    }
    assert set(skipped) == {"README.md", "essay.docx", "tools.py", "words.txt"}


def writing(*names):
    """A notebook that writes these files."""
    cells = [f"%%writefile {name}\nWAY = 'N'" for name in names] + [BOT]
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def test_what_a_loose_notebook_writes_reaches_no_classmate(read):
    found, _ = read(
        {
            "ann.py": "import tools\n" + BOT,
            "tools.py": "WAY = 'S'",
            "zed.ipynb": writing("tools.py"),
        }
    )
    assert list(found) == ["ann", "zed"]
    assert (found["ann"].folder / "tools.py").read_text() == "WAY = 'S'"


def nested(depth):
    return zipped({"more.zip": nested(depth - 1)} if depth > 1 else {"bot.py": BOT})


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"bot.py": BOT, "zeros": bytes(21 * 2**20)}), "more than 20 MiB"),
        (zipped({f"{n}.py": "" for n in range(1001)}), "more than 1,000 files"),
        (zipped({"a.ipynb": writing(*range(1001))}), "more than 1,000 files"),
        (nested(4), "zips more than 3 deep"),
        (zipped({"a/" * 13 + "bot.py": BOT}), "folders more than 12 deep"),
        (zipped({"../../bot.py": BOT}), "leaves its folder"),
        (zipped({"/etc/bot.py": BOT}), "leaves its folder"),
        (zipped({"..\\bot.py": BOT}), "leaves its folder"),
        (zipped({"bot.py": BOT})[:-9], "not a whole zip"),
        (zipped({"bot.py": BOT, "bot.py/x.py": ""}), "cannot be unpacked"),
        (zipped({"one.py": BOT, "two.py": BOT}), "one.py and two.py: name the one to run bot.py"),
    ],
    ids=range(11),
)
def test_a_bad_archive_is_refused_for_that_student_alone(read, archive, cause):
    found, skipped = read({"Ann/bot.py": BOT, "Bob/work.zip": archive})
    assert (step_of(found["Ann"]), cause in found["Bob"].problem) == ("S", True), found["Bob"]
    assert cause in skipped["work.zip"]


def test_a_path_that_leaves_the_classs_own_zip_spoils_nobody_else(tmp_path):
    (tmp_path / "c.zip").write_bytes(
        zipped({"Ann/bot.py": BOT, "../Ann.py": "", "Bob/../x.py": BOT})
    )
    found, _ = read_class(tmp_path / "c.zip", tmp_path / "a" / "scratch")
    assert sorted(bool(each.problem) for each in found.values()) == [False, True, True]
    assert [path.name for path in (tmp_path / "a").rglob("*.py")] == ["bot.py"]


def test_links_are_not_followed_and_an_empty_folder_has_a_row(tmp_path):
    (tmp_path / "answers.py").write_text(BOT)
    for name in ("Ann", "Bob"):
        (tmp_path / "class" / name).mkdir(parents=True)
    (tmp_path / "class" / "Ann" / "bot.py").symlink_to(tmp_path / "answers.py")
    (tmp_path / "class" / "Cy").symlink_to(tmp_path)
    found, _ = read_class(tmp_path / "class", tmp_path / "scratch")
    assert {name: "link" in each.problem for name, each in found.items()} == {
        "Ann": True,
        "Bob": False,
        "Cy": True,
    }


def test_a_download_that_was_cut_is_named(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"a.py": BOT})[:-5])
    with pytest.raises(BadInput, match="not a whole zip file"):
        class_items(tmp_path / "class.zip")


def test_what_lies_beside_a_bot_does_not_take_its_place(read):
    found, _ = read(
        {
            "Ann/my_bot.py": BOT,
            "Ann/test_my_bot.py": "from my_bot import step\nassert False",
            "Ann/broken.zip": "PK",
            "Bo/bot.py": f"# coding: latin-1\né = 1\n{BOT}".encode("latin-1"),
            "cy_2026_12_01.py": BOT + "\n" * 100_000,
            "di_2026_12_01.py": BOT,
            "ed_5_1_bot.py": "def step(view): return 'old'",
            "ed_5_2_bot-1.ipynb": json.dumps(NOTEBOOK),
            "flo_6_text.html": f"<pre>{BOT}</pre><![ bot ]>",
            "licenciado.py": BOT,
            "test_licenciado.py": "from licenciado import step",
        }
    )
    assert {name: step_of(each) for name, each in found.items()} == dict.fromkeys(
        ["Ann", "Bo", "cy", "di", "ed", "flo", "licenciado"], "S"
    )


def test_a_class_in_a_folder_or_in_sections_is_never_one_student(read):
    found, _ = read(
        {
            "grades.csv": "",
            "all/Period 1/ann_1_9001_bot.py": BOT,
            "all/Period 2/Bo_2_assignsubmission_file/bot.py": BOT,
            "all/Period 3/cy/bot.py": BOT,
            "all/Period 3/di/bot.py": BOT,
        }
    )
    assert [name for name, each in found.items() if not each.problem] == ["ann", "Bo"]
    assert "cy/bot.py and di/bot.py: keep one, or if" in found["Period 3"].problem


@pytest.mark.parametrize("name", ["bot.py", "east.py"])
def test_a_folder_called_levels_does_not_make_a_class_one_student(read, name):
    bots, _ = read({"Ada/bot.py": BOT, "Bob/bot.py": BOT, f"levels/{name}": BOT})
    assert {name: each.problem for name, each in bots.items()} == dict.fromkeys(
        ["Ada", "Bob", "levels"]
    )


def test_a_bot_can_import_a_package_of_its_own_called_levels(read):
    files = {"Ada/bot.py": "from levels import util\n" + BOT, "Ada/levels/util.py": "WAY = 'S'"}
    bots, _ = read(files | {"Bob/bot.py": BOT, "Bob/levels/wall.py": BOT})
    assert (bots["Ada"].folder / "levels" / "util.py").exists()
    assert not (bots["Bob"].folder / "levels").exists()


def test_marking_the_final_level_hides_the_other_levels_as_the_page_does(tmp_path):
    (tmp_path / "Ada" / "levels").mkdir(parents=True)
    (tmp_path / "Ada" / "levels" / "wall.py").write_text(BOT)
    (tmp_path / "Ada" / "bot.py").write_text("from levels.wall import step")
    (ada,), _ = find_work([tmp_path / "Ada"], ["final"], ["wall", "final"], tmp_path / "scratch")
    assert [path.name for path in ada.hand_ins["final"].folder.iterdir()] == ["bot.py"]


def test_levels_are_passed_over_but_astar_is_a_search(read):
    files = {
        "ann/levels/wall.py": BOT,
        "ann/levels/astar.py": SEARCH,
        "bob/bot.py": BOT,
        "bob/search.py": SEARCH,
        "bob/levels/astar.py": SEARCH,
    }
    bots, skipped = read(files)
    assert (bots["ann"].is_other_work, bots["bob"].file) == (True, "bot.py")
    assert list(skipped) == ["search.py"]
    searches, _ = read(files, "search")
    assert (searches["ann"].file, searches["bob"].file) == ("levels/astar.py", "search.py")
