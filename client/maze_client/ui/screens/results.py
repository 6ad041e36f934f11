"""The results of the last race: its maze, its table and its figures."""

from collections.abc import Iterator

from maze_client import formatting
from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_client.ui.drawing import standings, style, zoom
from maze_client.ui.drawing.board import ROUTE, TRAIL, Board, ink
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.drawing.standings import ready_mark
from maze_shared.protocol.messages import Player, Results, Standing

_TABLE = 40  # columns


def with_route(race: RaceState, trail: bytes | bytearray | None) -> bytearray:
    overlay = bytearray(trail or len(race.maze.tiles))
    for tile in race.distances.route() if race.distances else ():
        overlay[tile] |= ROUTE
    return overlay


def draw_results(canvas: Canvas, state: State, race: RaceState, chosen: int | None) -> None:
    results, legend = race.results, []
    assert results
    table = Area(max((canvas.width - _TABLE) // 2, 0), 2, _TABLE, canvas.height - 4)
    if canvas.width > _TABLE + 20:
        area = Area(0, 1, canvas.width - _TABLE - 1, canvas.height - 3)
        used = zoom.whole(race.maze, area, canvas.capabilities, narrow_first=True)
        board = Board(canvas, area, race.maze, used)
        board.ground(with_route(race, race.trail))
        board.goals()
        legend = [ROUTE]
        if race.me:
            legend += [TRAIL, TRAIL | ROUTE] if used.columns == 1 else [TRAIL]
            board.mark(race.me.racer.tile, "@", style.YOU)
        top = max(min(board.area.y, area.height // 2 - 8), 1) + 1
        table = Area(board.area.x + board.area.width + 1, top, _TABLE, canvas.height - 2 - top)
    facts = list(_facts(results, legend))
    rows = list(_rows(state, results, chosen, max(table.height - len(facts) - 4, 3)))
    won = f" in {formatting.race_time(race.win.time_ms)} s" if race.win else ""
    headline = [("", " "), (style.HEADLINE, f" {formatting.who_wins(race.winners)}{won} ")]
    heading = [(style.FAINT, f"{'':4}{'Racer':16}{'Time':>8}{'Moves':>6}{'Wins':>5}")]
    canvas.lines(table, [headline, [], heading, *rows, [], *facts])


def _rows(state: State, results: Results, chosen: int | None, most: int) -> Iterator[Text]:
    raced = {row.id for row in results.standings}
    rows = results.standings + [
        Standing(id, player.name, 0) for id, player in state.players.items() if id not in raced
    ]
    own = [row for row in rows[most:] if row.id == (chosen or state.id)]
    for row in rows[: most - len(own)] + own:
        here = state.players.get(row.id)
        player = here or Player(row.id, row.name, False, False, True, 0)
        name = standings.label(state, player, 16, chosen=row.id == chosen)
        time = "–" if row.time_ms is None else formatting.race_time(row.time_ms)
        moves, wins = row.moves if row.id in raced else "–", here.wins if here else "–"
        yield [
            (style.FAINT, f"{row.place or '–':>3} "),
            *standings.padded(name, 16),
            ("", f"{time:>8}{moves:>6}{wins:>4} "),
            ready_mark(here) if here and here.ready else ("", ""),
        ]


def _facts(results: Results, legend: list[int]) -> Iterator[Text]:
    shortest = f"shortest route, {formatting.count(results.shortest, 'move')}"
    meanings = {ROUTE: shortest, TRAIL: "your trail", TRAIL | ROUTE: "both"}
    for overlay in legend:
        glyph, colour = ink(overlay)
        yield [(colour, f"  {glyph} "), ("", meanings[overlay])]
    yield []
    if results.best:
        best = f"{formatting.race_time(results.best.time_ms)} s by {results.best.name}"
        yield [(style.FAINT, "  Best    "), (style.STRONG, best)]
    for name, value in (("Seed", results.seed), ("Replay", results.replay)):
        if value is not None:
            yield [(style.FAINT, f"  {name:8}"), ("", str(value))]
