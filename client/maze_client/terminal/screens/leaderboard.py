"""The month's table, the ratings, the daily table and a player's page."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from maze_client.net.api import Api
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Area, Canvas, Target, Text, padded
from maze_client.terminal.screens.keyed import Key, KeyedScreen
from maze_client.terminal.screens.layers import WholeScreen, copied
from maze_client.terminal.screens.replay import ReplayScreen
from maze_client.terminal.terminal import Terminal
from maze_shared import formatting
from maze_shared.errors import CommandError
from maze_shared.formatting import count, race_time
from maze_shared.names import NAME_COLUMNS, clean_name, plain, wrap
from maze_shared.options.daily import today
from maze_shared.protocol.api import Attempt, Daily, Leaderboard, PlayerPage, RecentRace, Season

_TABS = ("Month", "People", "Bots", "Daily")
_WIDTH = 80
_HEIGHT = 36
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
        figures = f"{r.rating:>7}{r.races:>7}{r.wins:>6}{'  still settling' * r.provisional}"
        rows.append(_Row(r.place, r.player, r.name, figures))
    return _Table(f"The best ratings among {tab.lower()}", " Rating  Races  Wins", rows)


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


class LeaderboardScreen(KeyedScreen):
    """One table at a time, or the page of a player in it, with one line chosen."""

    def __init__(
        self,
        api: Api,
        terminal: Terminal,
        leave: Callable[[], None],
        *,
        own_player: str | None,
        daily_first: bool = False,
    ) -> None:
        super().__init__()
        self._api = api
        self._terminal = terminal
        self._leave = leave
        self._own_player = own_player or ""
        self._tab = "Daily" if daily_first else "Month"
        self._table = _Table()
        self._row = 0
        self._page: PlayerPage | None = None
        self._race = 0  # the chosen one on that page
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
        fetch = self._api.fetch
        with_own = f"player={quote(self._own_player, '')}"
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
        self._page = await self._api.fetch(f"/api/players/{quote(player, '')}", PlayerPage)
        self._race = 0

    async def _play(self, id: str) -> None:
        self.open(WholeScreen(partial(ReplayScreen, await self._api.replay(id))))

    def _chosen(self) -> Attempt | RecentRace | None:
        """The race on the chosen line, if that line has one."""
        if self._page:
            return self._page.recent[self._race] if self._page.recent else None
        return self._table.rows[self._row].attempt if self._table.rows else None

    def keys(self) -> Iterator[Key]:
        yield Key("down j", "choose the next line", partial(self._move, 1), "next")
        yield Key("up k", "choose the line before", partial(self._move, -1))
        if not self._page:
            yield from self._table_keys()
        chosen = self._chosen()
        if chosen and chosen.replay:
            play = partial(self._start, partial(self._play, chosen.replay))
            yield Key("p enter", "replay that race", play, "replay")
        if chosen and chosen.share:
            yield Key("c", "copy that result", partial(self._copy, chosen.share), "copy")
        yield Key("q b escape", "go back", self._go_back, "back")

    def _table_keys(self) -> Iterator[Key]:
        index = _TABS.index(self._tab)
        next_tab = partial(self._show_tab, _TABS[(index + 1) % len(_TABS)])
        yield Key("right tab", "show the next table", next_tab, "table")
        yield Key("left s-tab", "show the table before", partial(self._show_tab, _TABS[index - 1]))
        if self._table.rows:
            show = partial(self._show_player, self._row)
            yield Key("enter", "show that player's races", show, "player")
        unit = "month" if self._tab == "Month" else "day"
        if self._table.when:
            earlier = partial(self._start, partial(self._load, -1))
            yield Key("-", f"show the {unit} before", earlier, f"{unit} before")
        if not today().startswith(self._table.when):
            later = partial(self._start, partial(self._load, 1))
            yield Key("+ =", f"show the {unit} after", later, "after")

    def _move(self, by: int) -> None:
        if self._page:
            self._choose_race((self._race + by) % max(len(self._page.recent), 1))
        else:
            self._row = (self._row + by) % max(len(self._table.rows), 1)

    def _choose_race(self, index: int) -> None:
        self._race = index

    def _show_tab(self, tab: str) -> None:
        self._tab = tab
        self._start(self._load)

    def _show_player(self, index: int) -> None:
        self._row = index
        self._start(partial(self._open_page, self._table.rows[index].player))

    def _copy(self, line: str) -> None:
        self._terminal.copy(line)
        self.open(copied(line))

    def _go_back(self) -> None:
        if self._page:
            self._page = None
        else:
            self._leave()

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        status_lines.status_bar(canvas, ["Maze Race", self._note or plain(self._table.title)])
        area = canvas.frame(canvas.body.middle(_WIDTH, _HEIGHT), "Tables")
        if self._page:
            head = list(_page_lines(self._page, canvas.capabilities.half_blocks))
        else:
            head = list(self._table_head())
            x = area.x
            for tab in _TABS:
                canvas.on_click(Area(x, area.y, len(tab) + 2, 1), partial(self._show_tab, tab))
                x += len(tab) + 2
        foot = list(self._foot())
        room = max(area.height - len(head) - len(foot), 1)
        body = list(self._race_lines(self._page, room) if self._page else self._row_lines(room))
        canvas.lines(area, [*head, *(line for line, _ in body), *foot])
        for y, (_, click) in enumerate(body, area.y + len(head)):
            canvas.on_click(Area(area.x, y, area.width, 1), click)

    def _table_head(self) -> Iterator[Text]:
        yield [(style.CHOSEN if tab == self._tab else style.FAINT, f" {tab} ") for tab in _TABS]
        yield []
        yield [(style.FAINT, f"{'':22}{self._table.heading}")]
        if not self._table.rows and not self._note:
            yield [("", "  Nobody is here yet.")]

    def _row_lines(self, room: int) -> Iterator[tuple[Text, Target]]:
        """The rows around the chosen one, and the player's own if it is further down."""
        most = max(room - 1, 1)
        first = max(self._row - most + 1, 0)
        for index, row in enumerate(self._table.rows[first:], first):
            is_own = row.player == self._own_player
            if index < first + most or is_own:
                look = style.GOOD if is_own else ""
                look = style.CHOSEN if index == self._row else look
                name = padded([(look, clean_name(row.name))], NAME_COLUMNS)
                line = [(style.FAINT, f"{row.place:>4}  "), *name, ("", row.figures)]
                yield line, partial(self._show_player, index)

    def _race_lines(self, page: PlayerPage, room: int) -> Iterator[tuple[Text, Target]]:
        first = max(self._race - room + 1, 0)
        for index, race in enumerate(page.recent[first : first + room], first):
            is_chosen = index == self._race
            click: Target = "p" if is_chosen else partial(self._choose_race, index)
            yield _race_line(race, is_chosen=is_chosen), click

    def _foot(self) -> Iterator[Text]:
        words = "" if self._page else self._table.foot
        chosen = self._chosen()
        if chosen and chosen.share:
            words = chosen.share
        if words:
            yield []
            for line in wrap(plain(words), _FOOT_WIDTH):
                yield [(style.GOLD, f"  {line}")]


def _page_lines(page: PlayerPage, blocks: bool) -> Iterator[Text]:
    """What stands above a player's races."""
    rating = "unrated" if page.rating is None else f"rated {page.rating}"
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
    place = f"{formatting.ordinal(race.place)} of {race.racers}" if race.place else "no finish"
    change = "" if race.rating_change is None else f"{race.rating_change:+}"
    return [
        (style.CHOSEN if is_chosen else "", f"{plain(race.started, 10):10}"),
        ("", f" {plain(kind, 20):21}{place:>9} {race_time(race.time_ms):>7} {change:>4} "),
        (style.FAINT, plain(race.replay or "", 24)),
    ]
