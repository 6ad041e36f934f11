"""The leaderboards, the daily table and a player's page."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from urllib.parse import quote

from maze_client.core.state import State
from maze_client.net.connection import Connection
from maze_client.ui.drawing import standings, status_lines, style
from maze_client.ui.drawing.canvas import Area, Canvas, Text
from maze_client.ui.drawing.invitation import draw_qr
from maze_shared import formatting
from maze_shared.errors import CommandError
from maze_shared.formatting import race_time
from maze_shared.names import clean_name, plain, wrap
from maze_shared.protocol.api import Daily, Leaderboard, PlayerPage

_TABS = ("People", "Bots", "Daily")
_FIRST_RATING = 1500
_BARS = "▁▂▃▄▅▆▇█"


class LeaderboardScreen:
    def __init__(
        self, connection: Connection, changed: Callable[[], None], leave: Callable[[], None]
    ) -> None:
        self._connection, self._changed, self._leave = connection, changed, leave
        self._tables: list[list[tuple[str, str, str]]] = [
            [] for _ in _TABS
        ]  # player, name, figures
        self._tab = 2 if connection.state.lobby.settings.get("daily") else 0
        self._row = 0
        self._page: PlayerPage | None = None
        self._note = "Loading…"
        self._task = asyncio.create_task(self._noting_failure(self._load()))

    async def _noting_failure(self, work: Awaitable[None]) -> None:
        try:
            await work
            self._note = ""
        except CommandError as error:
            self._note = plain(str(error))
        self._changed()

    async def _load(self) -> None:
        leaders = await self._connection.fetch("/api/leaderboard", Leaderboard)
        daily = await self._connection.fetch("/api/daily", Daily)
        self._tables = [
            [
                (
                    r.player,
                    r.name,
                    f"{formatting.rating(r.rating, r.provisional):>7}{r.races:>7}{r.wins:>6}",
                )
                for r in pool
            ]
            for pool in (leaders.people, leaders.bots)
        ]
        self._tables.append(
            [(a.player, a.name, f"{race_time(a.time_ms):>10}{a.moves:>7}") for a in daily.table]
        )

    async def _open(self, player: str) -> None:
        self._page = await self._connection.fetch(f"/api/players/{quote(player, '')}", PlayerPage)

    def press(self, key: str, now_ms: int) -> None:
        rows = self._tables[self._tab]
        if self._page:
            self._page = None
        elif key.lower() in ("q", "b", "escape"):
            self._leave()
        elif key in ("left", "right", "tab"):
            self._tab, self._row = (self._tab + (-1 if key == "left" else 1)) % len(_TABS), 0
        elif key in ("up", "down") and rows:
            self._row = (self._row + (-1 if key == "up" else 1)) % len(rows)
        elif key == "enter" and rows:
            self._task = asyncio.create_task(self._noting_failure(self._open(rows[self._row][0])))

    def advance(self, now_ms: int) -> None:
        return None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        area = Area(max((canvas.width - 62) // 2, 0), 2, 62, canvas.height - 3)
        status_lines.status_bar(
            canvas, ["Maze Race", self._note or "A ? marks a provisional rating"]
        )
        if self._page:
            canvas.lines(area, _page_lines(self._page, canvas.capabilities.half_blocks))
            status_lines.key_hints(canvas, [("Any key", "back")])
            return
        canvas.lines(area, self._table_lines(area.height - 3))
        status_lines.key_hints(
            canvas, [("← →", "table"), ("↑ ↓ Enter", "a player's page"), ("q", "back")]
        )

    def _table_lines(self, most: int) -> Iterator[Text]:
        rows, own = self._tables[self._tab], self._connection.state.own
        yield [
            (style.HEADLINE if i == self._tab else style.FAINT, f" {tab} ")
            for i, tab in enumerate(_TABS)
        ]
        yield []
        yield [
            (
                style.FAINT,
                " " * 22 + ("      Time  Moves" if self._tab == 2 else " Rating  Races  Wins"),
            )
        ]
        if not rows and not self._note:
            yield [("", "  Nobody is here yet.")]
        first = max(self._row - most + 1, 0)
        for index, (player, name, figures) in list(enumerate(rows))[first:]:
            look = style.YOU if own and own.player == player else ""
            label = [(f"{look} reverse" if index == self._row else look, clean_name(name))]
            yield [(style.FAINT, f"{index + 1:>4}  "), *standings.padded(label, 16), ("", figures)]


def _page_lines(page: PlayerPage, blocks: bool) -> Iterator[Text]:
    rating = "unrated" if page.rating is None else formatting.rating(page.rating, page.provisional)
    counts = f"{formatting.count(page.races, 'rated race')}, {formatting.count(page.wins, 'win')}"
    yield [(style.STRONG, clean_name(page.name)), ("", f"  {rating}  "), (style.FAINT, counts)]
    history = [then.rating for then in page.history]
    if history and len(history) == page.races:
        history.insert(0, _FIRST_RATING)
    if ratings := history[-44:]:
        low, high, bars = min(ratings), max(ratings), _BARS if blocks else "_.-~^"
        chart = "".join(bars[(each - low) * len(bars) // (high - low + 1)] for each in ratings)
        yield [(style.ROUTE, chart), (style.FAINT, f"  {low} to {high}")]
    yield []
    for race in page.recent:
        place = f"{formatting.ordinal(race.place) if race.place else '–'} of {race.racers}"
        change = "" if race.rating_change is None else f"{race.rating_change:+}"
        time = race_time(race.time_ms)
        figures = f"{plain(race.started, 10):10} {place:>10} {time:>8} {change:>5}  "
        yield [("", figures), (style.FAINT, plain(race.replay or "", 24))]


def draw_own_player(canvas: Canvas, state: State, link: str | None, secret: str) -> None:
    """The secret, and a QR code that carries this player to a phone."""
    whole = Area(0, 1, canvas.width, canvas.height - 2)
    area = draw_qr(canvas, whole, f"{link}#player={secret}", spare=38) if link else whole
    words = "On another computer, give maze-client --player with:"
    if area != whole:
        words = f"Scan this to race as you on a phone. {words}"
    lines: list[Text] = [[("", line)] for line in wrap(words, 36)]
    lines += [], [(style.STRONG, secret)], [], [(style.URGENT, "Anyone who sees this can be you.")]
    canvas.lines(Area(2, max(canvas.height // 2 - 4, 1), area.width - 2, len(lines)), lines)
    status_lines.status_bar(canvas, ["Your player", state.own.name if state.own else ""])
    status_lines.key_hints(canvas, [("Any key", "back")])
