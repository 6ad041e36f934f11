"""For a maze that does not fit: where the view is in it, and which way the goal lies."""

from maze_client.core.race_state import RaceState
from maze_client.core.ranking import Rank
from maze_client.terminal.drawing import style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.canvas import Area, Canvas
from maze_client.terminal.drawing.looks import Looks
from maze_shared.mazes.grid import Maze

_ARROWS = ("↖↑↗", "←*→", "↙↓↘")


def draw_minimap(
    canvas: Canvas,
    panel: Area,
    view: Board,
    race: RaceState,
    looks: Looks,
    ranks: list[Rank],
    focus: int,
    chosen: int | None,
) -> int:
    """Draw at the top of the panel, and return the rows used."""
    maze = view.maze
    small = zoom.overview(maze, panel._replace(height=panel.height // 2 - 1))
    area = panel._replace(height=small.size(maze)[1])
    board = Board(canvas, area, maze, small)
    canvas.fill(board.area, style.UNSEEN, "░")
    first = board.spot(maze.tile_at(view.xs[0], view.ys[0]))
    last = board.spot(maze.tile_at(view.xs[-1], view.ys[-1]))
    if first and last:
        in_view = first._replace(width=last.right - first.x, height=last.bottom - first.y)
        canvas.fill(in_view, style.WALL, "▒")
    for rank in ranks[: area.width * area.height]:
        if rank.tile is not None:
            board.mark(rank.tile, "•", looks.colour(rank.player.id))
    held = race.held_by(chosen)
    board.goals(held)
    board.mark(focus, "@", style.HEADLINE)
    if targets := race.targets(held):
        canvas.centre(panel, area.bottom, [(style.GOAL, pointer(maze, focus, targets))])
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
