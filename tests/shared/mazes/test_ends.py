import pytest

from maze_shared.errors import BadInput
from maze_shared.mazes.ends import floor_tile, place_ends
from maze_shared.mazes.seeded_random import SeededRandom
from tests.support.mazes import maze

# S and E are two pockets that nothing can reach.
HOOK = maze(
    "#########",
    "#S#   #E#",
    "### # ###",
    "#   #   #",
    "#########",
)


def ends(start, goal, seed=0):
    def settled(end):
        return end if isinstance(end, str) else floor_tile(HOOK, end, "--start")

    placed = place_ends(HOOK, settled(start), settled(goal), SeededRandom(seed))
    return placed.point(placed.start), *placed.goal_points()


@pytest.mark.parametrize(
    ("start", "goal", "placed"),
    [
        ("farthest", "farthest", ((7, 3), (1, 3))),
        ((3, 3), "farthest", ((3, 3), (7, 3))),
        ("farthest", (5, 1), ((1, 3), (5, 1))),
        ("centre", (7, 3), ((4, 1), (7, 3))),
        ((4, 1), "centre", ((4, 1), (3, 2))),
        ("centre", "centre", ((4, 1), (3, 2))),
        ("farthest", "centre", ((1, 3), (4, 1))),
    ],
)
def test_where_the_ends_go(start, goal, placed):
    assert ends(start, goal) == placed


def test_a_random_goal_is_any_reachable_tile_but_the_start():
    goals = {ends((1, 3), "random", seed)[1] for seed in range(100)}
    assert goals == {(2, 3), (3, 3), (3, 2), (3, 1), (4, 1), (5, 1), (5, 2), (5, 3), (6, 3), (7, 3)}


def test_two_random_ends_differ_and_avoid_the_pockets():
    for seed in range(50):
        assert len(set(ends("random", "random", seed)) - {(1, 1), (7, 1)}) == 2


@pytest.mark.parametrize(
    ("start", "goal", "cause"),
    [
        ((9, 1), "farthest", "--start 9,1 is outside the maze.* to 8,4"),
        ((2, 1), "farthest", "--start 2,1 is in a wall"),
        ((3, 1), (3, 1), "the start is also a goal"),
        ((1, 1), "random", "no other floor tile within reach"),
    ],
)
def test_ends_that_cannot_be(start, goal, cause):
    with pytest.raises(BadInput, match=cause):
        ends(start, goal)
