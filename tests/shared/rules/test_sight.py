from hypothesis import given
from hypothesis import strategies as st

from maze_shared.mazes.grid import Grid
from maze_shared.rules.sight import MAX_PEERS_IN_SIGHT, Sight, nearest_racers

FIELD = Grid(9, 6, bytes(54))
tiles = st.integers(0, 53)
radii = st.integers(1, 10)


def apart(one, other):
    return max(abs(a - b) for a, b in zip(FIELD.point(one), FIELD.point(other), strict=True))


def test_a_step_reveals_only_the_new_edge_of_the_square():
    sight = Sight(FIELD, 1)
    assert [FIELD.point(tile) for tile in sight.look(0)] == [(0, 0), (1, 0), (0, 1), (1, 1)]
    assert [FIELD.point(tile) for tile in sight.look(1)] == [(2, 0), (2, 1)]
    assert sight.look(0) == []


@given(st.lists(tiles, max_size=8), radii)
def test_every_tile_in_range_is_revealed_once_and_no_other(stood, radius):
    sight = Sight(FIELD, radius)
    revealed = [tile for here in stood for tile in sight.look(here)]
    near = [tile for tile in range(54) if any(apart(tile, here) <= radius for here in stood)]
    assert sorted(revealed) == near
    assert sight.flags() == bytes(tile in near for tile in range(54))


@given(st.lists(tiles, max_size=40), radii)
def test_the_nearest_racers_in_range_are_nearest_racers(stands, radius):
    nearest = nearest_racers(FIELD, dict(enumerate(stands)), radius)
    assert set(nearest) == set(stands)
    for here, racers in nearest.items():
        in_range = sorted(apart(here, tile) for tile in stands if apart(here, tile) <= radius)
        assert len(set(racers)) == len(racers)
        assert [apart(here, stands[id]) for id in racers] == in_range[: MAX_PEERS_IN_SIGHT + 1]


def test_a_crowd_on_one_tile_shows_a_racer_and_sixteen_peers():
    assert len(nearest_racers(FIELD, dict.fromkeys(range(200), 10), 1)[10]) == 17
