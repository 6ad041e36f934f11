"""A visitor's keyboard and screen, at the other end of an ssh channel."""

import asyncio
import codecs
import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO, cast

import asyncssh
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput, vt100_parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from maze_client.terminal.keys import LAYOUTS
from maze_client.terminal.terminal import Terminal

Channel = asyncssh.SSHServerChannel[bytes]

LARGEST_WINDOW = Size(rows=100, columns=320)  # of a larger one, only this much is used
_USUAL_WINDOW = Size(rows=24, columns=80)
_PLAIN_TERMINALS = ("vt52", "vt100", "vt102", "vt220")

_SLICE = 64  # characters. No key's sequence is as long
_TURN_SECONDS = 0.002  # of reading one visitor's keys, before it has to rest
_REST_SECONDS = 0.03
_LONGEST_PASTE = 4096  # characters. The rest of a longer one is dropped
_PASTE_END = "\x1b[201~"
_MOST_PREFIXES_CACHED = 20_000


class RemoteInput(DummyInput):
    """However much a visitor sends, it gets only a small share of the door's time and memory."""

    def __init__(self, channel: Channel) -> None:
        self.is_stalled = False  # while the visitor reads nothing, its keys wait too
        self._channel = channel
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._keys: list[KeyPress] = []
        self._parser = vt100_parser.Vt100Parser(self._keys.append)
        self._waiting = ""
        self._held = 0  # characters that the parser has had since it last gave a key
        self._on_keys: Callable[[], None] = lambda: None
        self._resting: asyncio.TimerHandle | None = None

    @property
    def closed(self) -> bool:
        return False

    @contextmanager
    def attach(self, input_ready_callback: Callable[[], None]) -> Iterator[None]:
        self._on_keys = input_ready_callback
        yield
        self._on_keys = self._keys.clear

    def read_keys(self) -> list[KeyPress]:
        keys = self._keys.copy()
        self._keys.clear()
        return keys

    def flush_keys(self) -> list[KeyPress]:
        self._parser.flush()
        return self.read_keys()

    def add(self, data: bytes) -> None:
        self._waiting += self._decoder.decode(data)
        if not self._resting:
            self._take_turn()

    def _take_turn(self) -> None:
        self._resting = None
        ends = time.perf_counter() + _TURN_SECONDS
        while self._waiting and not self.is_stalled and self._parse_a_slice():
            self._on_keys()
            if time.perf_counter() > ends:
                break
        if self._channel.is_closing():
            return
        if self.is_stalled or time.perf_counter() > ends:
            self._channel.pause_reading()
            self._resting = asyncio.get_running_loop().call_later(_REST_SECONDS, self._take_turn)
        else:
            self._channel.resume_reading()

    def _parse_a_slice(self) -> bool:
        """Return false if there is nothing to parse until more comes."""
        is_pasting = self._parser._in_bracketed_paste
        if is_pasting and self._held > _LONGEST_PASTE:
            end = self._waiting.find(_PASTE_END)
            self._waiting = self._waiting[-len(_PASTE_END) if end < 0 else end :]
            if end < 0:
                return False
        elif not is_pasting and self._held > _SLICE:
            self._parser.reset()
        piece = self._waiting[:_SLICE]
        self._waiting = self._waiting[_SLICE:]
        self._parser.feed(piece)
        self._held = 0 if self._keys else self._held + len(piece)
        # The library remembers the start of every sequence that it has ever been sent.
        if len(vt100_parser._IS_PREFIX_OF_LONGER_MATCH_CACHE) > _MOST_PREFIXES_CACHED:
            vt100_parser._IS_PREFIX_OF_LONGER_MATCH_CACHE.clear()
        return True


class _Writer(io.TextIOBase):
    """What is written after the visitor has gone is dropped."""

    def __init__(self, channel: Channel, encoding: str) -> None:
        self._channel = channel
        self._encoding = encoding

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._encoding

    def write(self, text: str) -> int:
        if not self._channel.is_closing():
            self._channel.write(text.encode(self._encoding, "replace"))
        return len(text)


def remote_terminal(channel: Channel, input: RemoteInput) -> Terminal:
    """It goes by the visitor's `TERM`, and by the variables that its ssh has passed on."""
    term = channel.get_terminal_type() or ""
    variables = channel.get_environment()
    locale = variables.get("LC_ALL") or variables.get("LC_CTYPE") or variables.get("LANG")
    is_plain = term in _PLAIN_TERMINALS
    is_ascii = is_plain or "MAZE_ASCII" in variables or "utf" not in (locale or "utf").lower()
    depth = ColorDepth.DEPTH_4_BIT if term in ("linux", "ansi") else ColorDepth.DEPTH_8_BIT
    if is_plain or variables.get("NO_COLOR"):
        depth = ColorDepth.MONOCHROME
    layout = variables.get("MAZE_KEYS", "")

    def size() -> Size:
        columns, rows, _, _ = channel.get_terminal_size()
        return Size(
            min(rows or _USUAL_WINDOW.rows, LARGEST_WINDOW.rows),
            min(columns or _USUAL_WINDOW.columns, LARGEST_WINDOW.columns),
        )

    writer = cast(TextIO, _Writer(channel, "ascii" if is_ascii else "utf-8"))
    output = Vt100_Output(writer, size, term, depth, enable_cpr=False)
    return Terminal(input, output, ascii=is_ascii, layout=layout if layout in LAYOUTS else "qwerty")
