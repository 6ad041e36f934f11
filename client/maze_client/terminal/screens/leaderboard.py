"""The month's table, the ratings, the daily table and a player's page."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from maze_client.core.state import State
from maze_client.net.connection import Connection
from maze_client.net.download import download_replay
from maze_client.terminal.drawing import standings, status_lines, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Text
from maze_client.terminal.drawing.invitation import draw_qr
from maze_client.terminal.screens.between import draw_copied
from maze_client.terminal.screens.layers import Layer, Picture, WholeScreen
from maze_client.terminal.screens.replay import ReplayScreen
from maze_client.terminal.terminal import Terminal
from maze_shared import formatting
from maze_shared.errors import CommandError
from maze_shared.formatting import count, race_time
from maze_shared.names import NAME_COLUMNS, clean_name, plain, wrap
from maze_shared.options.daily import today
from maze_shared.protocol.api import Attempt, Daily, Leaderboard, PlayerPage, RecentRace, Season
from maze_shared.replays.playback import played
from maze_shared.replays.replay import parse_replay

_TABS = ("Month", "People", "Bots", "Daily")
_WIDTH = 76
_FOOT_WIDTH = 70
_CHAMPIONS_SHOWN = 6
_FIRST_RATING = 1500
_RATINGS_CHARTED = 44
_BARS = "▁▂▃▄▅▆▇█"
_ASCII_BARS = "_.-~^"


class _Row(NamedTuple):
    """One player in a table."""

    place: int
    player: str
    name: str
    figures: str
    attempt: Attempt | None = None  # in the daily table


class _Table(NamedTuple):
    """Any of the tables, ready to draw."""

    title: str = ""
    heading: str = ""
    rows: Sequence[_Row] = ()
    foot: str = ""
    when: str = ""  # its month or day, if it has one


def _month_table(season: Season) -> _Table:
    rows = [_Row(r.place, r.player, r.name, f"{r.points:>7}{r.days:>7}") for r in season.table]
    champions = season.champions[:_CHAMPIONS_SHOWN]
    won = ", ".join(f"{clean_name(each.name)} ({each.month})" for each in champions)
    foot = f"Champions: {won}" if won else ""
    title = formatting.season_title(season.month, season.days_left)
    return _Table(title, " Points   Days", rows, foot, season.month)


def _rating_table(tab: str, leaders: Leaderboard) -> _Table:
    rows = []
    for r in leaders.people if tab == "People" else leaders.bots:
        figures = f"{formatting.rating(r.rating, r.provisional):>7}{r.races:>7}{r.wins:>6}"
        rows.append(_Row(r.place, r.player, r.name, figures))
    return _Table("A ? marks a provisional rating", " Rating  Races  Wins", rows)


def _daily_table(daily: Daily) -> _Table:
    times = [attempt.time_ms for attempt in daily.table]
    rows = []
    for attempt in daily.table:
        place = times.index(attempt.time_ms) + 1
        figures = f"{race_time(attempt.time_ms):>10}{attempt.moves:>7}"
        rows.append(_Row(place, attempt.player, attempt.name, figures, attempt))
    return _Table(f"First tries on {daily.date}", "      Time  Moves", rows, when=daily.date)


def _day_beside(day: str, direction: int) -> str:
    return str(date.fromisoformat(day) + timedelta(days=direction))


def _month_beside(month: str, direction: int) -> str:
    middle = date.fromisoformat(f"{month}-15")
    return f"{middle + timedelta(days=30 * direction):%Y-%m}"


class LeaderboardScreen:
    """One table at a time, or the page of a player in it, with one line chosen."""

    def __init__(
        self, connection: Connection, terminal: Terminal, leave: Callable[[], None]
    ) -> None:
        self._connection = connection
        self._terminal = terminal
        self._leave = leave
        self._tab = "Daily" if connection.state.lobby.settings.get("daily") else "Month"
        self._table = _Table()
        self._row = 0
        self._page: PlayerPage | None = None
        self._race = 0  # the chosen one on that page
        self._cover: Layer | None = None  # a replay, or a line that was copied
        self._note = ""
        self._task: asyncio.Task[None] | None = None
        self._start(self._load)

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        async def noting_failure() -> None:
            try:
                await work()
                self._note = ""
            except (CommandError, ValueError) as error:
                self._note = plain(str(error))
            self._terminal.refresh()

        if self._task:
            self._task.cancel()
        self._note = "Loading…"
        self._task = asyncio.create_task(noting_failure())

    async def _load(self, direction: int = 0) -> None:
        """Fetch this tab's table: the present one, or the one before or after that shown."""
        beside = _month_beside if self._tab == "Month" else _day_beside
        when = beside(self._table.when, direction) if direction else ""
        self._table = _Table(when=when)
        self._row = 0
        fetch = self._connection.fetch
        with_own = f"player={quote(self._own_player(), '')}"
        if self._tab == "Month":
            query = f"{with_own}&month={when}" if when else with_own
            self._table = _month_table(await fetch(f"/api/season?{query}", Season))
        elif self._tab == "Daily":
            path = f"/api/daily?date={when}" if when else "/api/daily"
            self._table = _daily_table(await fetch(path, Daily))
        else:
            leaders = await fetch(f"/api/leaderboard?{with_own}", Leaderboard)
            self._table = _rating_table(self._tab, leaders)

    async def _open_page(self, player: str) -> None:
        self._page = await self._connection.fetch(f"/api/players/{quote(player, '')}", PlayerPage)
        self._race = 0

    async def _play(self, id: str) -> None:
        file = await asyncio.to_thread(download_replay, self._connection.server, id)
        replay = await asyncio.to_thread(lambda: played(parse_replay(file)))
        self._cover = WholeScreen(partial(ReplayScreen, replay))

    def _open_cover(self) -> Layer | None:
        return self._cover if self._cover and self._cover.open else None

    def _own_player(self) -> str:
        own = self._connection.state.own
        return own.player if own and own.player else ""

    def _chosen(self) -> Attempt | RecentRace | None:
        """The race on the chosen line, if that line has one."""
        if self._page:
            return self._page.recent[self._race] if self._page.recent else None
        return self._table.rows[self._row].attempt if self._table.rows else None

    def press(self, key: str, now_ms: int) -> None:
        chosen = self._chosen()
        if cover := self._open_cover():
            cover.press(key, now_ms)
        elif key.lower() == "p" and chosen and chosen.replay:
            self._start(partial(self._play, chosen.replay))
        elif key.lower() == "c" and chosen and chosen.share:
            self._terminal.copy(chosen.share)
            self._cover = Picture(partial(draw_copied, chosen.share), covers=True)
        elif self._page:
            self._press_on_page(key, self._page)
        else:
            self._press_on_table(key)

    def _press_on_page(self, key: str, page: PlayerPage) -> None:
        if key in ("up", "down") and page.recent:
            self._race = (self._race + (-1 if key == "up" else 1)) % len(page.recent)
        else:
            self._page = None

    def _press_on_table(self, key: str) -> None:
        rows = self._table.rows
        has_a_later_one = not today().startswith(self._table.when)
        if key.lower() in ("q", "b", "escape"):
            self._leave()
        elif key in ("left", "right", "tab"):
            index = _TABS.index(self._tab) + (-1 if key == "left" else 1)
            self._tab = _TABS[index % len(_TABS)]
            self._start(self._load)
        elif key == "-" and self._table.when:
            self._start(partial(self._load, -1))
        elif key in ("+", "=") and has_a_later_one:
            self._start(partial(self._load, 1))
        elif key in ("up", "down") and rows:
            self._row = (self._row + (-1 if key == "up" else 1)) % len(rows)
        elif key == "enter" and rows:
            self._start(partial(self._open_page, rows[self._row].player))

    def advance(self, now_ms: int) -> int | None:
        cover = self._open_cover()
        return cover.advance(now_ms) if cover else None

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        if cover := self._open_cover():
            cover.draw(canvas, now_ms)
            return
        area = Area(max((canvas.width - _WIDTH) // 2, 0), 2, _WIDTH, canvas.height - 3)
        if self._page:
            head = list(_page_lines(self._page, canvas.capabilities.half_blocks))
        else:
            head = list(self._table_head())
        foot = list(self._foot())
        room = max(area.height - len(head) - len(foot), 1)
        body = self._race_lines(self._page, room) if self._page else self._row_lines(room)
        status_lines.status_bar(canvas, ["Maze Race", self._note or plain(self._table.title)])
        canvas.lines(area, [*head, *body, *foot])
        status_lines.key_hints(canvas, list(self._hints()))

    def _hints(self) -> Iterator[tuple[str, str]]:
        if self._page:
            yield "↑ ↓", "choose"
        else:
            yield "← →", "table"
            yield "↑ ↓ Enter", "player"
        if self._table.when and not self._page:
            yield "- +", "month" if self._tab == "Month" else "day"
        chosen = self._chosen()
        if chosen and chosen.replay:
            yield "p", "replay"
        if chosen and chosen.share:
            yield "c", "copy"
        yield "q", "back"

    def _table_head(self) -> Iterator[Text]:
        yield [(style.HEADLINE if tab == self._tab else style.FAINT, f" {tab} ") for tab in _TABS]
        yield []
        yield [(style.FAINT, f"{'':22}{self._table.heading}")]
        if not self._table.rows and not self._note:
            yield [("", "  Nobody is here yet.")]

    def _row_lines(self, room: int) -> Iterator[Text]:
        """The rows around the chosen one, and the player's own if it is further down."""
        most = max(room - 1, 1)
        first = max(self._row - most + 1, 0)
        for index, row in enumerate(self._table.rows[first:], first):
            is_own = row.player == self._own_player()
            if index < first + most or is_own:
                look = style.YOU if is_own else ""
                if index == self._row:
                    look += " reverse"
                name = standings.padded([(look, clean_name(row.name))], NAME_COLUMNS)
                yield [(style.FAINT, f"{row.place:>4}  "), *name, ("", row.figures)]

    def _race_lines(self, page: PlayerPage, room: int) -> Iterator[Text]:
        first = max(self._race - room + 1, 0)
        for index, race in enumerate(page.recent[first : first + room], first):
            yield _race_line(race, is_chosen=index == self._race)

    def _foot(self) -> Iterator[Text]:
        words = "" if self._page else self._table.foot
        chosen = self._chosen()
        if chosen and chosen.share:
            words = chosen.share
        if words:
            yield []
            for line in wrap(plain(words), _FOOT_WIDTH):
                yield [(style.TRAIL, f"  {line}")]


def _page_lines(page: PlayerPage, blocks: bool) -> Iterator[Text]:
    """What stands above a player's races."""
    rating = "unrated" if page.rating is None else formatting.rating(page.rating, page.provisional)
    counts = f"{count(page.races, 'rated race')}, {count(page.wins, 'win')}"
    yield [(style.STRONG, clean_name(page.name)), ("", f"  {rating}  "), (style.FAINT, counts)]
    if page.daily_streak:
        yield [("", f"Daily streak: {count(page.daily_streak, 'day')}")]
    history = [then.rating for then in page.history]
    if history and len(history) == page.races:
        history.insert(0, _FIRST_RATING)
    if ratings := history[-_RATINGS_CHARTED:]:
        low, high = min(ratings), max(ratings)
        bars = _BARS if blocks else _ASCII_BARS
        chart = "".join(bars[(each - low) * len(bars) // (high - low + 1)] for each in ratings)
        yield [(style.ROUTE, chart), (style.FAINT, f"  {low} to {high}")]
    yield []


def _race_line(race: RecentRace, *, is_chosen: bool) -> Text:
    kind = "Daily maze, practice" if race.practice else race.kind
    place = f"{formatting.ordinal(race.place) if race.place else '–'} of {race.racers}"
    change = "" if race.rating_change is None else f"{race.rating_change:+}"
    return [
        ("reverse" if is_chosen else "", f"{plain(race.started, 10):10}"),
        ("", f" {plain(kind, 22):22}{place:>9} {race_time(race.time_ms):>7} {change:>4} "),
        (style.FAINT, plain(race.replay or "", 24)),
    ]


def draw_own_player(canvas: Canvas, state: State, link: str | None, secret: str) -> None:
    """The secret, and a QR code that carries this player to a phone."""
    whole = Area(0, 1, canvas.width, canvas.height - 2)
    area = draw_qr(canvas, whole, f"{link}#player={secret}", spare=38) if link else whole
    words = "On another computer, give maze-client --player with:"
    if area != whole:
        words = f"Scan this to race as you on a phone. {words}"
    lines: list[Text] = [[("", line)] for line in wrap(words, 36)]
    lines += [[], [(style.STRONG, secret)], []]
    lines.append([(style.URGENT, "Anyone who sees this can be you.")])
    canvas.lines(Area(2, max(canvas.height // 2 - 4, 1), area.width - 2, len(lines)), lines)
    status_lines.status_bar(canvas, ["Your player", state.own.name if state.own else ""])
    status_lines.key_hints(canvas, [("Any key", "back")])
