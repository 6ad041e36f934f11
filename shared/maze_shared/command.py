"""What the four commands share: the race options as flags, and how they fail."""

import functools
import io
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click
import platformdirs

from maze_shared.names import plain
from maze_shared.options import OPTIONS, flag
from maze_shared.problems import Problem

T = TypeVar("T")
Handler = Callable[..., Any]
Decorator = Callable[[Handler], Handler]

SETTINGS: dict[str, Any] = {
    "help_option_names": ["-h", "--help"],
    "auto_envvar_prefix": "MAZE",
    "max_content_width": 100,
}


def examples(*lines: str) -> str:
    """A command's epilog."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def race_options(handler: Handler) -> Handler:
    """Add the race options. Those that were given reach the handler as `race`, unparsed."""

    @functools.wraps(handler)
    def gather(**arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in OPTIONS}
        race = {name: value for name, value in given.items() if value not in (None, False)}
        return handler(race=race, **arguments)

    for name, option in reversed(OPTIONS.items()):
        is_flag = option.wire is bool
        click.option(flag(name), metavar=option.metavar, is_flag=is_flag, help=option.help)(gather)
    return gather


data_option = click.option(
    "--data",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    default=lambda: platformdirs.user_data_path("maze-race", appauthor=False),
    help="Where results and replays are kept. [your data folder]",
)


def secret_option(name: str, help: str) -> Decorator:
    def sendable(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
        if value and not (value.isprintable() and len(value) <= 256):
            raise click.BadParameter("it must be printable text, of 256 characters at most.")
        return value

    return click.option(name, metavar="TEXT", callback=sendable, help=help)


version_option = click.version_option(package_name="maze-race", message="Maze Race %(version)s")


def was_typed(name: str) -> bool:
    """Whether an option of the running command came from its command line."""
    source = click.get_current_context().get_parameter_source(name)
    return source is click.core.ParameterSource.COMMANDLINE


def on_signals(action: Callable[[], object], *names: str) -> None:
    """Have the running loop call `action` on each of these signals that this system has."""
    import asyncio  # not at the top: commands that need no loop start faster without it

    loop = asyncio.get_running_loop()
    for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(action))
        elif signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # as for nohup
            loop.add_signal_handler(number, action)


def run_until_stopped(work: Coroutine[Any, Any, T], *, status: int) -> T:
    """Run `work`. A signal cancels it, so that it tidies up, and then exits with `status`."""
    import asyncio

    async def stoppable() -> T:
        task = asyncio.ensure_future(work)
        on_signals(task.cancel, "SIGINT", "SIGTERM", "SIGHUP")
        return await task

    try:
        return asyncio.run(stoppable())
    except asyncio.CancelledError:
        sys.exit(status)


def run(command: click.Command) -> NoReturn:
    """Run a command so that any failure is one line and the right exit status."""
    name = str(command.name)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        command.main(prog_name=name, standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(name, f"{_in_full(error)} See '{name} --help'.", error.exit_code)
    except click.Abort:
        sys.exit(130)
    except Problem as error:
        _fail(name, str(error), error.status)
    except Exception as error:
        if os.environ.get("MAZE_DEBUG"):
            raise
        _fail(name, f"{type(error).__name__}: {error} (MAZE_DEBUG=1 shows where)", 1)
    sys.exit(0)


def tell(line: str) -> None:
    """Say something beside a command's output, on standard error."""
    click.echo(plain(line, 600), err=True)


def _in_full(error: click.ClickException) -> str:
    """Click's complaint as a sentence, which names a variable if the value came from one."""
    if isinstance(error, click.BadParameter) and error.ctx and error.param and error.param.name:
        source = error.ctx.get_parameter_source(error.param.name)
        if source is click.core.ParameterSource.ENVIRONMENT:
            error.param_hint = f"{error.ctx.auto_envvar_prefix}_{error.param.name.upper()}"
    message = error.format_message()
    return message if message.endswith((".", "?", "?)")) else f"{message}."


def _fail(name: str, message: str, status: int) -> NoReturn:
    tell(f"{name}: {message}")
    sys.exit(status)
