"""A class from its download to its marks, as a teacher would run it."""

import asyncio
import csv
import json
import pickle
import re
import shlex
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from maze_client.bot import loader, python_adapter, sandbox_adapter
from maze_client.tools import arena, grading
from maze_shared.classroom import sandbox as sandbox_module
from maze_shared.processes import WorkerDied
from maze_shared.replays.replay import parse_replay
from tests.support.bots import LEAST_VISITED
from tests.support.commands import complaint, run
from tests.support.maze_lab import maze_lab, write_files
from tests.support.searches import BREADTH_FIRST
from tests.support.servers import PATIENCE, command

SMALL = ("--size", "7x7", "--seed", 1, "--races", 2)
SECRET = 805311742961234


class Threads:
    """In place of worker processes, which are slow to start, and cannot be patched."""

    async def run(self, job):
        done = await asyncio.to_thread(pickle.loads(pickle.dumps(job)))
        return pickle.loads(pickle.dumps(done))

    async def close(self):
        pass


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, sandbox):
    monkeypatch.setattr(grading, "ProcessPool", Threads)
    monkeypatch.setattr(loader, "built_sandbox", lambda tell: sandbox)
    monkeypatch.setattr(python_adapter, "START_SECONDS", PATIENCE)
    monkeypatch.setattr(arena, "THINKING_SECONDS", PATIENCE)


def rows(*args, cwd="."):
    done = maze_lab("grade", *args, "--json", cwd=cwd)
    assert done.returncode == 0, done.stderr
    return {row["name"]: row for row in json.loads(done.stdout)["bots"]}


def outcomes(*args, cwd="."):
    """For each student, what came of the first maze."""
    return {name: row["runs"][0]["reason"] for name, row in rows(*args, *SMALL, cwd=cwd).items()}


def test_every_student_has_a_row_and_every_unused_file_is_listed(tmp_path):
    with zipfile.ZipFile(download := tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("ann_1_11_bot.py", "from helpers import step")
        archive.writestr("ann_1_12_helpers.py", LEAST_VISITED)
        archive.writestr("=bob_LATE_2_13_bot.py", "\n\n1 / 0")
        archive.writestr("cy_3_14_essay.docx", "")
    done = maze_lab("grade", download, *SMALL, "--csv")
    table = list(csv.DictReader(done.stdout.splitlines()))
    assert " ".join(list(table[0])[5:]) == "reasons student student_id problem kind late seed"
    assert [(row["student"], row["student_id"], row["finishes"], row["late"]) for row in table] == [
        ("'=bob", "2", "0", "True"),
        ("ann", "1", "2", "False"),
        ("cy", "3", "0", "False"),
    ]
    assert "at line 3 of bot.py" in table[0]["reasons"]
    assert "Not used: " in done.stderr
    whole = json.loads(maze_lab("grade", download, *SMALL, "--json").stdout)
    assert [each["path"] for each in whole["skipped"]] == [f"{download}/cy_3_14_essay.docx"]
    assert [row.get("problem") for row in whole["bots"]][1:] == [None, table[2]["problem"]]
    assert re.search(r"(?s)=bob .* late .*\(planner\)", maze_lab("grade", download, *SMALL).stdout)


def test_the_seed_that_was_picked_is_in_the_csv_and_marks_a_late_student_alike(tmp_path):
    line = "grade", "dfs", "--size", "15x15", "--races", 2, "--csv"
    first = maze_lab(*line)
    (row,) = csv.DictReader(first.stdout.splitlines())
    assert len(row["seed"]) <= 15 and f"--seed {row['seed']}" in first.stderr
    assert maze_lab(*line, "--seed", row["seed"]).stdout == first.stdout


@pytest.mark.parametrize("given", [".", "*.py"])
def test_nobody_earns_a_classmates_mark(tmp_path, given):
    write_files(tmp_path, {"bob.py": LEAST_VISITED, "cheat.py": "from bob import step"})
    assert [row["finishes"] for row in rows(given, *SMALL, cwd=tmp_path).values()] == [2, 0]


MIXED = {
    "Ada/bot.py": LEAST_VISITED,
    "Ada/search.py": BREADTH_FIRST.replace("def search", "def serch"),
    "Bo/search.py": BREADTH_FIRST + "def step(point): pass",
    "Cy/bot.py": LEAST_VISITED,
    "Di/astar.py": BREADTH_FIRST,
}


@pytest.mark.parametrize("options", [("--kind", "search"), ("--mud", 0), ("--mud", 1, "--fog", 2)])
def test_in_a_run_for_searches_no_bot_is_marked(tmp_path, options):
    assert outcomes(write_files(tmp_path, MIXED), "dfs", *options) == {
        "Ada": "has no function `search(problem)`",
        "Bo": None,
        "Cy": "has no search, only a bot: bot.py",
        "Di": None,
        "dfs": "is a bot, and not a search",
    }


@pytest.mark.parametrize("options", [("--kind", "bot"), ("--fog", 0), ("--gems", 1)])
def test_in_a_run_for_bots_no_search_is_marked(tmp_path, options):
    found = outcomes(write_files(tmp_path, MIXED), *options)
    assert [name for name, reason in found.items() if not reason] == ["Ada", "Cy"]
    assert found["Di"] == "has no bot, only a search: astar.py"


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"a.py": BREADTH_FIRST, "b.py": "def serch(problem): pass"}, "search"),
        ({"a.py": BREADTH_FIRST + "def step(point): pass"}, "search"),
        ({"a.py": LEAST_VISITED + "def search(view): pass"}, "bot"),
        ({"A/bot.py": "import search\n" + LEAST_VISITED, "A/search.py": BREADTH_FIRST}, "bot"),
    ],
)
def test_with_no_option_the_classs_one_kind_is_marked(tmp_path, files, kind):
    whole = json.loads(maze_lab("grade", write_files(tmp_path, files), *SMALL, "--json").stdout)
    assert (whole["kind"], whole["bots"][0]["finishes"]) == (kind, 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "choose with --kind bot or --kind search"),
        (("--kind", "bot", "--mud", 0.3), "only for searches"),
        (("--kind", "search", "--gems", 2), "drop --gems"),
        (("--kind", "search", "--daily"), "drop --daily"),
        (("--fog", 1, "--python", "true"), "is not a Python"),
    ],
)
def test_a_run_whose_meaning_is_unclear_is_refused(tmp_path, options, cause):
    assert cause in complaint(maze_lab("grade", write_files(tmp_path, MIXED), *options), 2)


@pytest.mark.parametrize(
    ("work", "option"), [(BREADTH_FIRST, "--fog"), (LEAST_VISITED, "--mud")], ids=["fog", "mud"]
)
def test_an_option_that_would_give_a_whole_class_nothing_is_refused(tmp_path, work, option):
    folder = write_files(tmp_path, {"a.py": work, "b.py": work})
    assert "no student has one" in complaint(maze_lab("grade", folder, option, 1), 2)


@pytest.mark.parametrize("typed_gems", [(), ("--gems", 2)])
def test_a_search_in_a_file_that_has_gems_is_told_what_takes_them_out(tmp_path, typed_gems):
    write_files(tmp_path, {"class/a.py": BREADTH_FIRST, "gem.txt": "#######\n#S $ E#\n#######"})
    options = "class", "--kind", "search", "--maze", "gem.txt", "--races", 1
    refused = maze_lab("grade", *options, *typed_gems, cwd=tmp_path)
    assert "give --gems 0" in complaint(refused, 2)
    assert rows(*options, "--gems", 0, cwd=tmp_path)["a"]["finishes"] == 1


@pytest.mark.parametrize("seed", [SECRET, 424217])
def test_nothing_that_goes_to_a_student_has_the_seed_and_its_line_repeats_the_run(tmp_path, seed):
    code = "import random\ndef step(view):\n    raise ValueError(view.gems, view.fog, {})"
    luck = "random.random()" if seed == SECRET else "0"
    write_files(tmp_path, {"class/a.py": code.format(luck)})
    options = "--seed", seed, "--races", 2, "--fog", 1, "--gems", 2, "--size", "9x9"
    reason = rows("class", *options, "--out", "out", cwd=tmp_path)["a"]["runs"][0]["reason"]
    own = write_files(tmp_path / "out" / "a", {"a.py": code.format(luck)})
    text = (own / "feedback.txt").read_text()
    assert str(seed)[-6:-1] not in text
    assert parse_replay((own / "worst.mazereplay").read_bytes()).seed is None
    replay, debug = (shlex.split(line)[1:] for line in text.splitlines() if "maze-lab" in line)
    assert maze_lab(*replay, "--verify", cwd=own).returncode == 0
    assert maze_lab(*debug, cwd=own).stderr.splitlines()[-1] == f"maze-lab: a {reason}"


def test_a_bots_randomness_follows_a_short_seed_and_has_no_digits_of_a_long_one(tmp_path):
    (tmp_path / "a.py").write_text("import random\ndef step(view): return random.random()")
    short, long = (
        rows(tmp_path, "--seed", seed, "--races", 1, "--size", "7x7")["a"]["runs"][0]["reason"]
        for seed in (7, 7 + 10**14)
    )
    assert short.startswith("returned 0.32383276483316237,") and long != short


def test_feedback_has_advice_and_names_a_notebooks_cell(tmp_path):
    cells = [("markdown", "# Mine"), ("code", "!ls\nway = “E”"), ("code", LEAST_VISITED)]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    write_files(tmp_path, {"class/Ada/Work.ipynb": json.dumps(notebook)})
    reason = outcomes("class", "--out", "out", cwd=tmp_path)["Ada"]
    assert reason.endswith(", at line 2 of cell 2 of Work.ipynb")
    text = (tmp_path / "out" / "Ada" / "feedback.txt").read_text("utf-8")
    assert text.count("curly quotes") == 1
    assert "maze-lab debug Work.ipynb --sandbox" in text


def test_a_searchs_feedback_and_table_have_its_figures(tmp_path):
    write_files(tmp_path, {"class/a.py": BREADTH_FIRST})
    options = "--loops", 1, "--mud", 0.3, "--size", "15x15", "--races", 2, "--seed", SECRET
    table = maze_lab("grade", "class", *options, "--out", "out", cwd=tmp_path).stdout.splitlines()
    assert table[3].split()[1:] == table[4].split()[1:]  # its row, and that of (bfs)
    text = (tmp_path / "out" / "a" / "feedback.txt").read_text()
    assert re.search(r"Maze 2: a cost of \d+ \(the best is \d+\), with \d+ expansions", text)
    assert str(SECRET)[:6] not in text


def test_maze_may_repeat_and_be_a_folder(tmp_path):
    for name, width in (("a.txt", 1), ("more/b.txt", 2), ("more/c.txt", 3)):
        wall = "#" * (width + 4)
        write_files(tmp_path, {name: f"{wall}\n#S{' ' * width}E#\n{wall}\n"})
    mazes = ("--maze", "a.txt", "--maze", "more")
    runs = rows("astar", *mazes, cwd=tmp_path)["astar"]["runs"]
    steps = {each["maze"][-5:]: each["steps"] for each in runs}
    assert steps == {"a.txt": 2, "b.txt": 3, "c.txt": 4}
    assert "only one" in complaint(maze_lab("solve", *mazes, cwd=tmp_path), 2)


def test_a_class_has_the_same_marks_with_and_without_the_sandbox(tmp_path):
    files = {
        "Zoë Ng/bot.py": "from queue import step",
        "Zoë Ng/queue.py": "from util import step",
        "Zoë Ng/util.py": LEAST_VISITED,
        "Al/hand in/bot.py": "from util import step",
        "Al/hand in/util.py": "def step(view): return 'up'",
        "=loose.py": "import shared\n" + LEAST_VISITED,
        "shared.py": "",
        "__MACOSX/._bot.py": "\0",
        "empty/notes.txt": "",
        "exits.py": "import sys\ndef step(view): sys.exit()",
        "floods.py": "def step(view):\n    while True: print('x' * 99_999)",
        "hog.py": "def step(view): return bytearray(2**30)",
        "input.py": "input()",
        "none.py": "",
        "syntax.py": "def step(",
    }
    wanted = {
        "=loose": "finished",
        "Al": "returned 'up'",
        "empty": "no Python file",
        "exits": "called exit",
        "floods": "flooded",
        "hog": "out of memory",
        "input": "input()",
        "none": "no function",
        "syntax": "SyntaxError",
        "Zoë Ng": "finished",
    }
    line = write_files(tmp_path, files), "--races", 1, "--seed", 1, "--size", "7x7"
    inside = rows(*line, "--jobs", 1)
    outside = rows(*line, "--jobs", 3, "--python", Path(sys.base_prefix, "bin", "python3"))
    assert list(inside) == list(wanted)
    for name, part in wanted.items():
        assert part in (inside[name]["runs"][0]["reason"] or "finished")
    # Outside, a flood is stopped by another process, which cannot know the line.
    inside["floods"]["runs"][0]["reason"] = "flooded its output"
    assert outside == inside


def test_a_search_is_marked_with_no_sandbox_too_and_the_teacher_is_told(tmp_path):
    write_files(tmp_path, {"a.py": BREADTH_FIRST, "b.py": "def search(problem): pass"})
    done = maze_lab("grade", tmp_path, *SMALL, "--python", sys.executable, "--json")
    assert "there is no sandbox" in done.stderr
    assert json.loads(done.stdout)["bots"] == list(rows(tmp_path, *SMALL).values())


def test_a_bot_that_never_answers_is_given_up_after_three_mazes(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox_module, "THINKING_SECONDS", 0.001)
    monkeypatch.setattr(sandbox_module, "_FUEL_TO_FIND_THE_LINE", 10**7)
    (tmp_path / "loops.py").write_text("def step(view):\n    while True: pass")
    runs = rows(tmp_path, "--size", "5x5", "--races", 4)["loops"]["runs"]
    assert all(each["reason"].startswith("thought for more") for each in runs)
    assert ["not run" in each["reason"] for each in runs] == [False] * 3 + [True]


@pytest.mark.parametrize("cause", ["ended by signal 9", "by the wall clock"])
def test_the_machines_fault_is_named_and_gives_no_mark(tmp_path, monkeypatch, cause):
    async def die(pool, job):
        raise WorkerDied("its process was ended by signal 9")

    if "signal" in cause:
        monkeypatch.setattr(Threads, "run", die)
    monkeypatch.setattr(sandbox_adapter, "LAST_RESORT_SECONDS", 0)
    done = maze_lab("grade", write_files(tmp_path, {"a.py": LEAST_VISITED}), *SMALL, "--json")
    assert json.loads(done.stdout)["bots"][0]["finishes"] is None
    assert re.search(f"a was not marked: .*{cause}", complaint(done, 1))


def test_in_the_classs_own_folder_no_hand_in_runs_outside_the_sandbox(tmp_path):
    escapes = f"open({str(tmp_path / 'escaped')!r}, 'w')"
    modules = ("linecache", "pickle", "signal", "struct")
    write_files(tmp_path, {"ann.py": LEAST_VISITED} | {f"{name}.py": escapes for name in modules})
    done = run("maze-lab", "grade", ".", *SMALL, "--jobs", 1, "--json", cwd=tmp_path)
    assert [row["finishes"] for row in json.loads(done.stdout)["bots"]] == [2, 0, 0, 0, 0]
    assert not (tmp_path / "escaped").exists()


def test_ctrl_c_stops_grade_and_a_looping_bot_with_no_traceback(tmp_path):
    started = tmp_path / "started"
    (tmp_path / "loops.py").write_text(f"open({str(started)!r}, 'w')\nwhile True: pass")
    line = [command("maze-lab"), "grade", tmp_path, "--json", "--python", sys.executable]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        deadline = time.monotonic() + PATIENCE
        while not started.exists():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 130
    assert not any(child.is_running() and child.status() != "zombie" for child in children)
