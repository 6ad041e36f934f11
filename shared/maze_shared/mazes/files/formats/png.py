"""A picture with black walls, at a pixel to a tile or scaled up, with or without a margin."""

import io
import math
import re
import warnings
from itertools import pairwise
from typing import TYPE_CHECKING

from maze_shared.errors import BadInput
from maze_shared.mazes.files.glyph_grid import GlyphGrid
from maze_shared.mazes.files.lines import TOO_LARGE, Line
from maze_shared.mazes.files.picture import GOAL, LAYOUT_KEY, START
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.limits import MAX_SIDE

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 5000 * 5000
_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0", re.S)
_TOO_MANY_PIXELS = f"it has more than {MAX_PIXELS // 10**6} million pixels: scale it down"


def claims(source: Source) -> bool:
    return bool(_SIGNATURE.match(source.data))


def read(source: Source) -> GlyphGrid:
    from PIL import ImageChops

    image, layout = _decode(source.data)
    red, green, blue = image.split()
    brightness = ImageChops.lighter(red, ImageChops.lighter(green, blue))
    greys = sorted(brightness.histogram()[48:208])[:-6]  # a few flat colours may be marks
    if 10 * sum(greys) > image.width * image.height:
        raise BadInput("it looks like a photograph: use a drawing with black walls on white")
    xs, ys = _own_centres(layout, image) or _centres(brightness.point(lambda v: v < 128))
    if max(len(xs), len(ys)) > MAX_SIDE:
        raise BadInput(TOO_LARGE)
    glyphs = _Glyphs({bytes(START): "s", bytes(GOAL): "e"})
    strips = (image.crop((0, y, image.width, y + 1)).tobytes() for y in ys)
    text = "\n".join("".join(glyphs[strip[3 * x : 3 * x + 3]] for x in xs) for strip in strips)
    # Other greens and reds are ends only where there is one of each: red may be a drawn route.
    ends = "se" if text.count("<") == text.count(">") == 1 else "  "
    rows = text.translate(str.maketrans("<>", ends)).split("\n")
    return GlyphGrid(
        "a PNG picture" if source.data[1:4] == b"PNG" else "a picture",
        [Line(*row) for row in enumerate(rows, 1)],
        of_cells=True,
    )


class _Glyphs(dict[bytes, str]):
    def __missing__(self, colour: bytes) -> str:
        red, green, blue = colour
        if max(colour) < 128:
            return "#"
        return "<" if green > 64 + max(red, blue) else ">" if red > 64 + max(green, blue) else " "


def _decode(data: bytes) -> tuple["Image", str]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=("PNG", "GIF", "BMP", "JPEG"))
            if image.width * image.height > MAX_PIXELS:
                raise BadInput(_TOO_MANY_PIXELS)
            clear = image.convert("RGBA")
    except Image.DecompressionBombError:
        raise BadInput(_TOO_MANY_PIXELS) from None
    except (OSError, SyntaxError, ValueError):
        raise BadInput("it is not a picture that can be opened: save it again as a PNG") from None
    paper = Image.new("RGB", image.size, "white")
    paper.paste(clear, mask=clear)
    return paper, str(image.info.get(LAYOUT_KEY, ""))


def _own_centres(layout: str, image: "Image") -> tuple[list[int], list[int]] | None:
    """Our own pictures state their size, since floor at the edge would pass for margin."""
    if stated := re.fullmatch(r"([0-9]{1,4})x([0-9]{1,4})", layout):
        columns, rows = int(stated[1]) + 2, int(stated[2]) + 2
        scale = image.width // columns
        if image.size == (scale * columns, scale * rows):
            middles = range(scale + scale // 2, max(image.size), scale)
            return list(middles[: columns - 2]), list(middles[: rows - 2])
    return None


def _centres(walls: "Image") -> tuple[list[int], list[int]]:
    """The pixel in the middle of each column of tiles, and of each row."""
    from PIL.Image import Transpose

    if not (box := walls.getbbox()):
        raise BadInput("it has no walls: draw them in black, on white")
    walls = walls.crop(box)
    across, down = _edges(walls.transpose(Transpose.TRANSPOSE)), _edges(walls)
    if (scale := math.gcd(*across, *down)) > 1 or _has_thin_strips(across, down):
        across, down = (list(range(0, edges[-1] + 1, scale)) for edges in (across, down))
    elif not (_alternates(across) and _alternates(down)):
        raise BadInput(
            "its tiles are of uneven sizes: scale it by a whole number, with no smoothing"
        )
    return (
        [box[0] + (left + right) // 2 for left, right in pairwise(across)],
        [box[1] + (top + bottom) // 2 for top, bottom in pairwise(down)],
    )


def _edges(walls: "Image") -> list[int]:
    """Where a row of pixels differs from the one above it, with the top and the bottom."""
    pixels, width = walls.tobytes(), walls.width
    rows = (pixels[at : at + width] for at in range(0, len(pixels), width))
    return [0, *(y for y, (a, b) in enumerate(pairwise(rows), 1) if a != b), walls.height]


def _has_thin_strips(across: list[int], down: list[int]) -> bool:
    """Whether most strips are a pixel wide, as at a pixel to a tile."""
    widths = [b - a for edges in (across, down) for a, b in pairwise(edges)]
    return 3 * widths.count(1) > 2 * len(widths) or max(across[-1], down[-1]) < 16


def _alternates(edges: list[int]) -> bool:
    """Whether walls have one width and corridors another, to within a pixel."""
    widths = [b - a for a, b in pairwise(edges)]
    return len(widths) > 2 and all(max(w) - min(w) <= 1 for w in (widths[::2], widths[1::2]))
