import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_shared.mazes.grid import FLOOR
from maze_shared.rules.step import Racer
from tests.support.mazes import maze

CROSS = maze(
    "#####",
    "## ##",
    "# S #",
    "## E#",
    "#####",
)


@pytest.mark.parametrize(
    ("steps", "position", "trail", "last_refusal"),
    [
        ("N", (2, 1), "N", None),
        ("E", (3, 2), "E", None),
        ("S", (2, 3), "S", None),
        ("W", (1, 2), "W", None),
        ("NS", (2, 2), "NS", None),
        ("NU", (2, 2), "", None),
        ("NSU", (2, 1), "N", None),
        ("NN", (2, 1), "N", "wall"),
        ("NNU", (2, 2), "", None),
        ("U", (2, 2), "", "no_trail"),
        ("NUU", (2, 2), "", "no_trail"),
    ],
)
def test_where_steps_lead(steps, position, trail, last_refusal):
    racer = Racer(CROSS)
    refusals = [racer.take(step) for step in steps]
    assert (racer.position, racer.trail.decode(), racer.moves) == (position, trail, len(trail))
    assert refusals[-1] == last_refusal


@pytest.mark.parametrize("steps", ["N", "W", "EE", "SS", "SW"])
def test_outside_the_maze_is_wall(steps):
    racer = Racer(maze("S ", " E"))
    assert [racer.take(step) for step in steps][-1] == "wall"


@pytest.mark.parametrize(("steps", "finished"), [("W", True), ("E", False), ("EE", True)])
def test_any_goal_finishes(steps, finished):
    racer = Racer(maze("ES E"))
    for step in steps:
        racer.take(step)
    assert racer.finished == finished


@given(st.text("NESWU", max_size=60))
def test_enough_undos_regain_the_start_from_anywhere(steps):
    racer = Racer(CROSS)
    for step in steps:
        racer.take(step)
        assert CROSS.kind(racer.tile) == FLOOR
    assert not any(racer.take("U") for _ in range(racer.moves))
    assert (racer.position, racer.moves) == ((2, 2), 0)


def test_a_goal_is_floor_until_every_gem_is_held_and_an_undo_keeps_them():
    racer = Racer(maze("SE$"))
    seen = [(racer.take(step), racer.held, racer.picked_up, racer.finished)[1:] for step in "EEU"]
    assert seen == [(0, False, False), (1, True, False), (1, False, True)]
