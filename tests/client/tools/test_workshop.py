"""`debug`, `grade` and `mouse`, as a student, a teacher and a club would run them."""

import json
import re
import shlex
import sys
from pathlib import Path

from maze_client.bot.adapter import RunMode
from maze_client.bot.loader import many_bots
from maze_client.tools.grading import grade_one
from maze_shared.classroom import sandbox
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from tests.support.commands import run
from tests.support.terminal import Terminal

GOOD = (
    "def step(view):\n    exits = view.exits()\n    return min(exits,"
    " key=lambda way: view.visits(exits[way]))\n"
)
CRASHES = """
def step(view):
    print("I am at", view.position)
    view.mark(view.start, "red", "zz")
    return "S" if view.position[1] < 3 else 1 / 0
"""


def test_debug_stops_on_a_crash_steps_back_lifts_the_fog_and_reloads(tmp_path):
    bot = tmp_path / "my bot.py"
    bot.write_text(CRASHES)
    with Terminal(
        "maze-lab", "debug", bot, "--maze", "classic", "--fog", 1, size=(100, 24)
    ) as screen:
        screen.wait_for(r"(?s)step 3 .*ended.*I am at \(1, 3\).*line 5")
        assert ("zz" in screen.text, "░" in screen.text) == (True, True)
        screen.type("bv")
        screen.wait_for(r"(?s)step 2 .*Chose S, south.*I am at \(1, 2\)")
        assert "░" not in screen.text
        bot.write_text(GOOD)
        screen.type("r\x1b[F")
        screen.wait_for("Finished in")
        screen.raw = screen.raw.replace(b"Traceback", b"")  # the bot's own, which was asked for
        screen.type("q")
        assert screen.wait_for_exit() == 0


def test_the_arenas_debug_line_reproduces_its_failure(tmp_path):
    (tmp_path / "my bot.py").write_text(CRASHES)
    arena = run(
        "maze-lab",
        "arena",
        "my bot.py",
        "--races",
        1,
        "--maze",
        "classic",
        "--fog",
        1,
        cwd=tmp_path,
    )
    done = run(*shlex.split(arena.stdout.splitlines()[-1]), cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-2:]) == (
        1,
        ["3 at 1,3", "    I am at (1, 3)"],
    )
    assert "ZeroDivisionError" in done.stderr


def test_a_class_is_graded_as_it_was_handed_in_whatever_its_bots_do(tmp_path):
    files = {
        "Zoë Ng/bot.py": "from util import step",
        "Zoë Ng/util.py": GOOD,
        "Al/hand in/bot.py": "from util import step",
        "Al/hand in/util.py": "def step(view): return 'up'",
        "=loose.py": "import shared\n" + GOOD,
        "shared.py": "",
        "__MACOSX/._bot.py": "\0",
        "empty/notes.txt": "",
        "exits.py": "import sys\ndef step(view): sys.exit()",
        "floods.py": "def step(view):\n    while True: print('x' * 999)",
        "hog.py": "def step(view): return bytearray(2**30)",
        "input.py": "input()",
        "none.py": "",
        "syntax.py": "def step(",
    }
    for name, code in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_text(code)
    line = ("maze-lab", "grade", "class", "--races", 2, "--seed", 1, "--size", "9x9", "--json")
    base = Path(sys.base_prefix, "bin", "python3")
    done = run(*line, "--jobs", 3, "--out", "out", "--python", base, cwd=tmp_path)
    assert "there is no sandbox" in done.stderr
    in_sandbox = run(*line, "--jobs", 1, cwd=tmp_path).stdout
    assert json.loads(done.stdout) == json.loads(re.sub(r", at line \d of \w+.py", "", in_sandbox))
    reasons = {
        bot["name"]: bot["runs"][1]["reason"] or "finished"
        for bot in json.loads(done.stdout)["bots"]
    }
    wanted = {
        **{
            "=loose": "finished",
            "Al": "returned 'up'",
            "empty": "no Python file",
            "exits": "called exit",
        },
        **{"floods": "flooded", "hog": "out of memory", "input": "input()", "none": "no function"},
        **{"syntax": "SyntaxError", "Zoë Ng": "finished"},
    }
    assert {
        name: part if part in reasons[name] else reasons[name] for name, part in wanted.items()
    } == wanted
    assert list(reasons) == list(wanted)
    assert (
        "maze-lab debug bot.py --sandbox" in (tmp_path / "out" / "Al" / "feedback.txt").read_text()
    )
    assert (
        run(
            "maze-lab", "replay", "out/Zoë Ng/worst.mazereplay", "--verify", cwd=tmp_path
        ).returncode
        == 0
    )


async def test_a_bot_that_never_answers_is_given_up_after_three_mazes(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "THINKING_SECONDS", 0.01)
    (tmp_path / "loops.py").write_text("def step(view):\n    while True: pass")
    factory = CourseFactory.of(RaceOptions(size=(5, 5)))
    courses = [(seed, factory.course(seed)) for seed in range(4)]
    with many_bots([str(tmp_path / "loops.py")], RunMode(), hand_ins=True) as ((bot,), _):
        report = await grade_one(bot, courses, factory.options.rules)
    assert all(each.reason.startswith("thought for more") for each in report.runs)
    assert ["not run" in each.reason for each in report.runs] == [False] * 3 + [True]


def test_a_mouse_that_draws_a_lot_and_never_exits_is_scored_on_each_maze(tmp_path):
    (tmp_path / "mazes").mkdir()
    rows = [
        "+---+---+---+",
        "|           |",
        "+   +   +   +",
        "|           |",
        "+   +   +   +",
        "|           |",
    ]
    (tmp_path / "mazes" / "open.txt").write_text("\n".join([*rows, rows[0]]))
    (tmp_path / "mazes" / "shut.txt").write_text("\n".join([*rows[:4], rows[0], rows[5], rows[0]]))
    (tmp_path / "mouse.py").write_text(
        "def ask(line): print(line, flush=True); input()\n"
        "print('setText 0 0 some long words\\n' * 50_000 + 'a log line')\n"
        "for line in ('moveForward', 'turnRight', 'moveForward'): ask(line)\n"
        "while True: ask('wasReset')"
    )
    bot = f"mms:{sys.executable} mouse.py"
    done = run("maze-lab", "mouse", bot, "--maze", "mazes", "--json", cwd=tmp_path)
    scores = [
        (row["maze"], row["solved"], row["score"], row["best_run_turns"])
        for row in json.loads(done.stdout)
    ]
    assert (scores, done.returncode) == (
        [("open.txt", True, 5.5, 1), ("shut.txt", False, 2000, None)],
        1,
    )
    raced = run(
        "maze-lab",
        "arena",
        bot,
        "--maze",
        "mazes/open.txt",
        "--micromouse",
        "--races",
        1,
        "--json",
        cwd=tmp_path,
    )
    assert json.loads(raced.stdout)["bots"][0]["finishes"] == 1
