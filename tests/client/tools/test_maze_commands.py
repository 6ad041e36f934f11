import json
from subprocess import CompletedProcess
from xml.etree import ElementTree

import pytest

from maze_client.tools.cli import main
from tests.support.commands import complaint, run
from tests.support.terminal import Terminal

SHUT = "#####\n#S#E#\n#####\n"


@pytest.fixture
def lab(monkeypatch, capsys):
    """Runs `maze-lab` in this process."""

    def run_lab(*args):
        monkeypatch.setattr("sys.argv", ["maze-lab", *map(str, args)])
        with pytest.raises(SystemExit) as ended:
            main()
        return CompletedProcess(args, ended.value.code, *capsys.readouterr())

    return run_lab


@pytest.fixture
def solved(lab):
    return lambda *args: json.loads(lab("solve", *args, "--json").stdout)


def test_what_generate_prints_reads_back_as_the_same_maze(lab, solved, tmp_path):
    options = ("--algorithm", "wilson", "--size", "20x10", "--loops", 0.5, "--seed", 0)
    made = lab("generate", *options)
    (tmp_path / "maze.txt").write_text(made.stdout)
    assert "from seed 0: 21 x 11 tiles" in made.stderr
    assert solved(tmp_path / "maze.txt") | {"read": ""} == solved(*options) | {"read": ""}


def test_json_has_the_figures(solved):
    figures = solved("classic", "--solver", "dfs")
    assert figures.pop("read").startswith("Read classic as a tile grid")
    assert figures == {
        **{"width": 11, "height": 11, "start": [1, 1], "goals": [[9, 1]], "solver": "dfs"},
        **{"solved": True, "route": 30, "visited": 33, "forward": 32, "backtracks": 2},
    }


def test_with_no_terminal_the_animation_prints_the_result(lab):
    done = lab("solve", "classic", "--animate")
    assert (done.returncode, done.stdout.count("*")) == (0, 29)
    assert "a route of 30 moves" in done.stdout


def test_no_route_is_status_1_and_a_bad_file_status_2(lab, tmp_path):
    (tmp_path / "shut.txt").write_text(SHUT)
    (tmp_path / "empty.txt").touch()
    done = lab("solve", tmp_path / "shut.txt", "--json")
    assert "no route" in complaint(done, 1)
    assert json.loads(done.stdout).items() >= {"solved": False, "route": None}.items()
    assert "empty" in complaint(lab("solve", tmp_path / "empty.txt"), 2)


def test_the_animation_pauses_steps_speeds_up_and_switches_solver():
    with Terminal("maze-lab", "solve", "classic", "--solver", "dfs", "--animate") as lab:
        lab.wait_for(r"(?s)exit 9,1.* 0 +1 +2 .*10██.*· its route +\+ waiting +x visited")
        lab.type(" rnnn")
        lab.wait_for("dfs +Steps: 3 +at 1,4 .* paused")
        assert lab.text.count("●") == 3
        lab.type("++++ ")
        lab.wait_for("Steps: 34 .* found: 30 moves")
        assert "".join(lab.lines[:-2]).count("x ") == 2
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


def test_solve_gives_the_best_order_of_the_gems(lab, tmp_path):
    (tmp_path / "dots.lay").write_text("%%%%%%%%\n%.  P .%\n%%%%%%%%")
    line = ("solve", tmp_path / "dots.lay", "--gems", "all")
    figures = json.loads(lab(*line, "--json").stdout)
    assert (figures["route"], figures["gems"]) == (7, [[6, 1], [1, 1]])
    assert "7 steps. Its gems: 6,1 -> 1,1" in lab(*line).stdout


def test_a_guess_is_shown_on_standard_error_even_when_an_end_is_refused(lab, tmp_path):
    (tmp_path / "gap.txt").write_text("#####\n#S# #\n#   #\n### #\n")
    done = lab("solve", tmp_path / "gap.txt", "--json")
    assert json.loads(done.stdout)["route"] == 4
    assert "5 x 4 tiles, start 1,1, goal 3,3, beginning\n#####\n#S#.#\n" in done.stderr
    done = lab("generate", "--maze", tmp_path / "gap.txt", "--start", "0,0")
    assert (done.returncode, "is a guess" in done.stderr) == (2, True)
    assert lab("solve", "classic").stderr == ""
    done = run("maze-server", "--port", 0, "--maze", tmp_path / "gap.txt", "--start", "0,0")
    assert (done.returncode, "is a guess" in done.stderr) == (2, True)


def test_solvers_are_animated_side_by_side():
    with Terminal("maze-lab", "solve", "classic", "--compare", "--animate", size=(160, 40)) as lab:
        lab.type("++++++")
        lab.wait_for("all done")
        assert lab.text.count(", route 30") == "".join(lab.lines[:-2]).count("@") == 5


def test_solvers_are_compared_and_drawn(lab, solved, tmp_path):
    picture = tmp_path / "a.png"
    made = lab("generate", "--seed", 1, "--output", picture)
    solvers = solved(picture, "--compare", "--output", tmp_path / "b.svg")["solvers"]
    route = solved("--seed", 1)["route"]
    assert (made.stdout, [row["route"] for row in solvers]) == ("", [route] * 5)
    captions = [text.text for text in ElementTree.parse(tmp_path / "b.svg").findall("{*}text")]
    assert captions == [f"{r['solver']}: route {route}, visited {r['visited']}" for r in solvers]
    assert "the maze itself" in lab("solve", picture, "--output", picture).stderr
    assert "an SVG" in complaint(lab("solve", tmp_path / "b.svg"), 2)


@pytest.mark.parametrize("command", ["generate", "solve"])
def test_gems_come_back_from_text_and_from_a_picture(lab, solved, tmp_path, command):
    options = ("--size", "15x11", "--gems", 3, "--seed", 2)
    (tmp_path / "maze.txt").write_text(lab(command, *options).stdout)
    lab(command, *options, "--output", tmp_path / "maze.png")
    wanted = solved(*options) | {"read": ""}
    assert len(wanted["gems"]) == 3
    assert solved(tmp_path / "maze.txt") | {"read": ""} == wanted
    assert solved(tmp_path / "maze.png") | {"read": ""} == wanted


def test_a_solver_is_run_on_a_file_with_gems_only_without_them(lab, solved, tmp_path):
    (tmp_path / "gem.txt").write_text("#######\n#$ S E#\n#######\n")
    assert "--gems 0" in complaint(lab("solve", tmp_path / "gem.txt", "--solver", "dfs"), 2)
    assert solved(tmp_path / "gem.txt", "--solver", "astar", "--gems", 0)["route"] == 2


def test_a_refusal_names_the_glyph_that_settles_the_goal(lab, solved, tmp_path):
    (tmp_path / "open.txt").write_text("......\n.S.#..\n...#X.\n......\n")
    assert "1 of 'X'" in complaint(lab("solve", tmp_path / "open.txt"), 2)
    assert solved(tmp_path / "open.txt", "--goal", "X")["goals"] == [[4, 2]]
