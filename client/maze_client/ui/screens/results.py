"""The results of the last race: its maze or the match's podium, its table and its figures."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_client.ui.drawing import standings, style, zoom
from maze_client.ui.drawing.board import Board
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.drawing.inks import ROUTE, TRAIL, ink
from maze_client.ui.drawing.podium import draw_podium
from maze_client.ui.drawing.standings import ready_mark
from maze_client.ui.screens.chat import draw_chat
from maze_shared import formatting
from maze_shared.names import wrap
from maze_shared.protocol import messages as m
from maze_shared.protocol.messages import Player, Results, Standing

_TABLE = 40  # columns


def with_route(race: RaceState, trail: bytes | bytearray | None) -> bytearray:
    overlay = bytearray(trail or len(race.maze.tiles))
    for tile in race.routes.route(race.maze.start) if race.routes else ():
        overlay[tile] |= ROUTE
    return overlay


def draw_results(
    canvas: Canvas, area: Area, state: State, race: RaceState, chosen: int | None
) -> None:
    results = race.results
    legend: list[int] = []
    assert results
    table = Area(max((area.width - _TABLE) // 2, 0), area.y + 1, _TABLE, area.height - 1)
    if area.width > _TABLE + 20:
        picture = area._replace(width=area.width - _TABLE - 1)
        if results.match and race.ends_match:
            picture = picture._replace(
                x=max(picture.width - 42, 0) // 2, width=min(picture.width, 42)
            )
            draw_podium(canvas, picture, results.match.table)
        else:
            picture, legend = _draw_maze(canvas, picture, race)
        top = max(min(picture.y, area.height // 2 - 8), area.y)
        table = Area(picture.x + picture.width + 1, top, _TABLE, area.y + area.height - top)
    table = draw_chat(canvas, table, state)
    upcoming: list[Text] = [[(style.ROUTE, f"  {line}")] for line in wrap(state.lobby.next, 38)]
    facts = [*upcoming, *_summary(race.summary), *_facts(race, results, legend)]
    most = max(table.height - len(facts) - 4, table.height // 2, 3)
    rows = (
        _match_rows(state, results, results.match) if results.match else _race_rows(state, results)
    )
    last = "Rtg" if _is_rated(results) else "Wins"
    heading = (
        f"{'Time':>8}{'Points':>11}"
        if results.match
        else f"{'Time':>8}{'Steps' if race.maze.gems else 'Moves':>6}{last:>5}"
    )
    own = [row for row in rows[most:] if row.id == (chosen or state.id)]
    lines = [_line(state, row, chosen) for row in rows[: most - len(own)] + own]
    headline = [("", " "), (style.HEADLINE, f" {results.text} ")]
    canvas.lines(
        table, [headline, [], [(style.FAINT, f"{'':4}{'Racer':16}{heading}")], *lines, [], *facts]
    )


def _draw_maze(canvas: Canvas, area: Area, race: RaceState) -> tuple[Area, list[int]]:
    """Return where it went, and the overlays that need explaining."""
    used = zoom.whole(race.maze, area, canvas.capabilities, narrow_first=True)
    board = Board(canvas, area, race.maze, used)
    board.ground(with_route(race, race.trail))
    board.goals()
    if not race.me:
        return board.area, [ROUTE]
    board.mark(race.me.racer.tile, "@", style.YOU)
    return board.area, [ROUTE, TRAIL, TRAIL | ROUTE] if used.columns == 1 else [ROUTE, TRAIL]


class _Row(NamedTuple):
    id: int | None
    name: str
    place: Text  # four columns
    figures: Text


def _time(standing: Standing | None) -> str:
    return formatting.race_time(standing.time_ms if standing else None)


def _change(row: Standing | None) -> tuple[str, str]:
    if not row or row.rating_change is None:
        return "", "    "
    return style.YOU if row.rating_change > 0 else style.FAINT, f"{row.rating_change:+4}"


def _is_rated(results: Results) -> bool:
    return any(row.rating is not None for row in results.standings)


def _race_rows(state: State, results: Results) -> list[_Row]:
    raced, rows = {row.id: row for row in results.standings}, []
    for id in raced | {id: None for id, player in state.players.items() if not player.ghost}:
        row, here = raced.get(id), state.players.get(id)
        moves = "–" if not row else row.moves if row.steps is None else row.steps
        figures = f"{_time(row):>8}{moves:>6}"
        last = _change(row) if _is_rated(results) else ("", f"{here.wins if here else '–':>4}")
        place = [(style.FAINT, f"{(row and row.place) or '–':>3} ")]
        name = row.name if row else state.players[id].name
        rows.append(_Row(id, name, place, [("", figures), last, ("", " ")]))
    return rows


def _match_rows(state: State, results: Results, match: m.MatchTable) -> list[_Row]:
    raced, rows = {row.id: row for row in results.standings}, []
    before = sorted(score.points - score.gained for score in match.table)
    for score in match.table:
        was = 1 + len(before) - bisect_right(before, score.points - score.gained)
        change = ("", " ")
        if match.race > 1 and was != score.place:
            change = (style.YOU, "↑") if was > score.place else (style.FAINT, "↓")
        figures = [
            ("", f"{_time(raced.get(score.id or -1)):>8}"),
            (style.TRAIL, f"{f'+{score.gained}' if score.gained else '':>6}"),
            (style.STRONG, f"{score.points:>4} "),
        ]
        rows.append(
            _Row(score.id, score.name, [(style.FAINT, f"{score.place:>3}"), change], figures)
        )
    listed = {score.id for score in match.table}
    newcomers = (player for player in state.players.values() if player.id not in listed)
    return rows + [_Row(p.id, p.name, [(style.FAINT, "  – ")], [("", " " * 19)]) for p in newcomers]


def _line(state: State, row: _Row, chosen: int | None) -> Text:
    here = state.players.get(row.id or -1)
    player = here or Player(row.id or 0, row.name, False, False, True, 0)
    name = standings.label(state, player, 16, chosen=here is not None and row.id == chosen)
    ready = [ready_mark(here)] if here and here.ready else []
    return [*row.place, *standings.padded(name, 16), *row.figures, *ready]


def _summary(summary: m.Summary | None) -> Iterator[Text]:
    for line in wrap(summary.share, 38) if summary and summary.share else ():
        yield [(style.TRAIL, f"  {line}")]
    for sentence in summary.lines if summary else ():
        yield from ([(style.STRONG, f"  {line}")] for line in wrap(sentence, 38))


def _facts(race: RaceState, results: Results, legend: list[int]) -> Iterator[Text]:
    unit = "step" if race.maze.gems else "move"
    shortest = f"shortest route, {formatting.count(results.shortest, unit)}"
    meanings = {ROUTE: shortest, TRAIL: "your trail", TRAIL | ROUTE: "both"}
    for overlay in legend:
        glyph, colour = ink(overlay)
        yield [(colour, f"  {glyph} "), ("", meanings[overlay])]
    if results.best:
        best = f"{formatting.race_time(results.best.time_ms)} s by {results.best.name}"
        yield [(style.FAINT, "  Best    "), (style.STRONG, best)]
    for name, value in (("Seed", results.seed), ("Replay", results.replay)):
        if value is not None:
            yield [(style.FAINT, f"  {name:8}"), ("", str(value))]
