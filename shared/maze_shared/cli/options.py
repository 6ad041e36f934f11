"""The options and help settings that the commands share."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from maze_shared.errors import BadInput
from maze_shared.files import default_folder
from maze_shared.options.option import Option, flag
from maze_shared.options.race_options import OPTIONS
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


def flags_for(rows: Mapping[str, Option], argument: str) -> Decorator:
    """Add a flag for each row. Those that were given reach the handler unparsed, in one dict."""

    def decorate(handler: CommandFunction) -> CommandFunction:
        @functools.wraps(handler)
        def gather(**arguments: Any) -> Any:
            given = {name: arguments.pop(name) for name in rows}
            typed = {name: v for name, v in given.items() if v not in (None, on_by_default[name])}
            return handler(**{argument: typed}, **arguments)

        on_by_default = {name: bool(option.off_flag) for name, option in rows.items()}
        for name, option in reversed(list(rows.items())):
            if name == "maze":
                details: dict[str, Any] = {
                    "multiple": True,
                    "type": click.Path(),
                    "callback": _only_one,
                }
                click.option("--maze", metavar=option.metavar, help=option.help, **details)(gather)
            elif option.metavar:
                click.option(flag(name), metavar=option.metavar, help=option.help)(gather)
            else:
                names = f"{flag(name)}/{option.off_flag}".removesuffix("/")
                on = on_by_default[name]
                click.option(names, is_flag=True, default=on, help=option.help)(gather)
        return gather

    return decorate


def _only_one(context: click.Context, option: click.Parameter, given: Sequence[str]) -> str | None:
    """`grade` takes several mazes, so any other command must not seem to."""
    if len(given) > 1:
        raise click.BadParameter("this command takes only one.")
    return next(iter(given), None)


race_options = flags_for(OPTIONS, "race")


folder_option = click.option(
    "--data",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    default=default_folder,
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
