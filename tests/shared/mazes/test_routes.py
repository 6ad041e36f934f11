from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.mazes.routes import Routes
from maze_shared.rules.step import Racer
from tests.support.mazes import maze, shortest_route


def by_brute_force(drawn, tile, held):
    """Breadth first, over every tile with every set of gems."""
    frontier, seen = [(tile, held, 0)], set()
    for tile, held, steps in frontier:
        if tile in drawn.gems:
            held |= 1 << drawn.gems.index(tile)
        if tile in drawn.goals and held == 2 ** len(drawn.gems) - 1:
            return steps
        if (tile, held) not in seen:
            seen.add((tile, held))
            frontier += ((near, held, steps + 1) for near in drawn.exits(tile))
    return None


@settings(max_examples=300)
@given(st.permutations("SEE$$$$$" + "#" * 8 + " " * 20), st.integers(0, 31))
def test_the_best_route_is_the_true_optimum_and_can_be_walked(glyphs, held):
    drawn = maze(*("".join(glyphs[y : y + 6]) for y in range(0, 36, 6)))
    best = by_brute_force(drawn, drawn.start, 0)
    routes = Routes(drawn).finish()
    assert routes.steps_left(drawn.start) == best
    assert routes.steps_left(drawn.start, held) == by_brute_force(drawn, drawn.start, held)
    racer = Racer(drawn)
    assert not any(map(racer.take, shortest_route(drawn)))
    assert (racer.finished, racer.moves) == (best is not None, best or 0)


def test_a_large_maze_is_measured_a_little_at_a_time_and_shows_nothing_until_then():
    routes = Routes(maze("E" + " " * 5000 + "S"))
    routes.advance()
    assert (routes.done, routes.steps_left(1), routes.route(1)) == (False, None, [])
    assert routes.finish().steps_left(5001) == 5001
