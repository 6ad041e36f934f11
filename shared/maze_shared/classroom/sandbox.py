"""One bot for one race, as WebAssembly that can reach nothing but its own files.

Its thinking is counted in fuel, which is about one unit for each instruction, and its clock and its
random bytes follow from that and from the seed. So a run is the same on a busy machine.
"""

import json
import random
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from wasmtime import Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker, Record

from maze_shared.bots.failure import BotFailure
from maze_shared.bots.limits import MEMORY_MIB, SEARCH_SECONDS, START_SECONDS, THINKING_SECONDS
from maze_shared.bots.search_judge import Expand
from maze_shared.bots.view import Mark, Position, redraw
from maze_shared.classroom.build import new_engine
from maze_shared.mazes.grid import Maze

# A little more than what Python, outside the sandbox, does in a second on a fast machine.
FUEL_A_SECOND = 32 * 10**9
LAST_RESORT_SECONDS = 180  # by the wall clock, for what fuel does not count: about ten of its steps
THREAD_STACK_BYTES = 2**24  # for whatever calls into it
_FUEL_A_HOST_CALL = 200_000  # as much as the time that it really takes
_FUEL_TO_FIND_THE_LINE = 2 * 10**9
_MOST_ANSWER_CHARACTERS = 2**25
_MOST_RANDOM_BYTES = 2**20


class Code(NamedTuple):
    """What to run."""

    built: Path  # from `built_sandbox`
    folder: Path  # all that the bot can read
    file: str  # within that


class _Answer(msgspec.Struct):
    step: str = ""
    failure: str | None = None
    traceback: str = ""
    line: int | None = None
    printed: str = ""
    redrawn: list[tuple[int, Mark | None]] = []


@cache
def _loaded(built: Path) -> tuple[Engine, Component]:
    engine = new_engine()
    return engine, Component.deserialize_file(engine, str(built))


class Sandbox:
    """Each call may take many seconds, and cannot be interrupted."""

    def __init__(self, code: Code, seed: int, *, debug: bool = False) -> None:
        self.printed = ""
        self.marks: dict[int, Mark] = {}
        self._code, self._seed, self._debug = code, seed, debug
        self._instance = _Instance(code, seed)
        self._asked: list[str] = []
        self._thinking_since = 0  # the fuel that had been used when it last took a step

    @property
    def seconds(self) -> float:
        """How long it has thought in all, by its own clock."""
        return self._instance.used / FUEL_A_SECOND

    def load(self, function: str = "step") -> None:
        too_long = f"took more than {START_SECONDS} s to load"
        question = ["load", self._code.file, self._seed, self._debug, function]
        self._ask(question, START_SECONDS, too_long)

    def begin(self, known: Maze, fog: int) -> None:
        ends = known.start, sorted(known.goals), known.gems
        question = ["begin", (known.width, known.height), bytes(known.tiles).hex(), ends, fog]
        self._ask(question, START_SECONDS, "could not be given the maze")

    def step(self, at: Position) -> str:
        """The time of a step runs on through any answers of "still thinking"."""
        seen = [(first, run.hex()) for first, run in at.seen]
        question = ["step", at.tile, seen, at.held, at.targets]
        return self._ask(question, THINKING_SECONDS, f"thought for more than {THINKING_SECONDS} s")

    def search(self, maze: Maze, expand: Expand) -> str:
        """The steps of its route. The walls stay outside, so it cannot get round `expand`."""
        self._instance.expand = expand
        question = ["search", (maze.width, maze.height), maze.point(maze.start), maze.goal_points()]
        return self._ask(question, SEARCH_SECONDS, f"thought for more than {SEARCH_SECONDS} s")

    def _ask(self, question: list[Any], seconds: float, too_long: str) -> str:
        instance, text = self._instance, json.dumps(question)
        fuel = int(seconds * FUEL_A_SECOND) - (instance.used - self._thinking_since)
        try:
            reply = instance.ask(text, max(fuel, 0))[:_MOST_ANSWER_CHARACTERS]
            answer = msgspec.json.decode(reply, type=_Answer)
        except WasmtimeError as trap:
            why = too_long if instance.out_of_fuel else instance.refusal or _why_trapped(str(trap))
            place = self._last_place(text)
            line = int(found[1]) if (found := re.match(r"line ([0-9]{1,9})", place)) else None
            raise BotFailure(f"{why}, at {place}" if place else why, "", line) from None
        except msgspec.DecodeError:
            raise BotFailure("broke the sandbox's own code") from None
        self._asked.append(text)
        self.printed = (self.printed + answer.printed)[-4000:]
        if self._debug:
            redraw(self.marks, answer.redrawn)
        if answer.failure is not None:
            raise BotFailure(answer.failure[:400], answer.traceback[-20_000:], answer.line)
        if answer.step not in ("", *"NESWU") and question[0] != "search":
            raise BotFailure("broke the sandbox's own code")
        if answer.step or question[0] != "step":
            self._thinking_since = instance.used
        else:
            instance.used += FUEL_A_SECOND // 10_000  # or it could say so a million times
        return answer.step

    def _last_place(self, question: str) -> str:
        """Run it all again, and this time hear of each line that the last question reaches."""
        self._instance.close()
        again = _Instance(self._code, self._seed)
        again.expand = self._instance.expand
        with suppress(WasmtimeError):
            for earlier in (*self._asked, '["follow"]'):
                again.ask(earlier, START_SECONDS * FUEL_A_SECOND)
            again.ask(question, _FUEL_TO_FIND_THE_LINE)
        again.close()
        return again.place[:100]

    def close(self) -> None:
        self._instance.close()


def _why_trapped(message: str) -> str:
    if "exit" in message.lower():
        return "called exit, where it should return a step"
    # The stack of C calls lies at the bottom of memory, so running off it is a bad address.
    deep = "stack" in message or "out of bounds" in message
    return "recursed too deeply" if deep else "crashed Python itself"


class _Instance:
    def __init__(self, code: Code, seed: int) -> None:
        engine, component = _loaded(code.built)
        self.used = 0  # fuel, before the present call
        self.place = self.refusal = ""
        self.out_of_fuel = False
        self.expand: Expand = lambda x, y: None  # a bot is told nothing
        self._fuel = 10**12  # that the present call was given
        self._random = random.Random(seed)
        self._store = store = Store(engine)
        store.set_limits(memory_size=MEMORY_MIB * 2**20)
        store.set_fuel(self._fuel)
        wasi = WasiConfig()  # it has no variables, streams or network unless it is given them
        wasi.preopen_dir(str(code.folder), "/hand-in", fs_mutable=False)
        store.set_wasi(wasi)
        with self._linker(engine, component) as linker:
            self._ask: Any = linker.instantiate(store, component).get_func(store, "ask")

    def ask(self, question: str, fuel: int) -> str:
        store, self._fuel = self._store, fuel
        store.set_fuel(fuel)
        try:
            answer = self._ask(store, question)
            self._ask.post_return(store)
            return str(answer)
        finally:
            left = store.get_fuel()
            self.used, self.out_of_fuel = self.used + fuel - left, not left

    def close(self) -> None:
        self._store.close()

    def _linker(self, engine: Engine, component: Component) -> Linker:
        """WASI, with the real clocks and randomness replaced."""
        ours: dict[str, Any] = {
            "wasi:clocks/monotonic-clock": {
                "now": self._nanoseconds,
                "resolution": lambda: 1,
                "subscribe-instant": self._sleep,
                "subscribe-duration": self._sleep,
            },
            "wasi:clocks/wall-clock": {
                "now": lambda: _date(10**18 + self._nanoseconds()),
                "resolution": lambda: _date(1),
            },
            "wasi:random/random": {
                "get-random-bytes": self._random_bytes,
                "get-random-u64": lambda: self._random.getrandbits(64),
            },
        }
        linker = Linker(engine)
        linker.allow_shadowing = True
        linker.add_wasip2()
        with linker.root() as root:
            root.add_func("reached", self._charged(lambda place: setattr(self, "place", place)))
            root.add_func("neighbours", self._charged(lambda x, y: json.dumps(self.expand(x, y))))
            for name in component.type.imports(engine):
                if functions := ours.get(name.partition("@")[0]):
                    with root.add_instance(name) as interface:
                        for function, answer in functions.items():
                            interface.add_func(function, self._charged(answer))
        return linker

    def _charged(self, function: Callable[..., object]) -> Callable[..., object]:
        def call(context: object, *arguments: object) -> object:
            self._store.set_fuel(max(self._store.get_fuel() - _FUEL_A_HOST_CALL, 0))
            return function(*arguments)

        return call

    def _nanoseconds(self) -> int:
        return (self.used + self._fuel - self._store.get_fuel()) * 10**9 // FUEL_A_SECOND

    def _random_bytes(self, count: int) -> bytes:
        return self._random.randbytes(min(count, _MOST_RANDOM_BYTES))

    def _sleep(self, until: int) -> None:
        self.refusal = "waited, which a bot may not"
        raise WasmtimeError(self.refusal)


def _date(nanoseconds: int) -> Record:
    date = Record()
    vars(date).update(zip(("seconds", "nanoseconds"), divmod(nanoseconds, 10**9), strict=True))
    return date
