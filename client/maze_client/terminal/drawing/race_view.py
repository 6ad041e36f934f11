"""A race in progress, between the status bar and the key hints."""

from collections import defaultdict

from maze_client.core.race_state import RaceState
from maze_client.core.ranking import Rank
from maze_client.core.state import State
from maze_client.terminal.drawing import standings, style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas
from maze_client.terminal.drawing.minimap import draw_minimap
from maze_shared.mazes.grid import Maze

_PANEL = 26  # columns, where there is room to spare
_NARROW_PANEL = 20  # beside a maze that scrolls, since the minimap has to go somewhere
_MOST_TAGS = 40


class RaceView:
    def __init__(self, state: State) -> None:
        self._state = state
        self._camera = Camera()
        self.whole = False  # whether the player has asked to see all of the maze
        self._chosen: int | None = None  # choosing another racer zooms in again
        self.clear = Area(0, 0, 0, 0)  # a part of the last picture that hides nothing vital
        self.panel: Area | None = None  # and its side panel

    def draw(
        self,
        canvas: Canvas,
        ranks: list[Rank],
        overlay: bytes | bytearray | None,
        chosen: int | None,
        clock_ms: int,
    ) -> None:
        """`chosen` is the racer that a watcher or a finisher follows."""
        state = self._state
        race = state.race
        assert race
        focus = race.tiles.get(chosen or -1)
        if race.me and not (race.me.racer.finished and focus is not None):
            focus = race.me.racer.tile
        if not race.me and chosen != self._chosen:
            self.whole, self._chosen = False, chosen
        following = focus is not None and not self.whole
        area, panel = _layout(
            canvas, race.maze, racing=following and bool(race.me), following=following
        )
        self.clear, self.panel = area, panel
        if race.fog and not race.me:
            self._standings_only(canvas, area, ranks, chosen)
            return

        maze = race.maze
        if focus is None or self.whole or (not race.me and zoom.SQUARE.fits(maze, area)):
            board = Board(canvas, area, maze, zoom.whole(maze, area, canvas.capabilities))
        else:
            board = Board(canvas, area, maze, zoom.SQUARE, self._camera.follow(maze, focus, area))
        board.ground(overlay, (race.me.racer.tile, race.fog) if race.me and race.fog else None)
        board.goals(None if focus is None else race.held_by(chosen))
        for id, tile in () if race.scored else race.starts.items():
            board.mark(tile, "⚑", standings.colour(state, id))
        for tile, live_ms, _ in state.gems_shown(clock_ms):
            board.mark(tile, "◆" if live_ms <= clock_ms else "◇", style.GEM)
        self._racers(board, race, ranks, chosen, clock_ms)
        self.clear = _clear_of(board, area, maze.start if focus is None else focus)

        if panel and focus is not None and not board.zoom.fits(maze, area):
            used = draw_minimap(canvas, panel, board, state, ranks, focus, race.held_by(chosen))
            panel = panel._replace(y=panel.y + used, height=panel.height - used)
        if panel:
            standings.draw_panel(canvas, panel, state, ranks, chosen)
        elif canvas.height > 4:
            standings.draw_line(canvas, canvas.height - 2, state, ranks, chosen)

    def _racers(
        self, board: Board, race: RaceState, ranks: list[Rank], chosen: int | None, clock_ms: int
    ) -> None:
        state = self._state
        crowds: defaultdict[int, list[Rank]] = defaultdict(list)
        for rank in sorted(
            ranks,
            key=lambda rank: not (rank.player.id in (state.id, chosen) or rank.player.minotaur),
        ):
            if rank.tile is not None:
                crowds[rank.tile].append(rank)
        for tile, (first, *others) in reversed(crowds.items()):
            player = first.player
            glyphs = standings.letter(state, player) + ("+" if others else "")
            colour = standings.colour(state, player.id)
            if player.minotaur:
                glyphs, colour = "@{" if player.id == state.id else "}{", style.ALARM
            elif not player.connected or race.gems.is_safe(player.id, clock_ms):
                colour = style.FAINT
            elif player.id == chosen:
                colour += " reverse"
            elif first.place == 1 and clock_ms > 0:
                colour += " underline"
            # The goal stays in sight under those who have reached it.
            if not (tile in board.maze.goals and player.place) or player.id == state.id:
                board.mark(tile, glyphs, colour)
        if not race.me or race.me.racer.finished:
            for tile, crowd in list(crowds.items())[:_MOST_TAGS]:
                names = [rank.player.name for rank in crowd if rank.player.id != state.id]
                tag = ", ".join(names) if len(names) < 3 else f"{names[0]} +{len(names) - 1}"
                if names:
                    board.tag(tile, tag, standings.colour(state, crowd[0].player.id))

    def _standings_only(
        self, canvas: Canvas, area: Area, ranks: list[Rank], chosen: int | None
    ) -> None:
        area = area._replace(width=canvas.width)
        why = self._state.race.words.blind if self._state.race else ""
        canvas.centre(area, area.y + 1, [(style.FAINT, why)])
        width = min(area.width, 36)
        table = Area((area.width - width) // 2, area.y + 3, width, area.height - 3)
        standings.draw_panel(canvas, table, self._state, ranks, chosen)


def _layout(
    canvas: Canvas, maze: Maze, *, racing: bool, following: bool
) -> tuple[Area, Area | None]:
    """Where the maze goes, and the side panel if there is one."""
    width, height = canvas.width, canvas.height
    full = (
        Area(0, 1, width, height - 3)
        if height > 4
        else Area(0, 1 if height > 2 else 0, width, height)
    )
    rest = Area(0, 1, width - _PANEL - 2, height - 2)
    if following and not zoom.SQUARE.fits(maze, full):
        if width < 2 * _NARROW_PANEL + 10 or height < 10:
            return full, None
        rest = rest if width >= 106 else rest._replace(width=width - _NARROW_PANEL)
    else:
        best = zoom.SQUARE if racing else zoom.whole(maze, full, canvas.capabilities)
        # The panel may cost a zoom, but never the maze's legibility.
        if not (zoom.SQUARE if best.rows > 1 else best).fits(maze, rest):
            return full, None
        used = zoom.SQUARE if racing else zoom.whole(maze, rest, canvas.capabilities)
        if following and not zoom.SQUARE.fits(maze, rest):
            return full, None
        # Maze and panel stand together in the middle.
        columns, rows = used.size(maze)
        rest = Area((rest.width - columns) // 2, 1, columns, rest.height)
        top = 1 + max((rest.height - max(rows, 16)) // 2, 0)
        return rest, Area(rest.x + columns + 2, top, _PANEL - 1, height - 1 - top)
    return rest, Area(rest.width + 1, 1, width - rest.width - 2, rest.height)


def _clear_of(board: Board, area: Area, tile: int) -> Area:
    """The area, or if a tile is near its middle, the half of it that the tile is not in."""
    x, y = board.spot(tile) or (0, 0)
    half = area.height // 2
    if abs(x - area.x - area.width // 2) > 22 or abs(y - area.y - half) > 5:
        return area
    return area._replace(y=area.y if y >= area.y + half else area.y + half + 1, height=half)
