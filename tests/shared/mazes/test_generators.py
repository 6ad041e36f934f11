import hashlib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_shared.mazes.files.writer import maze_text
from maze_shared.mazes.generators import GENERATORS
from maze_shared.mazes.grid import FLOOR, WALL
from maze_shared.mazes.search import reachable
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options

every_algorithm = pytest.mark.parametrize("algorithm", GENERATORS)
seeds = st.integers(0, 2**63 - 1)
sizes = st.tuples(st.integers(3, 21), st.integers(3, 21)).filter(lambda size: max(size) > 3)

# Prim, backtracker, Kruskal and Wilson. People share seeds, so these may never change.
SEED_0 = """\
#############   #############   #############   #############
#   #       #   #         #E#   #       #  S#   #         #S#
# # # ### # #   ### ##### # #   # ### # # ###   # ### # ### #
#E#     # # #   #   #   # # #   # #   # # # #   #   # #   # #
##### ### ###   # ### # # # #   # # ### # # #   # ##### ### #
#       #  S#   #     #S#   #   #E# #       #   #    E#     #
#############   #############   #############   #############
"""


def make(seed, **options):
    return CourseFactory.of(parse_options(options)).maze(seed)


def floor(maze):
    return [tile for tile, kind in enumerate(maze.tiles) if kind == FLOOR]


def dead_ends(maze):
    return sum(len(maze.exits(tile)) == 1 for tile in floor(maze))


def is_walled_in_and_connected(maze):
    width, tiles = maze.width, maze.tiles
    border = tiles[:width] + tiles[-width:] + tiles[::width] + tiles[width - 1 :: width]
    return set(border) == {WALL} and sorted(reachable(maze, [maze.start])) == floor(maze)


@every_algorithm
@given(sizes, seeds)
def test_every_maze_is_perfect(algorithm, size, seed):
    maze = make(seed, algorithm=algorithm, size="{}x{}".format(*size))
    assert (maze.width, maze.height) == (size[0] | 1, size[1] | 1)
    assert is_walled_in_and_connected(maze)
    cells = (maze.width // 2) * (maze.height // 2)
    assert len(floor(maze)) == 2 * cells - 1
    assert sum(len(maze.exits(tile)) for tile in floor(maze)) == 2 * (len(floor(maze)) - 1)


@every_algorithm
def test_the_seed_decides_the_maze(algorithm):
    mazes = [make(seed, algorithm=algorithm) for seed in (0, 1, 2**32, 0, 1, 2**32)]
    assert mazes[:3] == mazes[3:]
    assert len(set(mazes)) == 3


@every_algorithm
def test_the_widest_maze_is_carved_from_end_to_end(algorithm):
    assert is_walled_in_and_connected(make(1, algorithm=algorithm, size="1001x9"))


def test_seed_0_draws_these_mazes():
    names = ("prim", "backtracker", "kruskal", "wilson")
    drawn = [maze_text(make(0, algorithm=name, size="13x7")).split("\n") for name in names]
    assert ["   ".join(rows) for rows in zip(*drawn, strict=True)] == SEED_0.splitlines()


@pytest.mark.parametrize(
    ("seed", "options", "digest"),
    [
        (1, {"algorithm": "prim"}, "0dc3f37076a10a3f"),
        (2**53 - 1, {"algorithm": "prim"}, "ba1ceadf2dc8a348"),
        (1, {"algorithm": "backtracker"}, "0ec0aee047eaef79"),
        (2**53 - 1, {"algorithm": "backtracker"}, "0ab0c2f0d1ccb31c"),
        (1, {"algorithm": "kruskal"}, "b2b7e821008e8dd8"),
        (2**53 - 1, {"algorithm": "kruskal"}, "8d3486432ba5ba44"),
        (1, {"algorithm": "wilson"}, "9b7955884d5c23b7"),
        (2**53 - 1, {"algorithm": "wilson"}, "c53458765c4a1cbb"),
        (1, {"loops": 0.5}, "25c7baa04a8db687"),
        (1, {"start": "random", "goal": "random"}, "6fd0576f9999cc82"),
        (1, {"start": "centre"}, "5e193e936fdda41f"),
        (1, {"micromouse": True}, "4e625a823e78e6b7"),
    ],
)
def test_a_seed_gives_the_same_maze_for_good(seed, options, digest):
    assert hashlib.sha256(maze_text(make(seed, **options)).encode()).hexdigest()[:16] == digest


def test_wilson_makes_every_maze_about_equally_often():
    made = Counter(make(seed, algorithm="wilson", size="7x5").tiles for seed in range(1500))
    assert len(made) == 15  # the spanning trees of 3 x 2 cells
    assert 70 < min(made.values()) <= max(made.values()) < 130


@every_algorithm
@pytest.mark.parametrize("share", [0.25, 0.5, 1])
def test_loops_open_that_share_of_the_dead_ends(algorithm, share):
    perfect, looped = make(7, algorithm=algorithm), make(7, algorithm=algorithm, loops=share)
    assert set(floor(perfect)) < set(floor(looped))
    assert is_walled_in_and_connected(looped)
    assert dead_ends(looped) == pytest.approx(
        dead_ends(perfect) * (1 - share), abs=1.5 if share < 1 else 0
    )


def test_a_single_corridor_has_no_loop_to_open():
    assert make(0, size="9x3", loops=1) == make(0, size="9x3")


@given(st.sampled_from(list(GENERATORS)), st.sampled_from([0, 0.5, 1]), seeds)
def test_the_micromouse_preset_is_a_contest_maze(algorithm, loops, seed):
    maze = make(seed, micromouse=True, algorithm=algorithm, loops=loops)
    assert (maze.width, maze.height, maze.point(maze.start)) == (33, 33, (1, 31))
    assert maze.exits(maze.start) == [maze.beside(maze.start, "N")]
    assert maze.goal_points() == [(15, 15), (17, 15), (15, 17), (17, 17)]
    assert [row[15:18] for row in maze_text(maze).split("\n")[15:18]] == ["E E", " # ", "E E"]
    assert is_walled_in_and_connected(maze)
