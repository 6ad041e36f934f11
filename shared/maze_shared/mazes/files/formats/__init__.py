"""Every format, with a function that says whether a file is its own and one that reads it."""

import re
from collections.abc import Callable

from maze_shared.mazes.files.formats import cells, drawings, lists, movingai, tiled, tiles
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.source import Source

_PICTURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0", re.S)


def _read_picture(source: Source) -> GlyphGrid:
    # Pillow takes longer to import than a text file takes to read.
    from maze_shared.mazes.files.formats.pictures import read_picture

    kind = "a PNG picture" if source.data[1:4] == b"PNG" else "a picture"
    return read_picture(source.data, source.wall, kind)


# The first that claims a file reads it.
FORMATS: dict[str, tuple[Callable[[Source], object], Callable[[Source], GlyphGrid]]] = {
    "png": (lambda source: _PICTURE.match(source.data), _read_picture),
    "tiled": (tiled.claims, tiled.read),
    "movingai": (movingai.claims, movingai.read),
    "pyamaze": (cells.claims_pyamaze, cells.read_pyamaze),
    "mms": (cells.claims_mms, cells.read_mms),
    "list": (lists.claims, lists.read),
    "box": (drawings.claims_box, drawings.read_box),
    "posts": (drawings.claims_posts, drawings.read_posts),
    "matrix": (tiles.claims_matrix, tiles.read_matrix),
    "wide": (tiles.claims_wide, tiles.read_wide),
    "grid": (lambda source: True, tiles.read_grid),
}
