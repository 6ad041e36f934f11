from hypothesis import example, given
from hypothesis import strategies as st

from maze_shared.mazes.files.reader import read_maze_file
from maze_shared.mazes.files.writer import describe, maze_text
from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.grid import Maze
from maze_shared.mazes.search import search
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from tests.support.mazes import maze

places = st.sampled_from(["centre", "random", "farthest"])
options = st.builds(
    RaceOptions,
    size=st.sampled_from([(5, 3), (3, 5), (5, 5), (15, 9)]),
    algorithm=st.sampled_from(list(GENERATORS)),
    loops=st.floats(0, 1),
    start=places,
    goal=places,
)


def read_back(text):
    drawing = read_maze_file(text.encode())
    grid = drawing.grid
    return Maze(grid.width, grid.height, grid.tiles, *drawing.start, drawing.goals, drawing.gems)


@given(options, st.integers(0, 2**53))
@example(RaceOptions(micromouse=True), 0)
def test_a_generated_maze_reads_back_with_or_without_its_route(options, seed):
    made = CourseFactory.of(options).maze(seed)
    assert read_back(maze_text(made)) == made
    assert read_back(maze_text(made, search(made).finish().path())) == made


@given(st.permutations("SEE####     "), st.sampled_from([1, 2, 3, 4, 6, 12]))
@example(list(" E####E S   "), 2)
def test_a_maze_with_an_open_border_reads_back(glyphs, width):
    drawn = maze(*("".join(glyphs[at : at + width]) for at in range(0, 12, width)))
    assert read_back(maze_text(drawn)) == drawn


@given(st.permutations("SE$$###" + " " * 13), st.sampled_from([1, 2, 4, 5, 10, 20]))
@example(list("SE$$" + " " * 16), 5)
@example(list("  #$#" + "## ##" + "#S E#" + "#####"), 5)
def test_gems_read_back_wherever_they_lie(glyphs, width):
    drawn = maze(*("".join(glyphs[at : at + width]) for at in range(0, 20, width)))
    assert read_back(maze_text(drawn)) == drawn


def test_the_route_is_drawn_between_the_marks():
    drawn = maze("#######", "# S  E#", "#######")
    assert maze_text(drawn, search(drawn).finish().path()) == "#######\n# S**E#\n#######"


def test_a_description_lists_only_the_first_goals():
    assert describe(maze("SEEEEEE")) == "7 x 1 tiles, start 0,0, goals 1,0 2,0 3,0 4,0 and 2 more"
