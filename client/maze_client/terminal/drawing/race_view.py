"""A race in progress, between the status bar and the key hints."""

from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from maze_client.core.race_state import RaceState
from maze_client.core.ranking import Rank
from maze_client.core.state import State
from maze_client.terminal.drawing import style, zoom
from maze_client.terminal.drawing.board import Board, Overlay
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas
from maze_client.terminal.drawing.looks import Looks
from maze_client.terminal.drawing.minimap import draw_minimap
from maze_client.terminal.drawing.standings import Standings
from maze_client.terminal.drawing.zoom import Zoom
from maze_shared.mazes.grid import Maze

_PANEL = 26  # columns, at least
_WIDEST_PANEL = 40
_NARROW_PANEL = 22  # beside a maze that scrolls, since the minimap has to go somewhere
_WIDE_WINDOW = 106
_SHORTEST_PANEL = 16  # rows
_MOST_TAGS = 40


class _Layout(NamedTuple):
    """Where the maze and the standings go."""

    maze: Area
    zoom: Zoom
    standings: Area
    is_beside: bool


class RaceView:
    """The maze with all that is on it, and the standings."""

    def __init__(self, state: State) -> None:
        self.whole = False  # whether the player has asked to see all of the maze
        self.area = Area(0, 0, 0, 0)  # of the last picture's maze
        self.vital: list[Area] = []  # its starts and goals, which nothing may cover
        self.panel: Area | None = None
        self._state = state
        self._camera = Camera()
        self._chosen: int | None = None

    def draw(
        self,
        canvas: Canvas,
        looks: Looks,
        ranks: list[Rank],
        overlay: Overlay,
        chosen: int | None,
        clock_ms: int,
    ) -> None:
        """`chosen` is the racer that a watcher or a finisher follows."""
        race = self._state.race
        assert race
        standings = Standings(self._state, looks, ranks, chosen)
        if race.fog and not race.me:
            self._draw_blind(canvas, race, standings)
            return
        if not race.me and chosen != self._chosen:  # choosing another racer zooms in again
            self.whole = False
            self._chosen = chosen
        maze = race.maze
        focus = race.tiles.get(chosen or -1)
        if race.me and (focus is None or not race.me.racer.finished):
            focus = race.me.racer.tile
        follows = focus is not None and not self.whole
        layout = _layout(canvas, maze, follows=follows)
        scrolls = not layout.zoom.fits(maze, layout.maze)
        corner = self._camera.follow(maze, focus or 0, layout.maze) if scrolls else (0, 0)
        board = Board(canvas, layout.maze, maze, layout.zoom, corner)
        board.trail_colour = looks.number(self._state.id or chosen or 0)
        is_running = race.me and not race.me.racer.finished
        has_many_trails = not is_running and layout.zoom.down > 1
        sight = (race.me.racer.tile, race.fog) if race.me and race.fog else None
        board.ground(None if has_many_trails else overlay, sight)
        self._draw_things(board, looks, race, None if focus is None else race.held_by(chosen))
        for tile, live_ms, _ in self._state.gems_shown(clock_ms):
            if live_ms <= clock_ms:
                board.gem(tile)
            else:
                board.mark(tile, "◇", style.GEM)
        self._draw_racers(board, looks, race, ranks, chosen, clock_ms)

        self.area = layout.maze
        vital = (maze.start if focus is None else focus, *race.starts.values(), *maze.goals)
        self.vital = [spot for spot in map(board.spot, vital) if spot]
        self.panel = panel = layout.standings if layout.is_beside else None
        if panel and scrolls and focus is not None:
            used = draw_minimap(canvas, panel, board, race, looks, ranks, focus, chosen)
            panel = panel.below(used)
        if panel:
            standings.draw_panel(canvas, panel)
        else:
            standings.draw_lines(canvas, layout.standings)

    def _draw_blind(self, canvas: Canvas, race: RaceState, standings: Standings) -> None:
        self.area = canvas.body
        self.vital = []
        self.panel = None
        canvas.centre(self.area, self.area.y + 1, [(style.FAINT, race.words.blind)])
        standings.draw_lanes(canvas, self.area.below(2).inset(1, 1))

    def _draw_things(self, board: Board, looks: Looks, race: RaceState, held: int | None) -> None:
        for taken in race.takers.values():
            board.mark(race.maze.gems[taken.gem], "✓", looks.colour(next(iter(taken.ids), None)))
        board.goals(held)
        for id, tile in () if race.scored else race.starts.items():
            board.mark(tile, "⚑", looks.colour(id))

    def _draw_racers(
        self,
        board: Board,
        looks: Looks,
        race: RaceState,
        ranks: list[Rank],
        chosen: int | None,
        clock_ms: int,
    ) -> None:
        own_id = self._state.id
        crowds: defaultdict[int, list[Rank]] = defaultdict(list)

        def is_on_top(rank: Rank) -> bool:
            return rank.player.id in (own_id, chosen) or bool(rank.player.minotaur)

        for rank in sorted(ranks, key=is_on_top, reverse=True):
            if rank.tile is not None:
                crowds[rank.tile].append(rank)
        for tile, (first, *others) in reversed(crowds.items()):
            player = first.player
            if tile in race.maze.goals and player.place and player.id != own_id:
                continue  # the goal stays in sight under those who have reached it
            glyphs = looks.mark(player, board.zoom.columns)
            if others and not player.minotaur:
                glyphs = looks.mark(player, board.zoom.columns - 1) + "+"
            is_safe = race.gems.is_safe(player.id, clock_ms)
            board.mark(tile, glyphs, style.SOLID_FAINT if is_safe else looks.solid(player))
        if race.me and not race.me.racer.finished:
            return
        for tile, crowd in islice(crowds.items(), _MOST_TAGS):
            if names := [rank.player.name for rank in crowd if rank.player.id != own_id]:
                tag = ", ".join(names) if len(names) < 3 else f"{names[0]} +{len(names) - 1}"
                board.tag(tile, tag, looks.colour(crowd[0].player.id))


def _layout(canvas: Canvas, maze: Maze, *, follows: bool) -> _Layout:
    """The maze is as large as can be, and the standings take what is left."""
    body = canvas.body if canvas.height > 4 else canvas.whole.below(int(canvas.height > 2))
    has_line = int(canvas.height > 4)
    above_line = body._replace(height=body.height - has_line)
    line = body.below(above_line.height)
    if follows and not zoom.SQUARE.fits(maze, above_line):
        width = _PANEL if body.width >= _WIDE_WINDOW else _NARROW_PANEL
        if body.width < 2 * width or body.height < _SHORTEST_PANEL // 2:
            return _Layout(above_line, zoom.SQUARE, line, False)
        panel = Area(body.right - width, body.y, width - 1, body.height)
        return _Layout(body._replace(width=panel.x - 1), zoom.SQUARE, panel, True)
    best = zoom.whole(maze, above_line, canvas.capabilities)
    beside_panel = zoom.whole(maze, body._replace(width=body.width - _PANEL), canvas.capabilities)
    if beside_panel.columns / beside_panel.across < best.columns / best.across or not has_line:
        columns, rows = best.size(maze)
        shown = above_line.middle(columns, rows)
        gap = int(body.bottom - shown.bottom > 2)
        return _Layout(shown, best, body.below(shown.bottom - body.y + gap), False)
    columns, rows = beside_panel.size(maze)
    panel_width = min(max(body.width - columns - 2, _PANEL), _WIDEST_PANEL)
    both = body.middle(columns + panel_width, max(rows, _SHORTEST_PANEL))
    panel = Area(both.x + columns + 1, both.y, both.width - columns - 2, body.bottom - both.y)
    return _Layout(both._replace(width=columns), beside_panel, panel, True)
