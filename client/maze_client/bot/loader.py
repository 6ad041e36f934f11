"""From BOT on a command line to something that can race."""

import glob
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import click

from maze_client.bot.adapter import Adapter, BotFailure, BuiltInAdapter, Mode
from maze_client.bot.mms_adapter import MmsAdapter
from maze_client.bot.mouse import unsuited
from maze_client.bot.python_adapter import PythonAdapter
from maze_shared.bots.strategies import STRATEGIES
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput
from maze_shared.mazes.grid import Maze
from maze_shared.names import indented_plain


@dataclass
class Bot:
    name: str
    new_adapter: Callable[[], Adapter]
    kind: str  # "built-in", "python" or "mms"
    _warned: bool = False

    @classmethod
    def parse(cls, typed: str, mode: Mode) -> "Bot":
        if typed.lower() in STRATEGIES:
            return cls(typed.lower(), lambda: BuiltInAdapter(STRATEGIES[typed.lower()]), "built-in")
        if typed.startswith("mms:"):
            command, program = mms_command(typed)
            return cls(program.name, lambda: MmsAdapter(command, mode), "mms")
        if Path(typed).is_file():
            return cls(Path(typed).stem, lambda: PythonAdapter(Path(typed), mode), "python")
        raise BadInput(
            f"there is no bot '{typed}': give a Python file, mms:COMMAND, "
            f"or one of {', '.join(STRATEGIES)}"
        )

    def check_course(self, maze: Maze) -> None:
        """Say, once, if this bot is likely to be lost on such a course."""
        if self.kind == "mms" and not self._warned and (how := unsuited(maze)):
            self._warned = True
            tell(f"This course may not suit {self.name}: {how}. --micromouse alone does.")


def show_traceback(failure: BotFailure) -> None:
    for line in failure.traceback.splitlines():
        click.echo(indented_plain(line), err=True)


def split_command(line: str, *, windows: bool) -> list[str]:
    """On Windows a backslash is part of a path, and only double quotes group words."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if windows:
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def expand_patterns(typed: Iterable[str]) -> list[str]:
    """Bots as typed, with a pattern such as `class/*.py` expanded, which Windows leaves undone."""
    bots = []
    for word in typed:
        literal = word.startswith("mms:") or Path(word).exists()
        bots += [word] if literal else sorted(glob.glob(word)) or [word]  # noqa: PTH207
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
    return words, Path(next((word for word in words[:0:-1] if Path(word).is_file()), words[0]))
