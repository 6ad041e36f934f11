"""A picture of a maze: a PNG, GIF, BMP or JPEG."""

import re

from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.source import Source

_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0", re.S)


def claims(source: Source) -> bool:
    return bool(_SIGNATURE.match(source.data))


def read(source: Source) -> GlyphGrid:
    # Pillow takes longer to import than a text file takes to read.
    from maze_shared.mazes.files.picture_tiles import read_picture

    kind = "a PNG picture" if source.data[1:4] == b"PNG" else "a picture"
    return read_picture(source.data, source.wall, kind)
