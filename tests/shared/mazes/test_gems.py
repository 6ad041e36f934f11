import math
from dataclasses import replace
from itertools import combinations

import pytest

from maze_shared.errors import BadInput
from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.routes import Routes
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.support.mazes import shortest_route


def factory(**typed):
    return CourseFactory.of(parse_options(typed))


def test_a_seed_gives_the_same_gems_for_good():
    course = factory(gems=5).course(7)
    assert ([course.maze.point(gem) for gem in course.maze.gems], course.shortest) == (
        [(17, 3), (5, 5), (25, 7), (19, 15), (33, 19)],
        152,
    )


@pytest.mark.parametrize("algorithm", GENERATORS)
@pytest.mark.parametrize("loops", [0, 0.5])
def test_gems_are_spread_out_and_off_the_direct_route_of_the_same_maze(algorithm, loops):
    for seed in range(5):
        plain = factory(algorithm=algorithm, loops=loops).maze(seed)
        drawn = factory(algorithm=algorithm, loops=loops, gems=5).maze(seed)
        assert replace(drawn, gems=()) == plain
        assert not set(drawn.gems) & set(Routes(plain).finish().route(plain.start))
        assert min(math.dist(*map(drawn.point, pair)) for pair in combinations(drawn.gems, 2)) > 3
        assert len(shortest_route(drawn)) > len(shortest_route(plain))


def test_whether_they_fit_never_depends_on_the_seed():
    for seed in range(30):
        assert len(set(factory(size="7x7", algorithm="backtracker", gems=4).maze(seed).gems)) == 4
    with pytest.raises(BadInput, match="too small for --gems 5: it has room for 4"):
        factory(size="7x7", loops=1, gems=5)


def test_a_file_with_gems_has_a_seed_unless_they_are_its_goals(tmp_path):
    file = tmp_path / "dots.lay"
    file.write_text("%%%%%%%\n%. P .%\n%%%%%%%")
    course = factory(maze=file, gems="all").course(3)
    assert (course.shortest, course.seed, factory(maze="classic", gems=2).course(3).seed) == (
        6,
        None,
        3,
    )
    file.write_text("%" * 18 + "\n%P" + "." * 15 + "%\n" + "%" * 18)
    with pytest.raises(BadInput, match="up to 14 goals, and this maze has 15"):
        factory(maze=file, gems="all").course(0)
