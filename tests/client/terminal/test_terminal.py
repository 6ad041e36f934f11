"""The terminal by itself, with its input and output given to it."""

import asyncio
import io
import signal
from contextlib import ExitStack

import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from maze_client.terminal.drawing.canvas import Area
from maze_client.terminal.keys import KeyDecoder
from maze_client.terminal.terminal import Terminal
from tests.support.servers import eventually


class Echo:
    """A screen that shows the keys that it was given."""

    typing = False

    def __init__(self):
        self.keys = []

    def press(self, key, now_ms):
        self.keys.append(key)

    def advance(self, now_ms):
        return None

    def draw(self, canvas, now_ms):
        canvas.write(0, 0, [("", "+".join(self.keys))])
        canvas.on_click(Area(5, 1, 3, 1), "clicked")


async def run(terminal, screen):
    with terminal:
        await terminal.show(screen)


@pytest.fixture
def show():
    with ExitStack() as stack:

        def show():
            screen = Echo()
            screen.input, screen.drawn = stack.enter_context(create_pipe_input()), io.StringIO()
            output = Vt100_Output(screen.drawn, lambda: Size(3, 40), enable_cpr=False)
            output.encoding = lambda: "utf-8"
            screen.task = asyncio.create_task(
                run(Terminal(screen.input, output, ascii=False), screen)
            )
            return screen

        yield show


async def test_two_run_in_one_process_and_change_nothing_of_its_own(show):
    def process_state():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        return handlers, asyncio.get_running_loop().get_exception_handler()

    before, one, other = process_state(), show(), show()
    one.input.send_text("é")
    other.input.send_text("ñ")
    await eventually(lambda: "é" in one.drawn.getvalue() and "ñ" in other.drawn.getvalue())
    assert process_state() == before
    one.input.send_text("\x03")
    await one.task
    other.input.send_text("z\x03")
    await other.task
    assert (one.keys, other.keys) == (["é"], ["ñ", "z"])


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("\x1bq", []),
        ("\x1b\x1b[A", []),
        ("\x1b[1;3A", []),
        ("\x1bOq", []),
        ("\x1b[200~quit\x03\x1b[201~", []),
        ("\x1b[113;5u\x1b[27;9;113~\x1b[?1;2q\x1b[7$", []),
        ("\x1b]11;rgb:aaaa/dddd/0000\x07\x1bP>|quirk\x1b\\", []),
        ("\x1b[c\x1b[a\x1b[1;2B", ["s-right", "s-up", "s-down"]),
        ("\x1bOv\x1bOx\x1bOr\x1bOt\x1bOM", ["right", "up", "down", "left", "enter"]),
        ("цфывВ", ["w", "a", "s", "d", "D"]),
        ("[Oq \r", ["[", "O", "q", "space", "enter"]),
    ],
)
async def test_only_keys_that_were_pressed_reach_the_screen(show, sent, keys):
    screen = show()
    screen.input.send_text(f"1{sent}2\x03")
    await screen.task
    assert screen.keys == ["1", *keys, "2"]


async def test_escape_alone_is_a_key(show):
    screen = show()
    screen.input.send_text("\x1b")
    await eventually(lambda: screen.keys)
    screen.input.send_text("q\x03")
    await screen.task
    assert screen.keys == ["escape", "q"]


@pytest.mark.parametrize(("one_read", "last"), [(True, None), (False, "q")])
def test_a_pause_ends_a_sequence_only_between_reads(one_read, last):
    decoder = KeyDecoder()
    decoder.feed("escape", 0, more=True)
    decoder.feed("[", 0, more=one_read)
    assert decoder.feed("q", 1000, more=False) == last


async def test_a_click_does_what_is_under_it_and_the_wheel_moves(show):
    screen = show()
    await eventually(lambda: "\x1b[?1000h" in screen.drawn.getvalue())
    beside, on, released, wheel = "0;5;2M", "0;6;2M", "0;6;2m", "65;1;1M"
    screen.input.send_text(
        "".join(f"\x1b[<{each}" for each in (beside, on, released, wheel)) + "\x03"
    )
    await screen.task
    assert screen.keys == ["clicked", "down"]
    assert "\x1b[?1000l" in screen.drawn.getvalue()
