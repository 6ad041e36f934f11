"""The terminal by itself, with its input and output given to it."""

import asyncio
import io
import signal
from contextlib import ExitStack

import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from maze_client.ui.terminal import Terminal
from tests.support.servers import eventually


class Echo:
    """A screen that shows the keys that it was given."""

    def __init__(self):
        self.keys = []

    def press(self, key, now_ms):
        self.keys.append(key)

    def advance(self, now_ms):
        return None

    def draw(self, canvas, now_ms):
        canvas.write(0, 0, [("", "+".join(self.keys))])


@pytest.fixture
def show():
    with ExitStack() as stack:

        def show():
            screen = Echo()
            screen.input, screen.drawn = stack.enter_context(create_pipe_input()), io.StringIO()
            output = Vt100_Output(screen.drawn, lambda: Size(3, 40), enable_cpr=False)
            output.encoding = lambda: "utf-8"
            screen.task = asyncio.create_task(
                Terminal(screen.input, output, ascii=False).show(screen)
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
