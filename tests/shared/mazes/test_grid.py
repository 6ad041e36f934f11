import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_shared.mazes.grid import HEADINGS, NOWHERE, pack_bits, unpack_bits
from tests.support.mazes import maze


def test_a_bitmap_is_high_bit_first_and_padded_with_zeros():
    assert pack_bits(maze("#S E#", "  ###").tiles) == bytes([0b10001001, 0b11000000])


@given(st.lists(st.booleans(), min_size=1, max_size=70).map(bytes))
def test_a_bitmap_unpacks_to_what_was_packed(flags):
    assert unpack_bits(pack_bits(flags), len(flags)) == flags


@pytest.mark.parametrize("length", [0, 1, 3])
def test_a_bitmap_of_the_wrong_length_is_refused(length):
    with pytest.raises(ValueError, match="do not match"):
        unpack_bits(bytes(length), 9)


@pytest.mark.parametrize("rows", [("S  ", "   ", "  E"), ("S E",), ("S", " ", "E")])
def test_exits_go_east_south_west_north_and_never_wrap(rows):
    field = maze(*rows)
    for tile in range(len(field.tiles)):
        ways = [way for way in "ESWN" if field.beside(tile, way) != NOWHERE]
        assert [field.heading(tile, onward) for onward in field.exits(tile)] == ways
        x, y = field.point(tile)
        expected = [(x + HEADINGS[way][0], y + HEADINGS[way][1]) for way in ways]
        assert [field.point(onward) for onward in field.exits(tile)] == expected
