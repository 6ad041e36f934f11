"""From BOT on a command line to something that can race."""

import glob
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from maze_client.bot.adapter import Adapter, BuiltInAdapter, FailedAdapter, RunMode, Searcher
from maze_client.bot.mms.racing import MmsAdapter, unsuited
from maze_client.bot.python_adapter import PythonAdapter
from maze_shared.bots.strategies import STRATEGIES
from maze_shared.classroom.build import built_sandbox
from maze_shared.classroom.hand_ins import HandIn, HandInReader, Skipped, is_a_class
from maze_shared.classroom.python_text import Kind
from maze_shared.classroom.roll import read_named_class
from maze_shared.cli.run import tell
from maze_shared.cli.signals import exit_on_signals
from maze_shared.errors import BadInput
from maze_shared.mazes.grid import Maze

if TYPE_CHECKING:
    from maze_client.bot.sandbox_adapter import SandboxAdapter


@dataclass
class Bot:
    """Any kind of bot, or a search, from which an adapter can be made for each race."""

    name: str
    kind: Literal["built-in", "python", "mms", "hand-in"]
    typed: str  # on the command line. For a hand-in, that may be its whole class
    mode: RunMode
    hand_in: HandIn | None = None
    _warned: bool = False

    @classmethod
    def parse(cls, typed: str, mode: RunMode) -> "Bot":
        if typed.lower() in STRATEGIES:
            return cls(typed.lower(), "built-in", typed, mode)
        if typed.startswith("mms:"):
            return cls(mms_command(typed)[1].name, "mms", typed, mode)
        if Path(typed).is_file():
            return cls(Path(typed).stem, "python", typed, mode)
        raise BadInput(
            f"there is no bot '{typed}': give a Python file, mms:COMMAND, "
            f"or one of {', '.join(STRATEGIES)}"
        )

    @property
    def in_sandbox(self) -> bool:
        return bool(self.hand_in and self.mode.sandbox)

    @property
    def debug_words(self) -> list[str]:
        """What `maze-lab debug` takes to run it again."""
        student = ["--student", self.name] if is_a_class(Path(self.typed)) else []
        return [self.typed, *student, "--sandbox"] if self.hand_in else [self.typed]

    def new_adapter(self) -> Adapter:
        if self.kind == "built-in":
            return BuiltInAdapter(STRATEGIES[self.typed.lower()])
        if self.kind == "mms":
            return MmsAdapter(mms_command(self.typed)[0], self.mode)
        if not (hand_in := self.hand_in):
            return PythonAdapter(Path(self.typed), self.mode)
        if hand_in.problem:
            return FailedAdapter(hand_in.problem)
        return self._running(hand_in)

    def new_searcher(self) -> Searcher:
        assert self.hand_in
        return self._running(self.hand_in)

    def _running(self, hand_in: HandIn) -> "PythonAdapter | SandboxAdapter":
        if not self.mode.sandbox:
            return PythonAdapter(hand_in.folder / hand_in.file, self.mode, is_hand_in=True)
        from maze_client.bot.sandbox_adapter import SandboxAdapter  # these need the extra
        from maze_shared.classroom.sandbox import Code

        code = Code(self.mode.sandbox, hand_in.folder, hand_in.file)
        return SandboxAdapter(code, debug=self.mode.debug)

    def check_course(self, maze: Maze) -> None:
        """Say, once, if this bot is likely to be lost on such a course."""
        if self.kind == "mms" and not maze.goals:
            raise BadInput(f"{self.name} is a micromouse, which can only race to a goal")
        if self.kind == "mms" and not self._warned and (how := unsuited(maze)):
            self._warned = True
            tell(f"This course may not suit {self.name}: {how}. --micromouse alone does.")


@contextmanager
def many_bots(
    typed: Iterable[str],
    mode: RunMode,
    *,
    hand_ins: bool,
    sandbox: bool = True,
    kind: Kind | None = "bot",
) -> Iterator[tuple[list[Bot], list[Skipped]]]:
    """With `hand_ins`, or beside a folder or a zip, a file is someone else's, and no user's own.

    With no `kind`, the hand-ins are read as the one kind that they all are.
    """
    exit_on_signals()
    words = expand_patterns(typed)
    paths = {word: Path(word) for word in words if _names_a_path(word)}
    has_a_class = any(path.suffix == ".ipynb" or is_a_class(path) for path in paths.values())
    if not hand_ins and not has_a_class:
        paths = {}
    own = {word: Bot.parse(word, mode) for word in words if word not in paths}
    with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
        reader = HandInReader(Path(scratch, "first"), kind or "bot")
        found = _read_hand_ins(reader, paths)
        if not kind and "search" in reader.kinds_seen:
            if a_bot := reader.kinds_seen.get("bot") or next(iter(own), None):
                raise BadInput(
                    f"there are both bots, such as {a_bot}, and searches, such as "
                    f"{reader.kinds_seen['search']}: choose with --kind bot or --kind search"
                )
            reader = HandInReader(Path(scratch, "second"), "search")
            found = _read_hand_ins(reader, paths)
        if paths and sandbox:
            mode = mode._replace(sandbox=built_sandbox(tell))
        bots = []
        for word in words:
            students = [Bot(each.name, "hand-in", word, mode, each) for each in found.get(word, ())]
            bots += students or [own[word]]
        yield bots, reader.skipped


def _read_hand_ins(reader: HandInReader, paths: dict[str, Path]) -> dict[str, list[HandIn]]:
    """Those that each word names."""
    files_named_in = Counter(path.parent for path in paths.values() if not is_a_class(path))
    found = {}
    for word, path in paths.items():
        if is_a_class(path):
            found[word] = read_named_class(reader, path)
        else:
            alone = files_named_in[path.parent] == 1
            found[word] = [reader.read_file(path, alone=alone, by_folder=len(files_named_in) > 1)]
        if not found[word]:
            raise BadInput(f"{word} has no Python file, and no folder for a student")
    return found


@contextmanager
def one_bot(typed: str, mode: RunMode, *, sandbox: bool, student: str | None) -> Iterator[Bot]:
    """A folder or a zip is one student's hand-in, unless `student` picks one from it."""
    path = Path(typed)
    if student and not is_a_class(path):
        raise BadInput("--student picks a hand-in from a folder or a zip: give one")
    if student or not (_names_a_path(typed) and is_a_class(path)):
        with many_bots([typed], mode, hand_ins=sandbox) as (bots, _):
            if not (chosen := [bot for bot in bots if student in (None, bot.name)]):
                raise BadInput(f"{typed} has no student '{student}': `grade` lists their names")
            yield chosen[0]
        return
    with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
        hand_in = HandInReader(Path(scratch)).read_one_student(path)
        if hand_in.problem:
            raise BadInput(f"{typed} {hand_in.problem}. For one of a class, give --student")
        mode = mode._replace(sandbox=built_sandbox(tell))
        yield Bot(hand_in.name, "hand-in", typed, mode, hand_in)


def _names_a_path(word: str) -> bool:
    return word.lower() not in STRATEGIES and not word.startswith("mms:") and Path(word).exists()


def split_command(line: str, *, windows: bool) -> list[str]:
    """On Windows a backslash is part of a path, and only double quotes group words."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if windows:
        lexer.escape = ""
        lexer.quotes = '"'
    return list(lexer)


def expand_patterns(typed: Iterable[str]) -> list[str]:
    """Bots as typed, with a pattern such as `class/*.py` expanded, which Windows leaves undone."""
    bots = []
    for word in typed:
        is_literal = word.startswith("mms:") or Path(word).exists()
        matches = [] if is_literal else sorted(glob.glob(word))  # noqa: PTH207
        bots += matches or [word]
    return bots


def mms_command(typed: str) -> tuple[list[str], Path]:
    """The words of an mms: bot's command, and the file among them that is the bot."""
    line = typed.removeprefix("mms:")
    try:
        words = split_command(line, windows=sys.platform == "win32")
    except ValueError as error:
        raise BadInput(f"cannot read the command after mms: ({error})") from None
    if not words or not shutil.which(words[0]):
        raise BadInput(f"mms:{line} names no program that can be run: try a path, as in ./a.out")
    files = [word for word in words[1:] if Path(word).is_file()]
    return words, Path(files[-1] if files else words[0])
