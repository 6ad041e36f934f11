"""A maze as text."""

from collections.abc import Collection, Iterable

from maze_shared.mazes.grid import FLOOR, Grid, Maze

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 72


def maze_text(maze: Maze, route: Iterable[int] = ()) -> str:
    """Text that reads back as the same maze."""
    width, tiles = maze.width, bytes(maze.tiles)
    border = tiles[:width] + tiles[-width:] + tiles[::width] + tiles[width - 1 :: width]
    # Spaces at the edge of a file would be lost, so an open border is drawn with dots.
    floor = b"." if FLOOR in border else b" "
    glyphs = bytearray(tiles.translate(bytes.maketrans(b"\0\1", floor + b"#")))
    for tile in route:
        glyphs[tile] = ord("*")
    for tile in maze.gems:
        glyphs[tile] = ord("$")
    for tile in maze.goals:
        glyphs[tile] = ord("E")
    glyphs[maze.start] = ord("S")
    return "\n".join(glyphs[row : row + width].decode() for row in range(0, len(tiles), width))


def describe(maze: Maze) -> str:
    points = [f"{x},{y}" for x, y in maze.goal_points()]
    goals = " ".join(points[:4]) + (f" and {len(points) - 4} more" if points[4:] else "")
    x, y = maze.point(maze.start)
    gems = f", {len(maze.gems)} {'gem' if len(maze.gems) == 1 else 'gems'}" if maze.gems else ""
    word = "goals" if len(points) > 1 else "goal"
    return f"{maze.width} x {maze.height} tiles, start {x},{y}, {word} {goals}{gems}"


def preview(title: str, grid: Grid, start: Collection[int], goals: Collection[int]) -> list[str]:
    """A line with the size and the ends, and then the first rows."""
    facts = [f"{grid.width} x {grid.height} tiles"]
    for name, tiles in (("start", start), ("goal", goals)):
        if tiles:
            facts.append("{} {},{}".format(name, *grid.point(min(tiles))))

    def glyph(tile: int) -> str:  # floor is a dot, since a message loses repeated spaces
        return "S" if tile in start else "E" if tile in goals else ".#"[grid.tiles[tile]]

    rows = (
        "".join(glyph(y * grid.width + x) for x in range(min(_PREVIEW_COLUMNS, grid.width)))
        for y in range(min(_PREVIEW_ROWS, grid.height))
    )
    return [f"{title}: {', '.join(facts)}, beginning", *rows]
