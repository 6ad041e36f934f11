import pytest

from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.search import Search, breadth_first, reachable
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.options.room_options import RoomOptions
from maze_shared.options.settings import parse_settings, public_settings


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


GEM_FILE = "#########\n#S     E#\n# #######\n#  $#####\n#########"
GLYPH_FILE = "#######\n#o  #X#\n#    z#\n#######"


@pytest.fixture
def of_file(tmp_path):
    def read(text, **options):
        (tmp_path / "maze.txt").write_text(text)
        return factory(maze=tmp_path / "maze.txt", **options)

    return read


def changed(opened, **changes):
    """As when a room's host changes its settings."""
    return opened.with_options(opened.options.changed(changes))


@pytest.mark.parametrize(
    ("options", "gems", "route"),
    [
        ({}, [(3, 3)], 14),
        ({"gems": 1}, [(3, 3)], 14),
        ({"gems": 0}, [], 6),
        ({"gems": "all"}, [(7, 1), (3, 3)], 14),
        ({"start": "3,3"}, [], 10),
        ({"goal": "$"}, [], 4),
    ],
)
def test_a_files_gems_need_no_seed(of_file, options, gems, route):
    course = of_file(GEM_FILE, **options).course(1)
    assert [course.maze.point(gem) for gem in course.maze.gems] == gems
    assert (course.shortest, course.seed) == (route, None)


def test_another_number_of_gems_is_scattered_as_if_the_file_had_none(of_file):
    scattered = of_file(GEM_FILE, gems=2).course(1)
    assert (len(scattered.maze.gems), scattered.seed) == (2, 1)
    assert scattered == of_file(GEM_FILE.replace("$", " "), gems=2).course(1)


def test_a_room_shows_a_files_gems_and_can_drop_them(of_file):
    opened = of_file(GEM_FILE)
    assert public_settings(opened.options, RoomOptions())["gems"] == 1
    assert changed(opened, fog=2).maze(1).gems == opened.maze(1).gems
    assert changed(opened, gems=0).maze(1).gems == ()


def test_a_mode_with_no_goal_leaves_a_files_gems_out(of_file):
    rush = of_file(GEM_FILE, mode="rush")
    assert (rush.maze(1).gems, rush.options.gems) == ((), 0)


def test_a_gem_that_is_walled_in_is_named_as_the_cause(of_file):
    with pytest.raises(CommandError, match=r"a gem that no route reaches.*--gems 0"):
        of_file("#S E#$#").course(1)


def test_a_glyph_is_shown_to_nobody_and_holds_while_the_file_does(of_file):
    opened = of_file(GLYPH_FILE, start="O", goal="x")
    assert public_settings(opened.options, RoomOptions()).keys().isdisjoint({"start", "goal"})
    maze = changed(opened, fog=2).maze(1)
    assert (maze.point(maze.start), maze.goal_points()) == ((1, 1), [(5, 1)])
    swapped = factory(maze="classic", start="!", goal="@")
    assert changed(swapped, fog=2).maze(1).goal_points() == [(1, 1)]


def test_how_a_file_is_read_reaches_no_other_maze(of_file):
    opened = of_file(GLYPH_FILE.replace("#", "w"), start="o", goal="x", wall="w", format="grid")
    assert changed(opened, size=(9, 9)).maze(1) == factory(size="9x9").maze(1)
    assert changed(opened, maze="classic").maze(1) == factory(maze="classic").maze(1)


@pytest.mark.parametrize("end", ["start", "goal"])
def test_a_glyph_needs_a_file_and_cannot_be_sent_to_a_server(end):
    with pytest.raises(BadInput, match=f"--{end} takes a glyph only with a maze file"):
        factory(**{end: "X"})
    with pytest.raises(BadInput, match=f"--{end} takes X,Y or one of centre, random, farthest$"):
        parse_settings({end: "X"}, {}, limited=False)
