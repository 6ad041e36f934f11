"""Between races: who is here, what the lobby waits for, and how the last race went."""

from collections.abc import Iterator

from maze_client import words
from maze_client.state import State, Track
from maze_client.ui import lens, standings, style
from maze_client.ui.board import ROUTE, TRAIL, Board, ink
from maze_client.ui.canvas import Area, Canvas, Text
from maze_shared.protocol.messages import Player, Results, Standing

_LOGO = (
    "█▀▄▀█ ▄▀▀▄ ▀▀▀█ █▀▀▀   █▀▀▄ ▄▀▀▄ ▄▀▀▀ █▀▀▀",
    "█ ▀ █ █▄▄█  ▄▀  █▀▀    █▄▄▀ █▄▄█ █    █▀▀ ",
    "█   █ █  █ █▄▄▄ █▄▄▄   █  █ █  █ ▀▄▄▄ █▄▄▄",
)
_TABLE = 40  # columns


def waiting_for(state: State, now_ms: int) -> Text:
    own = state.players.get(state.id or -1)
    people = [player for player in state.players.values() if player.connected]
    text = []
    if own and not own.ready and state.min_players:
        text.append((style.YOU, "Press Enter when you are ready. "))
    if state.starts_ms is not None:
        text.append(("", f"The race starts in {words.seconds_left(state.starts_ms - now_ms)} s."))
    elif len(people) < state.min_players:
        text.append(("", f"Waiting for {words.count(state.min_players - len(people), 'racer')}."))
    elif late := [player for player in people if not player.ready]:
        who = late[0].name if len(late) == 1 else words.count(len(late), "racer")
        text.append(("", f"Waiting for {who} to be ready." * (late != [own])))
    elif state.min_players > 1:
        text.append(("", f"The race needs {state.min_players} racers, not counting house bots."))
    else:
        text.append(("", "The race starts soon." if own else "Waiting for a racer."))
    return text


def draw_lobby(canvas: Canvas, state: State, invitation: str | None, chosen: int | None) -> None:
    area = Area(0, 1, canvas.width, canvas.height - 3)
    large = canvas.look.half_blocks and area.width >= len(_LOGO[0]) and area.height > 12
    lines: list[Text] = [[(style.WALL, row)] for row in (_LOGO if large else ["M A Z E   R A C E"])]
    if invitation and state.welcome:
        lines += [], [("", "Room code  "), (style.HEADLINE, f" {state.welcome.room} ")]
        lines.append([(style.FAINT, invitation)])
    lines.append([])
    top = area.y + max((area.height - len(lines) - max(len(state.players), 6)) // 3, 0)
    for y, line in enumerate(lines[: area.height], top):
        canvas.centre(area, y, line)

    top += len(lines)
    players, rows = list(state.players.values()), max(area.y + area.height - top, 1)
    stacks = min(-(-len(players) // rows), max(area.width // 26, 1))
    for stack in range(stacks):
        x = (area.width - 26 * stacks) // 2 + 26 * stack
        names = (
            [_tick(player), *standings.label(state, player, 22, chosen=player.id == chosen)]
            for player in players[stack * rows :][:rows]
        )
        canvas.lines(Area(max(x, 0) + 4 * (stacks == 1), top, 25, rows), names)


def _tick(player: Player | None) -> tuple[str, str]:
    return (style.YOU, "✓ ") if player and player.ready else (style.FAINT, "– ")


def with_route(track: Track, trail: bytes | bytearray | None) -> bytearray:
    overlay = bytearray(trail or len(track.maze.tiles))
    for tile in track.survey.route() if track.survey else ():
        overlay[tile] |= ROUTE
    return overlay


def draw_results(canvas: Canvas, state: State, track: Track, chosen: int | None) -> None:
    results, legend = track.results, []
    assert results
    table = Area(max((canvas.width - _TABLE) // 2, 0), 2, _TABLE, canvas.height - 4)
    if canvas.width > _TABLE + 20:
        area = Area(0, 1, canvas.width - _TABLE - 1, canvas.height - 3)
        used = lens.whole(track.maze, area, canvas.look, narrow_first=True)
        board = Board(canvas, area, track.maze, used)
        board.ground(with_route(track, track.trail))
        board.goals()
        legend = [ROUTE, *[TRAIL, *[TRAIL | ROUTE] * (used.columns == 1)] * bool(track.me)]
        if track.me:
            board.mark(track.me.racer.tile, "@", style.YOU)
        top = max(min(board.area.y, area.height // 2 - 8), 1) + 1
        table = Area(board.area.x + board.area.width + 1, top, _TABLE, canvas.height - 2 - top)
    facts = list(_facts(results, legend))
    rows = list(_rows(state, results, chosen, max(table.height - len(facts) - 4, 3)))
    won = f" in {words.race_time(track.win.time_ms)} s" if track.win else ""
    headline = [("", " "), (style.HEADLINE, f" {words.who_wins(track.winners)}{won} ")]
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
        time = "–" if row.time_ms is None else words.race_time(row.time_ms)
        moves, wins = row.moves if row.id in raced else "–", here.wins if here else "–"
        yield [
            (style.FAINT, f"{row.place or '–':>3} "),
            *standings.padded(name, 16),
            ("", f"{time:>8}{moves:>6}{wins:>4} "),
            _tick(here) if here and here.ready else ("", ""),
        ]


def _facts(results: Results, legend: list[int]) -> Iterator[Text]:
    shortest = f"shortest route, {words.count(results.shortest, 'move')}"
    meanings = {ROUTE: shortest, TRAIL: "your trail", TRAIL | ROUTE: "both"}
    for overlay in legend:
        glyph, colour = ink(overlay)
        yield [(colour, f"  {glyph} "), ("", meanings[overlay])]
    yield []
    if results.best:
        best = f"{words.race_time(results.best.time_ms)} s by {results.best.name}"
        yield [(style.FAINT, "  Best    "), (style.STRONG, best)]
    for name, value in (("Seed", results.seed), ("Replay", results.replay)):
        if value is not None:
            yield [(style.FAINT, f"  {name:8}"), ("", str(value))]
