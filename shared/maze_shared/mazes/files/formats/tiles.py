"""Text with a glyph for each tile: a tile grid, a wide one, or a 0/1 matrix."""

import csv
import textwrap
from collections import Counter
from dataclasses import replace

from maze_shared.errors import BadInput
from maze_shared.mazes.files import glyph_grid
from maze_shared.mazes.files.captions import SEPARATORS, counts_up, without_captions
from maze_shared.mazes.files.glyph_grid import GEM_GLYPH, MARK_GLYPHS, WALL_GLYPHS, GlyphGrid, Line
from maze_shared.mazes.files.source import Source
from maze_shared.mazes.files.trial import UnknownWalls, wall_candidates
from maze_shared.mazes.limits import MAX_GEMS

_BLANKS = glyph_grid.FLOOR_GLYPHS + SEPARATORS


def read_grid(source: Source) -> GlyphGrid:
    walls = _wall_glyphs(source)
    rows = _tile_rows(source.body, walls, is_matrix=False)
    kind = "a tile grid with walls of 0" if walls == "0" and not source.wall else "a tile grid"
    found = GlyphGrid(kind, rows, walls, skipped=len(source.lines) - len(rows))
    unknown = set(found.glyphs) - set(walls + MARK_GLYPHS + glyph_grid.FLOOR_GLYPHS + GEM_GLYPH)
    found.is_guess = (
        len(rows) < len(source.body)  # a line with no words in it was skipped
        or bool(unknown and not source.wall)
        or (" " in found.glyphs and not glyph_grid.is_enclosed(found.grid))  # edges may be lost
    )
    return found


def _wall_glyphs(source: Source) -> str:
    counts = source.counts
    if wall := source.wall:
        if not any(counts[glyph] for glyph in wall):
            raise BadInput(f"it has no '{wall}': give --wall the glyph that its walls are made of")
        return wall
    usual_walls = sum(counts[glyph] for glyph in WALL_GLYPHS)
    drawn = Counter({glyph: count for glyph, count in counts.items() if glyph not in _BLANKS})
    if counts["0"] > max(drawn.total() / 2, 8 * usual_walls, 4 * counts["1"]):  # mostly zeros
        return "0"
    if drawn[GEM_GLYPH] <= min(MAX_GEMS, counts["."] / 2):  # too few to be its walls
        del drawn[GEM_GLYPH]
    is_open_field = drawn.total() == 2 and set(drawn) <= set(MARK_GLYPHS)
    if usual_walls or is_open_field:
        return WALL_GLYPHS
    if counts["_"] and counts["|"] and counts["_"] + counts["|"] > drawn.total() / 2:
        raise BadInput("its walls are _ and |, with no tiles of their own: redraw it with #")
    # A glyph that is rare and could be a mark is not proposed as a wall.
    never_walls = {*SEPARATORS, *(glyph for glyph in MARK_GLYPHS + "23" if counts[glyph] <= 2)}
    tiles = Counter({glyph: count for glyph, count in counts.items() if glyph not in never_walls})
    raise UnknownWalls("it has no walls of #, █ or %", wall_candidates(tiles, floor=" ._"))


def _tile_rows(body: list[Line], walls: str, *, is_matrix: bool) -> list[Line]:
    """The rows with one glyph to a tile, and with no captions or separators."""
    body = without_captions(body, walls, is_matrix=is_matrix)
    rows = _without_separators(body, walls, is_matrix)
    for line, row in zip(body, rows, strict=True):
        if "\t" in row:
            raise BadInput(f"line {line.number} has a tab, whose width is unclear: use spaces")
    return [Line(line.number, row) for line, row in zip(body, rows, strict=True)]


def bad_cell(where: str, cell: str) -> BadInput:
    return BadInput(f"{where} has a cell '{cell[:20]}': use 1 for wall and 0 for floor")


def _without_separators(body: list[Line], walls: str, is_matrix: bool) -> list[str]:
    rows = [line.text for line in body]
    for separator in ",;\t":
        if separator in walls or sum(separator in row.lstrip() for row in rows) <= len(rows) / 2:
            continue
        table = [next(csv.reader([row], delimiter=separator), []) for row in rows]
        table = [[cell.strip() for cell in cells] for cells in table]
        if counts_up([cells[0] if cells else "" for cells in table]):  # the rows' numbers
            table = [cells[1:] for cells in table]
        if all(len(cell) <= 1 for cells in table for cell in cells):
            return _dedent(["".join(cell or " " for cell in cells).rstrip() for cells in table])
        for line, cells in zip(body, table, strict=True):
            if is_matrix and (long_cells := [cell for cell in cells if len(cell) > 1]):
                raise bad_cell(f"line {line.number}", long_cells[0])
    if is_matrix:
        return ["".join(row.split()) for row in rows]
    rows = _dedent(rows)
    is_spaced_out = not any(row[1::2].strip() for row in rows)
    return [row[::2] for row in rows] if is_spaced_out else rows


def _dedent(rows: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(rows)).split("\n")


def claims_wide(source: Source) -> bool:
    """Whether it has two characters to a tile, as on the game's own screen."""
    walls = _wall_glyphs(source)
    rows = _tile_rows(source.body, walls, is_matrix=False)
    for row in rows:
        for left, right in set(_pairs(row.text)):
            two_marks = left != right and {left, right} <= {*MARK_GLYPHS, GEM_GLYPH}
            if (left in walls) != (right in walls) or two_marks:
                return False
    shapes = [[glyph in walls for glyph in row.text] for row in rows]
    if len(rows) < 3 or max(map(len, shapes)) < 5:  # a maze is at least three tiles each way
        return False
    # With no wall inside it, or with its rows doubled too, it is a grid with wide corridors.
    return any(map(any, shapes[1:-1])) and shapes[::2] != shapes[1::2]


def read_wide(source: Source) -> GlyphGrid:
    walls = _wall_glyphs(source)

    def tile(left: str, right: str) -> str:
        is_floor = left not in walls and right not in walls
        return glyph_grid.one_glyph(right + left) if is_floor and left != right != " " else left

    rows = _tile_rows(source.body, walls, is_matrix=False)
    rows = [Line(number, "".join(tile(*pair) for pair in _pairs(text))) for number, text in rows]
    doubt = "if each character is a tile, give --format grid"
    return GlyphGrid("a wide tile grid", rows, walls, len(source.lines) - len(rows), doubt)


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(zip(text[::2], text[1::2] + " ", strict=False))


def claims_matrix(source: Source) -> bool:
    counts = source.counts
    if source.wall:
        return source.wall in ("0", "1") and bool(counts["0"] and counts["1"])
    numbered = "".join(text for _, text in source.body if "0" in text or "1" in text)
    usual_walls = sum(numbered.count(glyph) for glyph in WALL_GLYPHS if counts[glyph])
    cells = sum(count for glyph, count in counts.items() if glyph not in _BLANKS)
    is_mostly_bits = counts["0"] + counts["1"] > max(cells / 2, 8 * usual_walls)
    if not counts["0"] or not is_mostly_bits:
        return False
    # Where spaces or dots are the floor, it is a tile grid with walls of 0.
    lengths = {sum(glyph not in _BLANKS for glyph in line.text) for line in source.body}
    rows = without_captions(source.body, "1", is_matrix=True)
    has_ones = any("1" in text and ("0" in text or len(text) > 3) for _, text in rows)
    return has_ones or len(lengths) == 1


def read_matrix(source: Source) -> GlyphGrid:
    walls = source.wall or "1"
    bare = [Line(number, _without_brackets(text)) for number, text in source.body]
    rows = _tile_rows([line for line in bare if line.text] or source.body, walls, is_matrix=True)
    found = GlyphGrid("a 0/1 matrix", rows, walls, skipped=len(source.lines) - len(rows))
    found.is_guess = len(rows) < len(source.body)  # a line with no words in it was skipped
    if blanks := found.tiles_of(" "):
        line = rows[blanks[0] // found.grid.width].number
        found.kind += f" whose empty cells, from line {line} on, are taken as floor"
        found.is_guess = True
    if source.wall or glyph_grid.is_enclosed(found.grid):
        return found
    return replace(found, rivals={"0": replace(found, walls="0")})


def _without_brackets(text: str) -> str:
    """A matrix may be pasted from a program, with each row in brackets."""
    return text.strip("[]{},; \t") if set(text) & set("[]{}") else text
