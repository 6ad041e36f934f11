"""For a maze that does not fit: where the view is in it, and which way the goal lies."""

from maze_client.core.ranking import Rank
from maze_client.core.state import State
from maze_client.terminal.drawing import standings, style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.canvas import Area, Canvas
from maze_shared.mazes.grid import Maze

_ARROWS = ("↖↑↗", "←*→", "↙↓↘")


def draw_minimap(
    canvas: Canvas, panel: Area, view: Board, state: State, ranks: list[Rank], focus: int, held: int
) -> int:
    """Draw at the top of the panel, and return the rows used."""
    maze = view.maze
    small = zoom.overview(maze, panel._replace(height=panel.height // 2 - 1))
    area = panel._replace(height=small.size(maze)[1])
    board = Board(canvas, area, maze, small)
    corners = maze.tile_at(view.xs[0], view.ys[0]), maze.tile_at(view.xs[-1], view.ys[-1])
    for y in range(area.y, area.y + area.height):
        canvas.write(board.area.x, y, [(style.UNSEEN, "░" * board.area.width)])
    (left, top), (right, bottom) = (board.spot(corner) or (0, 0) for corner in corners)
    for y in range(top, bottom + 1):
        canvas.write(left, y, [(style.WALL, "▒" * (right - left + 1))])
    for player, _, tile, *_ in ranks[: area.width * area.height]:
        if tile is not None:
            board.mark(tile, "•", standings.colour(state, player.id))
    board.goals(held)
    board.mark(focus, "@", style.YOU)
    if state.race and (targets := state.race.targets(held)):
        canvas.centre(panel, area.y + area.height, [(style.GOAL, pointer(maze, focus, targets))])
    return area.height + 2


def pointer(maze: Maze, tile: int, targets: list[int]) -> str:
    """The way to the nearest gem, or else goal, as the crow flies."""
    x, y = maze.point(tile)
    offsets = ((a - x, b - y) for a, b in map(maze.point, targets))
    dx, dy = min(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]))
    ways = []
    if dx:
        ways.append(f"{dx}E" if dx > 0 else f"{-dx}W")
    if dy:
        ways.append(f"{dy}S" if dy > 0 else f"{-dy}N")
    what = "goal" if maze.goals.issuperset(targets) else "gem"
    return " ".join([what, _ARROWS[_third(dy, dx)][_third(dx, dy)], *ways])


def _third(along: int, across: int) -> int:
    """0 for mostly backwards along an axis, 2 for mostly forwards, and otherwise 1."""
    if 2 * abs(along) <= abs(across):
        return 1
    return 2 if along > 0 else 0
