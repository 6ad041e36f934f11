import json

from tests.support.commands import complaint, run
from tests.support.terminal import Terminal

SHUT = "#####\n#S#E#\n#####\n"


def solved(*args):
    return json.loads(run("maze-lab", "solve", *args, "--json").stdout)


def test_what_generate_prints_reads_back_as_the_same_maze(tmp_path):
    options = ("--algorithm", "wilson", "--size", "20x10", "--loops", 0.5, "--seed", 0)
    made = run("maze-lab", "generate", *options)
    (tmp_path / "maze.txt").write_text(made.stdout)
    assert "from seed 0: 21 x 11 tiles" in made.stderr
    assert solved(tmp_path / "maze.txt") | {"read": ""} == solved(*options) | {"read": ""}


def test_json_has_the_figures():
    figures = solved("classic", "--solver", "dfs")
    assert figures.pop("read").startswith("Read classic as a tile grid")
    assert figures == {
        **{"width": 11, "height": 11, "start": [1, 1], "goals": [[9, 1]], "solver": "dfs"},
        **{"solved": True, "route": 30, "visited": 33, "forward": 32, "backtracks": 2},
    }


def test_with_no_terminal_the_animation_prints_the_result():
    done = run("maze-lab", "solve", "classic", "--animate")
    assert (done.returncode, done.stdout.count("*")) == (0, 29)
    assert "a route of 30 moves" in done.stdout


def test_no_route_is_status_1_and_a_bad_file_status_2(tmp_path):
    (tmp_path / "shut.txt").write_text(SHUT)
    (tmp_path / "empty.txt").touch()
    done = run("maze-lab", "solve", tmp_path / "shut.txt", "--json")
    assert "no route" in complaint(done, 1)
    assert json.loads(done.stdout).items() >= {"solved": False, "route": None}.items()
    assert "empty" in complaint(run("maze-lab", "solve", tmp_path / "empty.txt"), 2)


def test_the_animation_pauses_steps_speeds_up_and_switches_solver():
    with Terminal("maze-lab", "solve", "classic", "--solver", "dfs", "--animate") as lab:
        lab.wait_for(r"(?s)exit 9,1.* 0 +2 +4 .*10██")
        lab.type(" rnnn")
        lab.wait_for("dfs +Steps: 3 +at 1,4 .* paused")
        assert lab.text.count("·") == 3
        lab.type("++++ ")
        lab.wait_for("Steps: 34 .* found: 30 moves")
        assert lab.text.count("x ") == 2
        lab.type("s")
        lab.wait_for("dijkstra .* found: 30 moves")
        lab.type("q")
        assert lab.wait_for_exit() == 0
        assert lab.last_words[-1].startswith("dijkstra found a route of 30 moves")


def test_the_animation_says_when_there_is_no_route(tmp_path):
    (tmp_path / "shut.txt").write_text(SHUT)
    with Terminal("maze-lab", "solve", tmp_path / "shut.txt", "--animate") as lab:
        lab.wait_for("no route")
        lab.type("q")
        assert lab.wait_for_exit() == 1


def test_solve_gives_the_best_order_of_the_gems(tmp_path):
    (tmp_path / "dots.lay").write_text("%%%%%%%%\n%.  P .%\n%%%%%%%%")
    line = ("maze-lab", "solve", tmp_path / "dots.lay", "--gems", "all")
    solved = json.loads(run(*line, "--json").stdout)
    assert (solved["route"], solved["gems"]) == (7, [[6, 1], [1, 1]])
    assert "7 steps. Its gems: 6,1 -> 1,1" in run(*line).stdout


def test_a_guess_is_shown_on_standard_error_even_when_an_end_is_refused(tmp_path):
    (tmp_path / "gap.txt").write_text("#####\n#S# #\n#   #\n### #\n")
    done = run("maze-lab", "solve", tmp_path / "gap.txt", "--json")
    assert json.loads(done.stdout)["route"] == 4
    assert "5 x 4 tiles, start 1,1, goal 3,3, beginning\n#####\n#S#.#\n" in done.stderr
    done = run("maze-lab", "generate", "--maze", tmp_path / "gap.txt", "--start", "0,0")
    assert (done.returncode, "is a guess" in done.stderr) == (2, True)
    assert run("maze-lab", "solve", "classic").stderr == ""
    done = run("maze-server", "--port", 0, "--maze", tmp_path / "gap.txt", "--start", "0,0")
    assert (done.returncode, "is a guess" in done.stderr) == (2, True)


def test_solvers_are_animated_side_by_side():
    with Terminal("maze-lab", "solve", "classic", "--compare", "--animate", size=(160, 40)) as lab:
        lab.type("++++++")
        lab.wait_for("all done")
        assert lab.text.count(", route 30") == lab.text.count("@") == 5
