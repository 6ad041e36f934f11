"""Which built-in search a student's is like."""

from functools import cache

import pytest

from maze_shared.bots.problem import Problem
from maze_shared.classroom.searches import SearchJudge, built_in_verdict, search_figures
from maze_shared.mazes.mud import scatter_mud
from maze_shared.mazes.search import SOLVERS
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.support.mazes import maze
from tests.support.searches import BREADTH_FIRST, TEXTBOOK, best_first

MUDDY = {"size": "25x17", "loops": 1, "mud": 0.3}


@cache
def mazes(mud, **options):
    factory = CourseFactory.of(parse_options(options))
    made = [factory.maze(seed) for seed in range(6)]
    return [(each, scatter_mud(each, mud, seed)) for seed, each in enumerate(made)]


def like(source, muddy_mazes):
    exec(source, names := {})
    verdicts = []
    for each, costs in muddy_mazes:
        judge = SearchJudge(each, costs)
        ends = each.point(each.start), each.goal_points()
        steps = names["search"](Problem((each.width, each.height), *ends, judge.expand))
        verdicts.append(judge.verdict(judge.route("".join(steps))))
    return search_figures(verdicts)["like"]


@pytest.mark.parametrize("ends", [{}, {"start": "random", "goal": "random"}], ids=["far", "random"])
@pytest.mark.parametrize("name", TEXTBOOK)
def test_every_textbook_way_of_writing_a_search_is_named(name, ends):
    likes = [like(source, mazes(**MUDDY, **ends)) for source in TEXTBOOK[name]]
    assert set(likes) == {name}


@pytest.mark.parametrize("name", SOLVERS)
def test_a_built_in_search_is_like_itself(name):
    verdicts = [built_in_verdict(name, *each) for each in mazes(**MUDDY)]
    assert search_figures(verdicts)["like"] == name


def test_asking_twice_about_a_tile_changes_nothing():
    twice = "done.add(point); problem.neighbours(point)"
    source = TEXTBOOK["astar"][1].replace("done.add(point)", twice)
    assert like(source, mazes(**MUDDY)) == "astar"


def test_a_guess_at_the_first_of_several_goals_will_do():
    assert like(TEXTBOOK["greedy"][0], mazes(0.3, loops=1, micromouse=True)) == "greedy"


def test_each_that_fits_is_named():
    assert like(BREADTH_FIRST, mazes(**MUDDY | {"mud": 0})) == "bfs or dijkstra"
    field = maze("#######", "#     #", "# S  E#", "#     #", "#######")
    assert like(TEXTBOOK["astar"][0], [(field, bytes([1]) * 35)]) == "dfs or greedy or astar"


@pytest.mark.parametrize("options", [MUDDY, {"size": "21x15", "mud": 0}], ids=["loops", "perfect"])
@pytest.mark.parametrize("f", ["g + 3 * (dx + dy)", "hash(onward) % 101"])
def test_a_search_that_fits_none_is_like_none(f, options):
    assert like(best_first(f), mazes(**options)) is None
