import csv
import json
import sys

import pytest

from maze_shared.bots.limits import THINKING_SECONDS
from tests.support.commands import PATIENT_WITH_BOTS, complaint, run

CLASSIC = ("--maze", "classic", "--seed", 1)
# Only a bot that would never answer is given a short time, so no slowness can change its reason.
SHORT_LIMITS = {
    "thought for more than 0.2 s": {"maze_client.tools.arena.THINKING_SECONDS": 0.2},
    "waits for a reply to 'jump'": {"maze_client.bot.mms.racing._STRAY_LINE_SECONDS": 0.1},
}


def lab(*args, limits=None, **options):
    return run("maze-lab", *args, limits=PATIENT_WITH_BOTS | (limits or {}), **options)


def arena(*args, limits=None):
    done = lab("arena", *args, "--json", limits=limits)
    assert done.returncode == 0, done.stderr
    return {bot["name"]: bot for bot in json.loads(done.stdout)["bots"]}


def test_the_figures_follow_the_rules():
    bots = arena("dfs", "astar", "floodfill", "--bots", "astar@10", "--races", 2, *CLASSIC)
    wins = {name: bot["wins"] for name, bot in bots.items()}
    assert wins == {"astar": 2, "floodfill": 2, "dfs": 0, "astar 2": 0}
    assert (bots["dfs"]["mean_steps"], bots["dfs"]["mean_ratio"]) == (34, 1.133)


def test_the_same_seed_prints_the_same_even_for_a_random_bot(tmp_path):
    code = "import random\ndef step(view):\n    return random.choice(list({*view.exits()}))\n"
    (tmp_path / "dice.py").write_text(code)
    line = ("arena", tmp_path / "dice.py", "--size", "7x7", "--fog", 1, "--races", 3, "--seed")
    first, other = (lab(*line, seed).stdout for seed in (1, 2))
    again = lab(*line, 1, fresh=True).stdout  # a new Python orders its sets in another way
    assert first == again
    assert first.splitlines()[1:] != other.splitlines()[1:]


def test_under_fog_a_bot_is_not_given_the_maze(tmp_path):
    code = """
import gc
def step(view):
    grids = [o.tiles for o in gc.get_objects() if type(o).__name__ == "Maze"]
    raise SystemExit(max(sum(kind != 2 for kind in tiles) for tiles in grids))
"""
    (tmp_path / "peek.py").write_text(code)
    (failure,) = arena(tmp_path / "peek.py", "--fog", 1, "--races", 1, *CLASSIC)["peek"]["failures"]
    assert failure == {"seed": 1, "reason": "crashed: SystemExit: 9"}


@pytest.mark.parametrize(
    ("kind", "code", "reason"),
    [
        ("python", "raise KeyError('lost')", "crashed: KeyError: 'lost'"),
        ("python", "pass", "returned None"),
        ("python", "import os; os._exit(3)", "crashed before the goal, with exit status 3"),
        ("python", "while True: pass", "thought for more than 0.2 s"),
        ("python", "return ''", "thought for more than 0.2 s"),
        ("python", "while True: print('x' * 9999)", "flooded its output"),
        ("python", "return 'N'", "did not arrive in time"),
        ("mms", "while True: print('setColor 0 0 G')", "thought for more than 0.2 s"),
        ("mms", "while True: print('x' * 9999, end='')", "flooded its output"),
        ("mms", "print('turnLeft45', flush=True); input()", "no diagonals"),
        ("mms", "print('jump', flush=True); input()", "waits for a reply to 'jump'"),
        ("mms", "print('mazeWidth')", "stopped before the goal"),
    ],
)
def test_a_bad_bot_loses_with_its_reason_and_the_race_goes_on(tmp_path, kind, code, reason):
    path = tmp_path / "bad.py"
    path.write_text(code if kind == "mms" else f"def step(view):\n    {code}\n")
    bad = f"mms:{sys.executable} {path}" if kind == "mms" else path
    dfs, loser = arena(bad, "dfs", "--races", 1, *CLASSIC, limits=SHORT_LIMITS.get(reason)).values()
    assert (dfs["wins"], loser["finishes"]) == (1, 0)
    assert reason in loser["failures"][0]["reason"]


def test_a_step_may_take_the_two_seconds_that_the_docs_promise():
    assert THINKING_SECONDS == 2


def test_saved_races_verify_and_are_never_overwritten(tmp_path):
    (tmp_path / "=1+1.py").write_text(
        "def step(view):\n    return 'S' if view.position[1] < 4 else 0"
    )
    line = (
        "arena",
        tmp_path / "=1+1.py",
        "dfs",
        "--races",
        2,
        *CLASSIC,
        "--save",
        tmp_path / "out",
    )
    rows = list(csv.DictReader(lab(*line, "--csv").stdout.splitlines()))
    assert [(row["name"], row["failures"]) for row in rows] == [("dfs", "0"), ("'=1+1", "2")]
    verified = lab("replay", tmp_path / "out" / "seed-2.mazereplay", "--verify")
    assert (verified.returncode, verified.stdout.splitlines()[2].split()[-1]) == (0, "3")
    assert "already there" in complaint(lab(*line), 2)
