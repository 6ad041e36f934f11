"""The built-in levels tell right answers from wrong ones, and a teacher's own are checked."""

import pytest

from maze_shared.classroom import level_runs, run_ahead
from maze_shared.classroom.level_marking import mark_level
from maze_shared.classroom.levels import read_levels
from maze_shared.classroom.sandbox import Code
from maze_shared.errors import BadInput
from tests.support.bots import LEAST_VISITED
from tests.support.levels import MODELS, NEAREST_GEM, OWN_LEVEL, Unsandboxed
from tests.support.searches import TEXTBOOK, best_first

LEVELS = read_levels()
SEARCH_LEVELS = ("dfs", "bfs", "dijkstra", "astar")
SEEDS = [None, *(pytest.param(10**14 + 99 * n, marks=pytest.mark.slow) for n in range(12))]
_NEIGHBOURS = "problem.neighbours(point)"
_SHUFFLED = f"sorted({_NEIGHBOURS}, key=lambda _: __import__('random').random())"


@pytest.fixture
def mark(tmp_path, monkeypatch):
    monkeypatch.setattr(level_runs, "Sandbox", Unsandboxed)
    monkeypatch.setattr(run_ahead, "Sandbox", Unsandboxed)

    def marks(id, code, seed=None):
        (tmp_path / "code.py").write_text(code)
        return mark_level(LEVELS[id], Code(tmp_path, tmp_path, "code.py"), seed)

    return marks


@pytest.mark.parametrize("seed", SEEDS)
def test_each_model_earns_ten_points_and_each_starter_runs_and_earns_none(mark, seed):
    assert list(LEVELS) == list(MODELS)
    for id, level in LEVELS.items():
        assert (id, mark(id, MODELS[id], seed).points) == (id, 10)
        starter = mark(id, level.starter, seed)  # outside the sandbox, an error would be raised
        assert (id, starter.points, len(starter.runs)) == (id, 0, 1)
        assert all(check.advice and check.maze == 1 for check in starter.checks)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("search", TEXTBOOK)
def test_each_textbook_search_earns_its_own_level_in_full_and_no_other(mark, search, seed):
    for code in (*TEXTBOOK[search], TEXTBOOK[search][-1].replace(_NEIGHBOURS, _SHUFFLED)):
        in_full = [id for id in SEARCH_LEVELS if mark(id, code, seed).points == 10]
        assert in_full == [id for id in SEARCH_LEVELS if id == search], code


_SWAPPED = best_first("g + abs(onward[0] - goal[1]) + abs(onward[1] - goal[0])")


@pytest.mark.parametrize(
    ("id", "code", "maze", "words"),
    [
        ("east", 'def route(): return ["E"] * 9', 1, "took 9 steps, and the most allowed is 3"),
        ("corners", 'def route(): return list("EEE")', 1, "ended at 3,1, which is not the star"),
        ("wall", MODELS["corridor"], 1, "returned None"),
        ("corridor", "def step(view): return min(view.exits())", 1, "back and forth"),
        (
            "wall",
            LEAST_VISITED.replace("    return", "    if not view.memory:\n"
            "        view.memory[0] = 1\n        return min({*'NESW'} - {*exits})\n    return"),
            1,
            "walked into a wall",
        ),
        ("astar", best_first("g + 2 * (dx + dy)"), 2, "paid 30, and the most allowed is 26"),
        ("astar", best_first("g + 2 * math.hypot(dx, dy)"), 2, "paid 30"),
        ("astar", _SWAPPED, 1, "expanded"),
        ("dfs", MODELS["bfs"], 1, "that was found last"),
        ("fog", LEAST_VISITED, None, "In all it took"),
        ("gems", NEAREST_GEM, None, "the most allowed is"),
    ],
)  # fmt: skip
def test_a_wrong_answer_loses_points_on_a_maze_that_is_shown(mark, id, code, maze, words):
    marks = mark(id, code)
    failed = next(check for check in marks.checks if words in check.reason)
    assert marks.points < 10 and failed.advice
    assert failed.maze in [run.maze for run in marks.runs] and maze in (None, failed.maze)


def test_a_seed_gives_other_mazes():
    own, others = LEVELS["wall"].make_mazes(), LEVELS["wall"].make_mazes(10**14)
    assert len({each.course.maze.tiles for each in own + others}) == 10


def test_levels_are_in_the_order_of_their_numbers_however_they_were_saved(tmp_path):
    (tmp_path / "10-late.toml").write_bytes(OWN_LEVEL.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "9 Soon.toml").write_text(OWN_LEVEL, "utf-16")
    levels = read_levels(tmp_path)
    assert list(levels) == ["soon", "late"]
    assert levels["soon"].make_mazes() == levels["late"].make_mazes()


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("title =", "titel =", "unknown field `titel`"),
        ("points = 5", 'points = "5"', "at `checks[0].points`"),
        ('"arrives"', '"cost"', "at `checks[0].test`"),
        ('"arrives"', '"keeps_up"', "at `checks[0].like`"),
        ("points = 5", "points = 5\nmazes = [2]", "at `checks[0].mazes`"),
        ("#S.E#", "#S#E#", "no route leads from S to each gem and to E - at `mazes[0].drawing`"),
        ("#S.E#", "#S.E##", "row 2 has 6 tiles"),
        ("#S.E#", "#S..#", "one S, one E"),
        ("#S.E#", "#S~E#", "has mud - at `mazes[0]`"),
        ("[[mazes]]", '[[mazes]]\nalgorithm = "x"\n[[mazes]]', "at `mazes[0].algorithm`"),
        ("[[mazes]]", '[[mazes]]\nsize = "99x99"\n[[mazes]]', "at `mazes[0].size`"),
        ("[[mazes]]", "[[mazes]]\ncount = 5\n[[mazes]]", "5 at most - at `mazes`"),
        ('calls = "step"', "calls = step", "line 3"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, right, wrong, words):
    (tmp_path / "own.toml").write_text(OWN_LEVEL.replace(right, wrong))
    with pytest.raises(BadInput, match=r"own\.toml: ") as refusal:
        read_levels(tmp_path)
    assert words in str(refusal.value)
