"""The results of the last race: how I did, then its table, beside its maze or under a podium."""

from collections.abc import Iterator

from maze_client.core.race_state import RaceState
from maze_client.core.show import SHOW_MS, trails_at
from maze_client.core.state import State
from maze_client.terminal.drawing import style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.canvas import Area, Canvas, Text, shortened, wrapped
from maze_client.terminal.drawing.inks import ROUTE, in_colour, ink, trail_of
from maze_client.terminal.drawing.looks import Looks, team_label
from maze_client.terminal.drawing.podium import Standing, draw_podium
from maze_client.terminal.screens.chat import draw_chat
from maze_client.terminal.screens.lobby import next_lines
from maze_client.terminal.screens.score_tables import ScoreTables, player_of, team_lines
from maze_shared import formatting
from maze_shared.names import wrap
from maze_shared.protocol import messages as m

_PANEL = 40  # columns, at least
_WIDEST_PANEL = 56
_NARROWEST_PICTURE = 20
_SHORTEST_PANEL = 24  # rows, where the window has them
_FEWEST_ROWS = 4  # of the table, with its heading
_PODIUM_LABEL = 22


def with_route(race: RaceState, overlay: bytearray | None) -> bytearray:
    overlay = overlay or bytearray(len(race.maze.tiles))
    for tile in race.routes.route(race.maze.start) if race.routes else ():
        overlay[tile] |= ROUTE
    return overlay


def draw_results(
    canvas: Canvas, area: Area, state: State, race: RaceState, chosen: int | None, shown_ms: int
) -> None:
    assert race.results
    looks = Looks(state)
    tables = ScoreTables(state, looks, race, race.results, chosen)
    if race.results.match and race.ends_match:
        _draw_match_end(canvas, area, state, race, tables, looks)
        return
    panel = area.middle(_WIDEST_PANEL, area.height)
    legend: list[Text] = []
    if area.width > _PANEL + _NARROWEST_PICTURE:
        room = area._replace(width=area.width - _PANEL - 1)
        used = zoom.whole(race.maze, room, canvas.capabilities, narrow_first=True)
        columns, rows = used.size(race.maze)
        both = area.middle(columns + _WIDEST_PANEL, max(rows, _SHORTEST_PANEL))
        board = Board(canvas, both._replace(width=columns), race.maze, used)
        _draw_maze(board, state, looks, race, shown_ms)
        panel = Area(both.x + columns + 1, both.y, both.width - columns - 1, both.height)
        legend = list(_legend(race, race.results))
    panel = draw_chat(canvas, panel, state)
    above = [*_how_i_did(race, race.results, panel.width), *team_lines(race.results.teams), []]
    below = [*_why_out(state, panel), [], *next_lines(state, panel.width), *legend]
    table = tables.lines(panel.width, max(panel.height - len(above) - len(below), _FEWEST_ROWS))
    canvas.lines(panel, [*above, *table, *below])


def draw_details(results: m.Results, canvas: Canvas, now_ms: int) -> None:
    """What it takes to race this maze again, or to see this race again."""
    facts = {"Seed": results.seed, "Replay": results.replay}
    lines: list[Text] = []
    for name, value in facts.items():
        lines.append([(style.FAINT, f"{name:8}"), ("", "none" if value is None else str(value))])
    lines += [[], [(style.FAINT, "--seed makes this maze again.")]]
    lines.append([(style.FAINT, "maze-lab replay plays this race again.")])
    canvas.box(canvas.whole, lines, title="The last race")


def _draw_match_end(
    canvas: Canvas, area: Area, state: State, race: RaceState, tables: ScoreTables, looks: Looks
) -> None:
    results = race.results
    assert results and results.match
    area = draw_chat(canvas, area.inset(1, area.height // _SHORTEST_PANEL), state)
    if results.teams:
        steps = [Standing(team_label(row.team), row.place, row.points) for row in results.teams]
    else:
        steps = [
            Standing(looks.label(player_of(state, row), _PODIUM_LABEL), row.place, row.points)
            for row in results.match.table
        ]
    above = list(_how_the_match_went(state, race, results, area.width))
    table = tables.lines(area.width, max((area.height - len(above)) // 2, _FEWEST_ROWS))
    for y, line in enumerate(above, area.y):
        canvas.centre(area, y, line)
    podium = area.below(len(above))
    podium = podium._replace(height=podium.height - len(table) - 1)
    draw_podium(canvas, podium, steps)
    for y, line in zip(range(podium.bottom + 1, area.bottom), table, strict=False):
        canvas.centre(area, y, line)


def _how_the_match_went(
    state: State, race: RaceState, results: m.Results, width: int
) -> Iterator[Text]:
    table = results.match.table if results.match else []
    own = next((row for row in table if row.id and row.id == state.id), None)
    if not own:
        yield _headline(results.text)
        return
    team = next((row for row in results.teams or () if row.team == own.team), None)
    who, score = ("Your team", team) if team else ("You", own)
    points = formatting.count(score.points, "point")
    verdict = _headline(f"{who} came {formatting.ordinal(score.place)}, with {points}")
    yield [*verdict, (style.STRONG, f" · {results.text}")]
    if own.award:
        yield from wrapped(style.GOLD, f"{own.award.title}! {own.award.text}", width)
    yield from wrapped(style.FAINT, " · ".join(race.summary.lines if race.summary else ()), width)


def _how_i_did(race: RaceState, results: m.Results, width: int) -> Iterator[Text]:
    """And then who won. Someone who took no step is told only that."""
    summary = race.summary or m.Summary(race.number, [])
    for line in wrap(summary.text or results.text, width - 2):
        yield _headline(line)
    for line in summary.lines:
        yield from wrapped("", line, width)
    if summary.text:
        yield []
        yield from wrapped(style.STRONG, results.text, width)


def _why_out(state: State, panel: Area) -> list[Text]:
    """Of the bots that stopped short, as many as a third of the panel holds."""
    reasons = [f"{player.name} {player.out}" for player in state.players.values() if player.out]
    lines = [line for reason in reasons for line in wrapped(style.URGENT, reason, panel.width)]
    if len(lines) > panel.height // 3:
        lines = [[(style.URGENT, shortened(reason, panel.width))] for reason in reasons]
    return lines[: panel.height // 3]


def _headline(words: str) -> Text:
    return [(style.HEADLINE, f" {words} ")]


def _draw_maze(board: Board, state: State, looks: Looks, race: RaceState, shown_ms: int) -> None:
    overlay = bytearray(len(race.maze.tiles))
    if race.trail and state.id and not race.scored:
        overlay = in_colour(race.trail, looks.number(state.id))
    # Where a cell holds several tiles, trails could not be told apart.
    trails = race.results.trails if race.results and board.zoom.down == 1 else None
    paths = dict(trails_at(race.maze, trails or [], shown_ms))
    for id, tiles in paths.items():
        trail = trail_of(looks.number(id))
        for tile in tiles:
            overlay[tile] = overlay[tile] or trail
    board.ground(with_route(race, overlay))
    board.goals()
    standing = {id: tiles[-1] for id, tiles in paths.items()} if shown_ms < SHOW_MS else {}
    if race.me and state.id:
        standing.setdefault(state.id, race.me.racer.tile)
    for id, tile in sorted(standing.items(), key=lambda each: each[0] == state.id):
        if player := state.players.get(id):
            board.mark(tile, looks.mark(player, board.zoom.columns), looks.solid(player))


def _legend(race: RaceState, results: m.Results) -> Iterator[Text]:
    if race.maze.goals:
        glyph, look = ink(ROUTE)
        length = formatting.count(results.shortest, "step" if race.maze.gems else "move")
        yield [(look, f"{glyph} "), (style.FAINT, f"shortest route, {length}")]
    if results.best:
        best = f"{formatting.race_time(results.best.time_ms)} s by {results.best.name}"
        yield [(style.FAINT, "Best "), (style.STRONG, best)]
