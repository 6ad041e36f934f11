"""The results of the last race: its maze or the match's podium, its table and its figures."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from maze_client.core.race_state import RaceState
from maze_client.core.show import SHOW_MS, trails_at
from maze_client.core.state import State
from maze_client.terminal.drawing import standings, style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.inks import ROUTE, TRAIL, ink
from maze_client.terminal.drawing.podium import draw_podium
from maze_client.terminal.drawing.standings import ready_mark
from maze_client.terminal.screens.chat import draw_chat
from maze_client.terminal.screens.lobby import next_lines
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
    canvas: Canvas, area: Area, state: State, race: RaceState, chosen: int | None, shown_ms: int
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
            picture, legend = _draw_maze(canvas, picture, state, race, shown_ms)
        top = max(min(picture.y, area.height // 2 - 8), area.y)
        table = Area(picture.x + picture.width + 1, top, _TABLE, area.y + area.height - top)
    table = draw_chat(canvas, table, state)
    upcoming = [[("", "  "), *line] for line in next_lines(state, 38)]
    award = _award(results, chosen or state.id)
    facts = [*award, *_summary(race), *upcoming, *_facts(race, results, legend)]
    most = max(table.height - len(facts) - 4, table.height // 2, 3)
    rows = (
        _match_rows(state, results, results.match) if results.match else _race_rows(state, results)
    )
    last = "Rtg" if _is_rated(results) else "Wins"
    first = "Score" if race.scored else "Time"
    heading = f"{first:>8}{'Steps' if race.maze.gems else 'Moves':>6}{last:>5}"
    if results.match:
        heading = f"{first:>8}{'Points':>11}"
    own = [row for row in rows[most:] if row.id == (chosen or state.id)]
    lines = [_line(state, row, chosen) for row in rows[: most - len(own)] + own]
    headline = [("", " "), (style.HEADLINE, f" {results.text} ")]
    canvas.lines(
        table, [headline, [], [(style.FAINT, f"{'':4}{'Racer':16}{heading}")], *lines, [], *facts]
    )


def _draw_maze(
    canvas: Canvas, area: Area, state: State, race: RaceState, shown_ms: int
) -> tuple[Area, list[int]]:
    """Return where it went, and the overlays that need explaining."""
    used = zoom.whole(race.maze, area, canvas.capabilities, narrow_first=True)
    board = Board(canvas, area, race.maze, used)
    overlay = with_route(race, None if race.scored else race.trail)
    board.ground(overlay)
    # Where a cell holds several tiles, a mark would hide their walls.
    trails = race.results.trails if race.results and used.down == used.across == 1 else None
    paths = dict(trails_at(race.maze, trails or [], shown_ms))
    for id, tiles in reversed(paths.items()):
        for tile in (tile for tile in set(tiles) if not overlay[tile]):
            board.dot(tile, standings.colour(state, id))
    board.goals()
    for id, tiles in reversed(paths.items()) if shown_ms < SHOW_MS else ():
        if player := state.players.get(id):
            board.mark(tiles[-1], standings.letter(state, player), standings.colour(state, id))
    if race.me and (shown_ms >= SHOW_MS or state.id not in paths):
        board.mark(race.me.racer.tile, "@", standings.colour(state, state.id or -1))
    if race.scored or not race.me:
        return board.area, [ROUTE] if race.maze.goals else []
    return board.area, [ROUTE, TRAIL, TRAIL | ROUTE] if used.columns == 1 else [ROUTE, TRAIL]


class _Row(NamedTuple):
    id: int | None
    name: str
    place: Text  # four columns
    figures: Text


def _time(standing: Standing | None) -> str:
    """Or its score, or how far it got."""
    if standing and standing.score is not None:
        return str(standing.score)
    if standing and standing.time_ms is None and standing.progress:
        return f"{standing.progress}%"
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
        id = score.id or score.left_id
        rows.append(_Row(id, score.name, [(style.FAINT, f"{score.place:>3}"), change], figures))
    listed = {row.id for row in rows}
    newcomers = (player for player in state.players.values() if player.id not in listed)
    for player in newcomers:
        points = "" if player.points is None else player.points
        rows.append(_Row(player.id, player.name, [(style.FAINT, "  – ")], [("", f"{points:>18} ")]))
    return rows


def _line(state: State, row: _Row, chosen: int | None) -> Text:
    here = state.players.get(row.id or -1)
    player = here or Player(row.id or 0, row.name, False, False, True, 0)
    name = standings.label(state, player, 16, chosen=here is not None and row.id == chosen)
    ready = [ready_mark(here)] if here and here.ready else []
    return [*row.place, *standings.padded(name, 16), *row.figures, *ready]


def _award(results: Results, id: int | None) -> Iterator[Text]:
    for score in results.match.table if results.match else ():
        if score.award and id and score.id == id:
            words = wrap(f"{score.award.title}! {score.award.text}", 38)
            yield from ([(style.TRAIL + " bold", f"  {line}")] for line in words)


def _summary(race: RaceState) -> Iterator[Text]:
    if not (summary := race.summary):
        return
    if summary.text:
        yield from _wrapped(style.STRONG, summary.text)
    if summary.share and not race.ends_match:
        yield from _wrapped(style.TRAIL, summary.share)
    for sentence in summary.lines:
        yield from _wrapped("", sentence)


def _wrapped(look: str, words: str) -> list[Text]:
    return [[(look, f"  {line}")] for line in wrap(words, 38)]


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
