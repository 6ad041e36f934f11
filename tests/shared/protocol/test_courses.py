import pytest

from maze_shared.mazes.grid import FLOOR, UNSEEN, WALL, pack_bits
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.courses import known_maze, spots
from maze_shared.protocol.messages import Spot
from tests.support.mazes import maze

DRAWN = maze("#S E#", "##E##")
WALLS = pack_bits(DRAWN.tiles)


def test_a_maze_is_rebuilt_from_its_fields():
    assert known_maze(5, 2, *spots(DRAWN), WALLS) == DRAWN


def test_with_no_walls_everything_is_unseen():
    assert list(known_maze(5, 2, *spots(DRAWN), None).tiles) == [UNSEEN] * 10


def test_a_resume_holds_only_the_known_tiles():
    resumed = known_maze(5, 2, *spots(DRAWN), WALLS, known=bytes([0b11000000, 0]))
    assert list(resumed.tiles) == [WALL, FLOOR] + [UNSEEN] * 8


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"walls": b"\0"}, "do not match"),
        ({"known": b""}, "do not match"),
        ({"start": Spot(5, 0)}, "outside"),
        ({"goals": [Spot(3, 0), Spot(0, 2)]}, "outside"),
    ],
)
def test_fields_that_disagree_are_refused(wrong, cause):
    with pytest.raises(ProtocolError, match=cause):
        known_maze(5, 2, **{"start": Spot(1, 0), "goals": [Spot(3, 0)], "walls": WALLS} | wrong)
