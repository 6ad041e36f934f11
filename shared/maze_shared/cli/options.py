"""The options and help settings that the commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import platformdirs

from maze_shared.errors import BadInput
from maze_shared.options.race_options import OPTIONS, flag
from maze_shared.options.room_options import MAX_MATCH
from maze_shared.rules import pace

CommandFunction = Callable[..., Any]
Decorator = Callable[[CommandFunction], CommandFunction]
CLICK_SETTINGS: dict[str, Any] = {
    "help_option_names": ["-h", "--help"],
    "auto_envvar_prefix": "MAZE",
    "max_content_width": 100,
}


def examples(*lines: str) -> str:
    """A command's epilog."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def race_options(handler: CommandFunction) -> CommandFunction:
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


folder_option = click.option(
    "--data",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    default=lambda: platformdirs.user_data_path("maze-race", appauthor=False),
    help="Where results and replays are kept. [your data folder]",
)


store_option = click.option(
    "--store", metavar="URL", help="A postgresql:// database, in place of --data."
)


def data_option(function: CommandFunction) -> CommandFunction:
    """Add --data and --store. The one that applies reaches the function as `data`."""

    @functools.wraps(function)
    def choose(data: Path, store: str | None, **arguments: Any) -> Any:
        if was_typed("data") and was_typed("store"):
            raise BadInput("--data and --store do not go together: drop one")
        return function(data=store if store and not was_typed("data") else data, **arguments)

    return folder_option(store_option(choose))


def secret_option(name: str, help: str) -> Decorator:
    def sendable(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
        if value and not (value.isprintable() and len(value) <= 256):
            raise click.BadParameter("it must be printable text, of 256 characters at most.")
        return value

    return click.option(name, metavar="TEXT", callback=sendable, help=help)


_BUILD = "pure Python" if str(pace.__file__).endswith(".py") else "compiled"
# Containers often set MAZE_VERSION, which must not set this off.
version_option = click.version_option(
    package_name="maze-race", message=f"Maze Race %(version)s ({_BUILD})", allow_from_autoenv=False
)


def was_typed(name: str) -> bool:
    """Whether an option of the running command came from its command line."""
    source = click.get_current_context().get_parameter_source(name)
    return source is click.core.ParameterSource.COMMANDLINE


match_option = click.option(
    "--match",
    type=click.IntRange(0, MAX_MATCH),
    default=0,
    metavar="N",
    help="Race N times for points.",
)
