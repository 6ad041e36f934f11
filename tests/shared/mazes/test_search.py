from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.mazes.grid import FLOOR, HEADINGS
from maze_shared.mazes.search import (
    BACK,
    SOLVERS,
    VISIT,
    Search,
    a_star,
    depth_first,
    reachable,
    search,
)
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from tests.support.mazes import maze

CLASSIC = CourseFactory.of(RaceOptions(maze="classic")).maze(0)

fields = st.permutations("SEE" + "#" * 13 + " " * 26).map(
    lambda glyphs: maze(*("".join(glyphs[at : at + 7]) for at in range(0, 42, 7)))
)


def nearest_goal(field):
    """The distance to it, found without any of the solvers."""
    floor = {field.point(tile) for tile, kind in enumerate(field.tiles) if kind == FLOOR}
    wet = {field.point(field.start)}
    for distance in range(len(floor)):
        if wet & set(field.goal_points()):
            return distance
        wet |= {(x + dx, y + dy) for x, y in wet for dx, dy in HEADINGS.values()} & floor
    return None


def test_depth_first_on_classic_goes_32_forward_and_2_back():
    done = search(CLASSIC, depth_first).finish()
    assert (len(done.order) - 1, done.backtracks, done.route) == (32, 2, 30)


def test_depth_first_tries_east_south_west_north_and_walks_back_to_the_start():
    cross = maze("#E#", " S ", "# #")
    events = depth_first(cross, [cross.start], cross.goals)
    walk = [(kind, cross.point(tile)) for kind, tile, _ in events]
    home = (BACK, (1, 1))
    assert walk == [
        *((VISIT, (1, 1)), (VISIT, (2, 1)), home),
        *((VISIT, (1, 2)), home, (VISIT, (0, 1)), home, (VISIT, (1, 0))),
    ]


@settings(max_examples=150)
@given(fields)
def test_every_solver_finds_a_route_if_there_is_one_and_three_find_the_shortest(field):
    shortest = nearest_goal(field)
    for name, solver in SOLVERS.items():
        done = search(field, solver).finish()
        assert done.found == (shortest is not None)
        assert len(set(done.order)) == len(done.order)
        if name not in ("dfs", "greedy"):
            assert done.route == shortest
        if done.found:
            path = done.path()
            assert (path[0], path[-1] in field.goals) == (field.start, True)
            assert all(onward in field.exits(tile) for tile, onward in pairwise(path))


def test_a_star_crosses_an_open_field_without_a_detour():
    field = maze("S     ", "      ", "      ", "     E")
    assert len(search(field, a_star).finish().order) == 9


@pytest.mark.parametrize("solver", SOLVERS.values())
def test_one_event_at_a_time_comes_to_the_same_end(solver):
    slow, fast = search(CLASSIC, solver), search(CLASSIC, solver).finish()
    while not slow.done:
        assert slow.route is None
        slow.advance(1)
    assert (slow.order, slow.path(), slow.route) == (fast.order, fast.path(), 30)


@pytest.mark.parametrize("solver", SOLVERS.values())
def test_a_route_may_be_longer_than_the_recursion_limit(solver):
    assert search(maze("S" + " " * 4999 + "E"), solver).finish().route == 5000


def test_reachable_tiles_come_in_the_order_of_a_breadth_first_search():
    for seed in range(20):
        maze = CourseFactory.of(RaceOptions(size=(15, 11), loops=0.5)).maze(seed)
        starts = [maze.start, *maze.goals]
        assert reachable(maze, starts) == Search(SOLVERS["bfs"], maze, starts, ()).finish().order
