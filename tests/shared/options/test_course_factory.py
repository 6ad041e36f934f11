import pytest

from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.search import Search, breadth_first, reachable
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options


def factory(**options):
    return CourseFactory.of(parse_options(options))


def test_seed_0_is_a_seed_like_any_other():
    fixed = factory(seed=0)
    assert (fixed.varies, fixed.next_seed(), fixed.course(0).seed) == (False, 0, 0)


def test_fresh_seeds_are_too_large_to_search_for():
    seeds = {factory().next_seed() for _ in range(64)}
    assert len(seeds) == 64
    assert max(seeds).bit_length() == 53


@pytest.mark.parametrize(
    ("options", "varies", "seed_shown"),
    [
        ({}, True, 5),
        ({"maze": "classic"}, False, None),
        ({"maze": "classic", "goal": "random"}, True, 5),
        ({"maze": "classic", "start": "random", "seed": 5}, False, 5),
    ],
)
def test_a_seed_is_shown_only_where_it_matters(options, varies, seed_shown):
    assert (factory(**options).varies, factory(**options).course(5).seed) == (varies, seed_shown)


@pytest.mark.parametrize("seed", range(5))
def test_the_ends_default_to_the_two_tiles_farthest_apart(seed):
    course = factory(size="11x9").course(seed)
    searches = [
        Search(breadth_first, course.maze, [tile], ()).finish()
        for tile in reachable(course.maze, [course.maze.start])
    ]
    assert course.shortest == max(len(search.path()) - 1 for search in searches)


def test_an_end_must_be_floor_for_every_seed_that_may_come():
    with pytest.raises(BadInput, match="--goal 2,1 can be in a wall"):
        factory(goal="2,1")
    assert factory(goal="2,1", size="5x3", seed=1).maze(1).goal_points() == [(2, 1)]


def test_an_option_moves_one_of_a_files_ends_and_leaves_the_other():
    moved = factory(maze="classic", start="7,1")
    assert moved.summary(moved.maze(0), 0) == (
        "Read classic as a tile grid, marks @ and !: 11 x 11 tiles, start 7,1, goal 9,1"
    )


def test_a_file_is_read_once(tmp_path):
    file = tmp_path / "maze.txt"
    file.write_text("#S E#")
    read = factory(maze=file)
    file.unlink()
    assert (read.size, read.course(0).shortest) == ((5, 1), 2)


def test_a_maze_with_no_route_is_no_course(tmp_path):
    file = tmp_path / "sealed.txt"
    file.write_text("#S#E#")
    with pytest.raises(
        CommandError, match=r"sealed\.txt has no route.*start 1,0, goal 3,0"
    ) as refusal:
        factory(maze=file).course(0)
    assert refusal.value.status == 1
