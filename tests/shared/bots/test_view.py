import pytest

from maze_shared import bots
from maze_shared.bots.view import Knowledge, visible_tiles
from tests.support.mazes import maze

BEND = maze(
    "######",
    "#S  ##",
    "### E#",
    "######",
)


def view_after(*points, fog=0, of=BEND):
    knowledge = Knowledge(of, fog)
    for tile in (of.tile_at(*point) for point in points):
        knowledge.arrive(tile, visible_tiles(of, tile, fog))
    return knowledge.view


def test_the_public_api_is_exactly_this():
    assert bots.__all__ == ["Point", "Problem", "Step", "View"]
    assert [name for name in dir(bots.View) if not name.startswith("_")] == [
        *(
            "at",
            "clear_marks",
            "exits",
            "finish",
            "fog",
            "from_text",
            "gems",
            "goals",
            "height",
            "mark",
            "memory",
        ),
        *("position", "start", "tiles", "visits", "width"),
    ]


def test_without_fog_a_bot_sees_the_whole_maze():
    view = view_after((1, 1), (2, 1))
    assert (view.width, view.height, view.fog, view.memory) == (6, 4, 0, {})
    assert (view.start, view.position, view.goals) == ((1, 1), (2, 1), ((4, 2),))
    assert view.tiles == BEND.tiles
    assert view.exits() == {"E": (3, 1), "W": (1, 1)}
    assert view.exits((3, 1)) == {"S": (3, 2), "W": (2, 1)}
    assert view.exits((0, 0)) == {}


def test_under_fog_a_bot_knows_what_it_has_come_near():
    view = view_after((1, 1), (2, 1), fog=1)
    points = [(0, 0), (3, 2), (4, 1), (4, 2), (-1, 0), (6, 1)]
    assert list(map(view.at, points)) == ["wall", "floor", "unseen", "unseen", "wall", "wall"]
    assert view.exits((3, 1)) == {"E": (4, 1), "S": (3, 2), "W": (2, 1)}


def test_fog_shows_nothing_of_what_differs_out_of_sight():
    other = maze("######", "#S   #", "### E#", "#### #")
    assert view_after((1, 1), fog=2).tiles == view_after((1, 1), fog=2, of=other).tiles


def test_visits_count_arrivals_and_not_waiting():
    view = view_after((1, 1), (1, 1), (2, 1), (1, 1))
    assert [view.visits(point) for point in [(1, 1), (2, 1), (3, 1), (9, 9)]] == [2, 1, 0, 0]


@pytest.mark.parametrize("name", ["position", "start", "goals", "fog", "tiles", "memory", "other"])
def test_a_view_cannot_be_assigned_to(name):
    with pytest.raises(AttributeError):
        setattr(view_after((1, 1)), name, None)


def test_a_views_tiles_cannot_be_written():
    with pytest.raises(TypeError, match="read-only"):
        view_after((1, 1)).tiles[0] = 0
