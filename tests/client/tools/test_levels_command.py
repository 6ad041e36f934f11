"""`maze-lab levels`, and `maze-lab grade --level`."""

import json

import pytest

from maze_shared.classroom.level_hand_ins import find_work
from tests.support.bots import LEAST_VISITED
from tests.support.levels import MODELS, OWN_LEVEL, model_files
from tests.support.maze_lab import maze_lab, write_files


@pytest.mark.slow
def test_the_models_earn_every_point_in_the_sandbox_and_nothing_earns_none(tmp_path, sandbox):
    write_files(tmp_path, model_files("Ada") | {"class.csv": "Name,ID\nAda,7\nBo,8"})
    done = maze_lab("grade", tmp_path, "--level", "all", "--seed", 10**14, "--json")
    ada, bo = json.loads(done.stdout)["students"]
    assert (ada["student"], ada["student_id"], ada["points"], bo["points"]) == ("Ada", "7", 120, 0)
    assert ada["levels"]["east"] == {
        "points": 10,
        "of": 10,
        "checks": [
            {"name": "It reaches the star", "passed": True},
            {"name": "It wastes no step", "passed": True},
        ],
    }
    assert "handed in nothing" in bo["levels"]["final"]["checks"][0]["reason"]


def test_exported_levels_can_be_changed_and_marked(tmp_path, sandbox):
    assert maze_lab("levels", "--export", "own", cwd=tmp_path).returncode == 0
    assert maze_lab("levels", "--export", "own", cwd=tmp_path).returncode == 2
    write_files(tmp_path, {"own/13-two.toml": OWN_LEVEL, "ada.py": LEAST_VISITED})
    listing = maze_lab("levels", "--levels", "own", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[0] for line in listing[1:]] == [*MODELS, "two"]
    done = maze_lab("grade", "ada.py", "--level", "two", "--levels", "own", "--csv", cwd=tmp_path)
    assert done.stdout == 'student,student_id,two,points\n"ada","",5,5\n'


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--level", "west"], "give all, or one of east"),
        (["--level", "east", "--fog", 2], "drop --fog"),
        (["--levels", "."], "--levels needs --level"),
    ],
)
def test_options_that_cannot_be_kept_are_refused(tmp_path, options, words):
    done = maze_lab("grade", tmp_path, *options)
    assert (done.returncode, words in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "ids", "found"),
    [
        ("a/levels/wall.py a/wall.py b/wall.py b/x.py", "wall", "a:levels/wall.py b:wall.py"),
        ("a/mine.py b/fog.py c/x.py c/y.py", "wall", "a:mine.py b: c:"),
        ("a/mine.py b/fog.py", "wall fog", "a:, b:,fog.py"),
        (".lab/x a/bot.py b/search.py", "wall", "a: b:"),
        (".lab/x a/bot.py a/levels/fog.py", "final", "a:bot.py"),
        ("levels/wall.py levels/fog.py bot.py", "wall final", "class:levels/wall.py,bot.py"),
        ("wall.py fog.py", "wall fog", "class:wall.py,fog.py"),
        ("ann_1_1001_wall-1.py bob_2_1002_bot.py", "wall", "ann:wall.py bob:bot.py"),
        ("levels/01-own.toml a/wall.py b/wall.py", "wall", "a:wall.py b:wall.py"),
    ],
)
def test_each_student_is_marked_on_their_file_for_the_level(tmp_path, files, ids, found):
    folder = write_files(tmp_path / "class", dict.fromkeys(files.split(), LEAST_VISITED))
    everyone, _ = find_work([folder], ids.split(), MODELS, tmp_path / "scratch")
    rows = [
        f"{work.name}:" + ",".join(each.file for each in work.hand_ins.values())
        for work in everyone
    ]
    assert " ".join(rows) == found
