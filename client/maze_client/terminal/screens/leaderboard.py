"""The month's table, the ratings, the daily table and a player's page."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from maze_client.core.state import State
from maze_client.net.connection import Connection
from maze_client.terminal.drawing import standings, status_lines, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.invitation import draw_qr
from maze_shared import formatting
from maze_shared.errors import CommandError
from maze_shared.formatting import count, race_time
from maze_shared.names import clean_name, plain, wrap
from maze_shared.options.daily import today
from maze_shared.protocol.api import Daily, Leaderboard, PlayerPage, Season

_TABS = ("Month", "People", "Bots", "Daily")
_FIRST_RATING = 1500
_BARS = "▁▂▃▄▅▆▇█"


class _Row(NamedTuple):
    place: int
    player: str
    name: str
    figures: str


class _Table(NamedTuple):
    title: str = ""
    heading: str = ""
    rows: Sequence[_Row] = ()
    foot: str = ""
    when: str = ""  # its month or day, if it has one


def _month_table(season: Season) -> _Table:
    rows = [_Row(r.place, r.player, r.name, f"{r.points:>7}{r.days:>7}") for r in season.table]
    won = ", ".join(f"{clean_name(each.name)} ({each.month})" for each in season.champions[:6])
    title = formatting.season_title(season.month, season.days_left)
    return _Table(title, " Points   Days", rows, won and f"Champions: {won}", season.month)


def _rating_table(tab: str, leaders: Leaderboard) -> _Table:
    rows = []
    for r in leaders.people if tab == "People" else leaders.bots:
        figures = f"{formatting.rating(r.rating, r.provisional):>7}{r.races:>7}{r.wins:>6}"
        rows.append(_Row(r.place, r.player, r.name, figures))
    return _Table("A ? marks a provisional rating", " Rating  Races  Wins", rows)


def _daily_table(daily: Daily) -> _Table:
    times = [attempt.time_ms for attempt in daily.table]
    rows = [
        _Row(
            times.index(a.time_ms) + 1, a.player, a.name, f"{race_time(a.time_ms):>10}{a.moves:>7}"
        )
        for a in daily.table
    ]
    return _Table(f"First tries on {daily.date}", "      Time  Moves", rows, when=daily.date)


def _beside(when: str, direction: int) -> str:
    """The month or the day before or after."""
    is_month = len(when) == 7
    middle = date.fromisoformat(f"{when}-15" if is_month else when)
    return str(middle + timedelta(days=direction * (30 if is_month else 1)))[: len(when)]


class LeaderboardScreen:
    def __init__(
        self, connection: Connection, changed: Callable[[], None], leave: Callable[[], None]
    ) -> None:
        self._connection, self._changed, self._leave = connection, changed, leave
        self._tab = "Daily" if connection.state.lobby.settings.get("daily") else "Month"
        self._table, self._row, self._note = _Table(), 0, ""
        self._page: PlayerPage | None = None
        self._task: asyncio.Task[None] | None = None
        self._start(self._load)

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        async def noting_failure() -> None:
            try:
                await work()
                self._note = ""
            except (CommandError, ValueError) as error:
                self._note = plain(str(error))
            self._changed()

        if self._task:
            self._task.cancel()
        self._note, self._task = "Loading…", asyncio.create_task(noting_failure())

    async def _load(self, direction: int = 0) -> None:
        when = _beside(self._table.when, direction) if direction else ""
        self._table, self._row = _Table(when=when), 0
        fetch, own = self._connection.fetch, self._connection.state.own
        query = f"?player={quote((own and own.player) or '', '')}"
        if self._tab == "Month":
            path = f"/api/season{query}{when and f'&month={when}'}"
            self._table = _month_table(await fetch(path, Season))
        elif self._tab == "Daily":
            self._table = _daily_table(await fetch(f"/api/daily{when and f'?date={when}'}", Daily))
        else:
            leaders = await fetch(f"/api/leaderboard{query}", Leaderboard)
            self._table = _rating_table(self._tab, leaders)

    async def _open(self, player: str) -> None:
        self._page = await self._connection.fetch(f"/api/players/{quote(player, '')}", PlayerPage)

    def press(self, key: str, now_ms: int) -> None:
        rows = self._table.rows
        if self._page:
            self._page = None
        elif key.lower() in ("q", "b", "escape"):
            self._leave()
        elif key in ("left", "right", "tab"):
            self._tab = _TABS[(_TABS.index(self._tab) + (-1 if key == "left" else 1)) % len(_TABS)]
            self._start(self._load)
        elif key == "-" and self._table.when:
            self._start(partial(self._load, -1))
        elif key in ("+", "=") and not today().startswith(self._table.when):
            self._start(partial(self._load, 1))
        elif key in ("up", "down") and rows:
            self._row = (self._row + (-1 if key == "up" else 1)) % len(rows)
        elif key == "enter" and rows:
            self._start(partial(self._open, rows[self._row].player))

    def advance(self, now_ms: int) -> None:
        return None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        area = Area(max((canvas.width - 76) // 2, 0), 2, 76, canvas.height - 3)
        status_lines.status_bar(canvas, ["Maze Race", self._note or plain(self._table.title)])
        if self._page:
            canvas.lines(area, _page_lines(self._page, canvas.capabilities.half_blocks))
            status_lines.key_hints(canvas, [("Any key", "back")])
            return
        canvas.lines(area, self._table_lines(area.height - 3))
        when = [("- +", "earlier, later")] if self._table.when else []
        hints = [("← →", "table"), ("↑ ↓ Enter", "a player's page"), *when, ("q", "back")]
        status_lines.key_hints(canvas, hints)

    def _table_lines(self, most: int) -> Iterator[Text]:
        table, own = self._table, self._connection.state.own
        yield [(style.HEADLINE if tab == self._tab else style.FAINT, f" {tab} ") for tab in _TABS]
        yield []
        yield [(style.FAINT, " " * 22 + table.heading)]
        if not table.rows and not self._note:
            yield [("", "  Nobody is here yet.")]
        foot = ["", *wrap(plain(table.foot), 70)] if table.foot else []
        most = max(most - len(foot) - 1, 1)
        first = max(self._row - most + 1, 0)
        for index, row in list(enumerate(table.rows))[first:]:
            look = style.YOU if own and own.player == row.player else ""
            if index < first + most or look:
                label = [(f"{look} reverse" if index == self._row else look, clean_name(row.name))]
                place = (style.FAINT, f"{row.place:>4}  ")
                yield [place, *standings.padded(label, 16), ("", row.figures)]
        yield from ([(style.TRAIL, f"  {line}")] for line in foot)


def _page_lines(page: PlayerPage, blocks: bool) -> Iterator[Text]:
    rating = "unrated" if page.rating is None else formatting.rating(page.rating, page.provisional)
    counts = f"{count(page.races, 'rated race')}, {count(page.wins, 'win')}"
    yield [(style.STRONG, clean_name(page.name)), ("", f"  {rating}  "), (style.FAINT, counts)]
    if page.daily_streak:
        yield [("", f"Daily streak: {count(page.daily_streak, 'day')}")]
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
        what = f"{plain(race.started, 10):10} {plain(race.kind, 22):22}"
        figures = f"{what}{place:>9} {time:>7} {change:>4} "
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
