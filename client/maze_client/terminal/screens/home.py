"""The home screen: the servers that can be joined, the ways to play, and recent replays."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from maze_client.net.memory import Memory, RecentReplay
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Area, Canvas, padded, shortened
from maze_client.terminal.drawing.lettering import draw_logo
from maze_client.terminal.drawing.status_lines import status_bar
from maze_client.terminal.screens.keyed import Key, KeyedScreen
from maze_client.terminal.terminal import Terminal
from maze_shared.names import columns, plain, wrap

Errand = Literal[
    "join", "back", "address", "watch", "room", "daily", "tables", "party", "teams", "alone", "name"
]

_LARGEST = (116, 30)  # columns and rows. In a larger window it stands in the middle
_ROWS_UNDER_LOGO = 16
_PLAY_COLUMNS = 34
_MOST_NUMBERED = 9
_PANES = ("Join", "Play", "Recent races")


class ServerRow(NamedTuple):
    """A server that is offered."""

    host: str  # as --host takes it
    name: str
    note: str


class Choice(NamedTuple):
    """What the user has picked, with the server that was chosen then."""

    errand: Errand | RecentReplay
    server: ServerRow | None


class _Item(NamedTuple):
    """A line in a pane."""

    key: str
    words: str
    action: Callable[[], None]
    note: str = ""


class HomeScreen(KeyedScreen):
    """It closes with a `choice`, or with none if the user quits."""

    def __init__(self, terminal: Terminal, memory: Memory) -> None:
        super().__init__()
        self.choice: Choice | None = None
        self.problem = ""  # why the last choice has led back here
        self._terminal = terminal
        self._memory = memory
        self._servers: Sequence[ServerRow] = []
        self._host: str | None = None  # of the chosen server, once the user has chosen one
        self._replays: Sequence[RecentReplay] = []
        self._name: str | None = None
        self._room: tuple[str, str] | None = None
        self._party = ""
        self._cursor: tuple[int, int] | None = None  # a pane and a line, if not on a server

    def come_back(self) -> None:
        self.choice = None
        self._replays = self._memory.replays()
        self._name = self._memory.name()
        self._room = self._memory.room()
        self._party = self._memory.party()
        if self._party:  # so that Enter never starts another in its place
            self._cursor = 1, 0

    def offer(self, servers: Sequence[ServerRow]) -> None:
        self._servers = servers
        self._terminal.refresh()

    @property
    def _server(self) -> ServerRow | None:
        chosen = (server for server in self._servers if server.host == self._host)
        return next(chosen, next(iter(self._servers), None))

    def _picks(
        self, errand: Errand | RecentReplay, server: ServerRow | None = None
    ) -> Callable[[], None]:
        def pick() -> None:
            self.choice = Choice(errand, server or self._server)
            self._host = server.host if server else self._host
            self.problem = ""
            self._terminal.close()

        return pick

    def _panes(self) -> list[list[_Item]]:
        servers = [
            _Item(str(n) if n <= _MOST_NUMBERED else "", s.name, self._picks("join", s), s.note)
            for n, s in enumerate(self._servers, 1)
        ]
        servers.append(_Item("a", "Type an address or a link", self._picks("address")))
        replays = [
            _Item("" if index else "r", plain(replay.words), self._picks(replay), _where(replay))
            for index, replay in enumerate(self._replays)
        ]
        return [servers, list(self._ways_to_play()), replays]

    def _ways_to_play(self) -> Iterator[_Item]:
        if self._party:
            go_on = self._picks("teams" if self._party == "teams" else "party")
            yield _Item("p", "Go on with your party", go_on)
        if self._room:
            yield _Item("g", f"Go back to room {self._room[1]}", self._picks("back"))
        yield _Item("h", "Host a party", self._picks("party"))
        yield _Item("t", "Host a party in teams", self._picks("teams"))
        yield _Item("s", "Play alone", self._picks("alone"))
        if server := self._server:
            yield _Item("d", f"Daily maze on {server.name}", self._picks("daily"))
            yield _Item("b", f"Tables of {server.name}", self._picks("tables"))
            yield _Item("w", f"Watch {server.name}", self._picks("watch"))
            yield _Item("n", f"New room on {server.name}", self._picks("room"))
        else:
            yield _Item("d", "Daily maze, on no server", self._picks("daily"))
            yield _Item("b", "Your own tables", self._picks("tables"))
        yield _Item("m", "Change your name" if self._name else "Give a name", self._picks("name"))

    @property
    def _place(self) -> tuple[int, int]:
        """Where the cursor is. On a server it stays with that one, however the list changes."""
        if self._cursor == (0, -1):
            return 0, len(self._servers)
        if self._cursor:
            pane, line = self._cursor
            return pane, min(line, len(self._panes()[pane]) - 1)
        return (0, self._servers.index(self._server)) if self._server else (1, 0)

    def _move(self, panes: int, lines: int) -> None:
        all_panes = [pane for pane in self._panes() if pane]
        pane, line = self._place
        pane = (pane + panes) % len(all_panes)
        if panes and pane == 0 and self._server:
            self._cursor = None
            return
        line = 0 if panes else (line + lines) % len(all_panes[pane])
        if pane:
            self._cursor = pane, line
        elif line < len(self._servers):
            self._cursor = None
            self._host = self._servers[line].host
        else:
            self._cursor = 0, -1

    def keys(self) -> Iterator[Key]:
        panes = self._panes()
        pane, line = self._place
        yield Key("enter", "do what is marked", panes[pane][line].action, "go")
        yield Key("down j", "mark the next line", partial(self._move, 0, 1), "next")
        yield Key("up k", "mark the line before", partial(self._move, 0, -1))
        yield Key("tab right", "go to the next list", partial(self._move, 1, 0), "next list")
        yield Key("left s-tab", "go to the list before", partial(self._move, -1, 0))
        for title, items in zip(("join ", "", "replay: "), panes, strict=True):
            for item in (item for item in items if item.key):
                words = title + item.words if title and item.key != "a" else item.words
                yield Key(item.key, words[0].lower() + words[1:], item.action)
        yield Key("q", "quit", self._terminal.quit, "quit")

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        status_bar(canvas, ["Maze Race"], [(style.BAR, f"{self._name or ''} ")])
        area = canvas.body.below(1).middle(*_LARGEST)
        problem = wrap(plain(self.problem), area.width - 2) if self.problem else []
        area = area._replace(height=area.height - len(problem))
        for y, words in enumerate(problem, area.bottom):
            canvas.write(area.x, y, [(style.ALARM, f" {words} ")])
        area = draw_logo(canvas, area, spare=_ROWS_UNDER_LOGO)
        panes = self._panes()
        top = area._replace(height=max(len(panes[1]) + 2, area.height * 3 // 5))
        play_width = min(max(_PLAY_COLUMNS, area.width * 2 // 5), area.width // 2)
        places = [
            top._replace(width=top.width - play_width),
            top._replace(x=top.right - play_width, width=play_width),
            area.below(top.height),
        ]
        empty = (
            "Looking for servers on this network…",
            "",
            "Your races show here, to be played again.",
        )
        for index, items in enumerate(panes):
            inside = self._draw_pane(canvas, places[index], index, items)
            if not (self._servers if index == 0 else items):
                canvas.lines(inside.below(len(items)), [[(style.FAINT, empty[index])]])

    def _draw_pane(self, canvas: Canvas, area: Area, index: int, items: list[_Item]) -> Area:
        pane, line = self._place
        inside = canvas.frame(area, _PANES[index], style.WALL if pane == index else style.FAINT)
        first = max(line - inside.height + 1, 0) if pane == index else 0
        for row, item in enumerate(items[first:][: max(inside.height, 0)]):
            is_marked = (index, first + row) == (pane, line)
            words = shortened(item.words, inside.width - 3)
            note = shortened(item.note, inside.width - columns(words) - 5)
            looks = [style.CHOSEN] * 3 if is_marked else [style.KEY, "", style.FAINT]
            text = padded(
                [(looks[0], f"{item.key:3}"), (looks[1], words)],
                inside.width - columns(note),
                looks[1],
            )
            place = inside.below(row)._replace(height=1)
            canvas.lines(place, [[*text, (looks[2], note)]])
            canvas.on_click(place, item.action)
        return inside


def _where(replay: RecentReplay) -> str:
    return plain(f"{replay.server or 'here'}, {replay.day}")
