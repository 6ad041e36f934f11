from hypothesis import given
from hypothesis import strategies as st

from maze_shared.replays.replay import Run
from maze_shared.replays.timeline import Timeline
from maze_shared.rules.step import TrailRacer
from tests.support.mazes import maze

YARD = maze("S   ", " #  ", "   E")


@given(st.text("NESWU", max_size=40))
def test_every_moment_is_as_it_would_be_after_walking_there(steps):
    timeline = Timeline(Run(1, "Ann", False, 0, steps, [1000] * len(steps)), YARD, 10)
    for taken in reversed(range(len(steps) + 1)):
        racer = TrailRacer(YARD, steps[:taken])
        assert timeline.steps_by(100 * taken) == timeline.steps_by(100 * taken + 99) == taken
        assert (timeline.tiles[taken], timeline.moves[taken]) == (racer.tile, racer.moves)
        assert timeline.trail(taken) == racer.on_trail
