"""One bot for one race, as WebAssembly that can reach nothing but its own files.

Its thinking is counted in fuel, which is about one unit for each instruction, and its clock and its
random bytes follow from that and from the seed. So a run is the same on a busy machine.
"""

import json
import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from wasmtime import Engine, Store, WasiConfig, WasmtimeError
from wasmtime.component import Component, Linker, Record

from maze_shared.bots.failure import BotFailure, slow_to_load, slow_to_think
from maze_shared.bots.limits import MEMORY_MIB, SEARCH_SECONDS, START_SECONDS, THINKING_SECONDS
from maze_shared.bots.view import Mark, Position, redraw
from maze_shared.classroom.advice import ENDLESS_RECURSION
from maze_shared.classroom.build import load_sandbox
from maze_shared.classroom.program import MOST_TRACEBACK
from maze_shared.classroom.searches import Expand
from maze_shared.mazes.grid import Maze

# A little more than what Python, outside the sandbox, does in a second on a fast machine.
FUEL_A_SECOND = 32 * 10**9
LAST_RESORT_SECONDS = 180  # by the wall clock, for what fuel does not count: about ten of its steps
_FUEL_A_HOST_CALL = 200_000  # as much as the time that it really takes
_FUEL_TO_FIND_THE_LINE = 2 * 10**9
_FUEL_TO_START = 10**12
_FUEL_TO_SAY_THINKING = FUEL_A_SECOND // 10_000  # or a bot could say so a million times
_NANOSECONDS = 10**9  # in a second
_START_OF_TIME = 10**9 * _NANOSECONDS  # by a bot's own calendar, since 1970
_PRINTED_KEPT = 4000
_MOST_SENTENCE = 400
_MOST_ANSWER_CHARACTERS = 2**25
_MOST_RANDOM_BYTES = 2**20
_TAMPERED = "broke the sandbox's own code"


class Code(NamedTuple):
    """What to run."""

    built: Path  # from `built_sandbox`
    folder: Path  # all that the bot can read
    file: str  # within that


class _Failure(msgspec.Struct):
    """The fields of a `BotFailure`, as the guest sends them."""

    reason: str
    advice: str
    hint: str
    traceback: str
    line: int | None
    place: str

    def cut_short(self) -> BotFailure:
        return BotFailure(
            self.reason[:_MOST_SENTENCE],
            advice=self.advice[:_MOST_SENTENCE],
            hint=self.hint[:_MOST_SENTENCE],
            traceback=self.traceback[-MOST_TRACEBACK:],
            line=self.line,
            place=self.place[:_MOST_SENTENCE],
        )


class _Answer(msgspec.Struct):
    """What the guest says. A bot can change the guest, so none of it is trusted."""

    steps: str | None = None
    failure: _Failure | None = None
    printed: str = ""
    redrawn: list[tuple[int, Mark | None]] = []


_loaded = cache(load_sandbox)


class Sandbox:
    """One run of one program. Each call may take many seconds, and cannot be interrupted.

    Call it from a thread that has `THREAD_STACK_BYTES` of stack, as a worker's job does.
    """

    def __init__(self, code: Code, seed: int, *, debug: bool = False) -> None:
        self.marks: dict[int, Mark] = {}
        self._code = code
        self._seed = seed
        self._debug = debug
        self._printed = ""
        self._instance = _Instance(code, seed)
        self._asked: list[str] = []
        self._thinking_since = 0  # the fuel that had been used when it last took a step

    @property
    def seconds(self) -> float:
        """How long it has thought in all, by its own clock."""
        return self._instance.used / FUEL_A_SECOND

    def take_printed(self) -> str:
        """The end of what it has printed since this was last called."""
        printed = self._printed
        self._printed = ""
        return printed

    def load(self, function: str = "step") -> None:
        question = ["load", self._code.file, self._seed, self._debug, function]
        self._ask(question, START_SECONDS, slow_to_load)
        self._thinking_since = self._instance.used

    def begin(self, known: Maze, fog: int) -> None:
        ends = known.start, sorted(known.goals), known.gems
        question = ["begin", (known.width, known.height), bytes(known.tiles).hex(), ends, fog]
        self._ask(question, START_SECONDS, slow_to_load)
        self._thinking_since = self._instance.used

    def step(self, at: Position) -> str:
        """The time of a step runs on through any answers of "still thinking"."""
        seen = [(first, run.hex()) for first, run in at.seen]
        question = ["step", at.tile, seen, at.held, at.targets]
        step = self._ask(question, THINKING_SECONDS, slow_to_think)
        if step is None or step not in ("", *"NESWU"):
            raise BotFailure(_TAMPERED)
        if step:
            self._thinking_since = self._instance.used
        else:
            self._instance.used += _FUEL_TO_SAY_THINKING
        return step

    def search(self, maze: Maze, expand: Expand) -> str | None:
        """The steps of its route. The walls stay outside, so it cannot get round `expand`."""
        self._instance.expand = expand
        question = ["search", (maze.width, maze.height), maze.point(maze.start), maze.goal_points()]
        return self._ask(question, SEARCH_SECONDS, slow_to_think)

    def close(self) -> None:
        self._instance.close()

    def _ask(
        self, question: list[Any], seconds: float, too_slow: Callable[[float], BotFailure]
    ) -> str | None:
        instance = self._instance
        text = json.dumps(question)
        fuel = int(seconds * FUEL_A_SECOND) - (instance.used - self._thinking_since)
        try:
            reply = instance.ask(text, max(fuel, 0))[:_MOST_ANSWER_CHARACTERS]
            answer = msgspec.json.decode(reply, type=_Answer)
        except WasmtimeError as trap:
            failure = too_slow(seconds) if instance.out_of_fuel else instance.why_trapped(trap)
            self._add_place(failure, text)
            raise failure from None
        except msgspec.DecodeError:
            raise BotFailure(_TAMPERED) from None
        self._asked.append(text)
        self._printed = (self._printed + answer.printed)[-_PRINTED_KEPT:]
        if self._debug:
            redraw(self.marks, answer.redrawn)
        if answer.failure:
            raise answer.failure.cut_short()
        return answer.steps

    def _add_place(self, failure: BotFailure, question: str) -> None:
        """Run it all again, and this time hear of each line that the last question reaches."""
        self._instance.close()
        again = _Instance(self._code, self._seed)
        again.expand = self._instance.expand
        with suppress(WasmtimeError):
            for earlier in (*self._asked, '["follow"]'):
                again.ask(earlier, START_SECONDS * FUEL_A_SECOND)
            again.ask(question, _FUEL_TO_FIND_THE_LINE)
        again.close()
        failure.line = again.line
        failure.place = again.place


class _Instance:
    """One instance of the WebAssembly component, and the functions that it may call."""

    def __init__(self, code: Code, seed: int) -> None:
        engine, component = _loaded(code.built)
        self.used = 0  # fuel, before the present call
        self.out_of_fuel = False
        self.line: int | None = None  # the last that it reached, once it is told to "follow"
        self.place = ""
        self.expand: Expand = lambda x, y: None  # a bot is told nothing
        self._waited = False
        self._fuel = _FUEL_TO_START  # that the present call was given
        self._random = random.Random(seed)
        self._store = Store(engine)
        self._store.set_limits(memory_size=MEMORY_MIB * 2**20)
        self._store.set_fuel(self._fuel)
        wasi = WasiConfig()  # it has no variables, streams or network unless it is given them
        wasi.preopen_dir(str(code.folder), "/hand-in", fs_mutable=False)
        self._store.set_wasi(wasi)
        with self._linker(engine, component) as linker:
            self._ask: Any = linker.instantiate(self._store, component).get_func(self._store, "ask")

    def ask(self, question: str, fuel: int) -> str:
        self._fuel = fuel
        self._store.set_fuel(fuel)
        try:
            answer = self._ask(self._store, question)
            self._ask.post_return(self._store)
            return str(answer)
        finally:
            left = self._store.get_fuel()
            self.used += fuel - left
            self.out_of_fuel = not left

    def why_trapped(self, trap: WasmtimeError) -> BotFailure:
        """For a component's trap, wasmtime gives a message and no code."""
        message = str(trap)
        if self._waited:
            return BotFailure("waited, which a bot may not")
        if "exit" in message.lower():
            return BotFailure("called exit where it should return")
        # The stack of C calls lies at the bottom of memory, so running off it is a bad address.
        if "stack" in message or "out of bounds" in message:
            return BotFailure("recursed too deeply", advice=ENDLESS_RECURSION)
        return BotFailure("crashed Python itself")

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
                "now": lambda: _date(_START_OF_TIME + self._nanoseconds()),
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
            root.add_func("reached", self._charged(self._reached))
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

    def _reached(self, line: int, place: str) -> None:
        self.line = line
        self.place = place[:_MOST_SENTENCE]

    def _nanoseconds(self) -> int:
        used = self.used + self._fuel - self._store.get_fuel()
        return used * _NANOSECONDS // FUEL_A_SECOND

    def _random_bytes(self, count: int) -> bytes:
        return self._random.randbytes(min(count, _MOST_RANDOM_BYTES))

    def _sleep(self, until: int) -> None:
        self._waited = True
        raise WasmtimeError("a bot may not wait")


def _date(nanoseconds: int) -> Record:
    date = Record()
    vars(date).update(seconds=nanoseconds // _NANOSECONDS, nanoseconds=nanoseconds % _NANOSECONDS)
    return date
