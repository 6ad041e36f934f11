"""The options and help settings that the commands share."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from maze_shared.cli.help import GroupedCommand, heading
from maze_shared.errors import BadInput
from maze_shared.files import default_folder
from maze_shared.options.option import Option, flag
from maze_shared.options.race_options import OPTIONS
from maze_shared.options.room_options import ROOM_FLAGS
from maze_shared.rules import pace

CommandFunction = Callable[..., Any]
Decorator = Callable[[CommandFunction], CommandFunction]
CLICK_SETTINGS: dict[str, Any] = {
    "help_option_names": ["-h", "--help"],
    "auto_envvar_prefix": "MAZE",
    "max_content_width": 100,
}
_LONGEST_SECRET = 256


def examples(*lines: str) -> str:
    """A command's epilog."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def command(
    name: str, *example_lines: str, grouped: bool = False
) -> Callable[[CommandFunction], click.Command]:
    """With `grouped`, its help lists the options under their headings."""
    kind = GroupedCommand if grouped else click.Command
    epilog = examples(*example_lines)
    return click.command(name, kind, context_settings=CLICK_SETTINGS, epilog=epilog)


levels_option = click.option(
    "--levels",
    "levels_folder",
    type=Path,
    envvar="MAZE_LEVELS",
    metavar="DIR",
    help="Your own levels, one in each TOML file. [the built-in ones]",
)


def _flags_for(
    rows: Mapping[str, Option], argument: str, title_of: Callable[[Option], str]
) -> Decorator:
    """Add a flag for each row. Those that were given reach the handler unparsed, in one dict."""

    def decorate(handler: CommandFunction) -> CommandFunction:
        @functools.wraps(handler)
        def gather(**arguments: Any) -> Any:
            given = {}
            for name, option in rows.items():
                value = arguments.pop(name)
                is_on_by_default = bool(option.off_flag)
                if value not in (None, is_on_by_default):
                    given[name] = value
            return handler(**{argument: given}, **arguments)

        for name, option in reversed(list(rows.items())):
            _flag_for(name, option)(gather)
            heading(title_of(option))(gather)
        return gather

    return decorate


def _flag_for(name: str, option: Option) -> Decorator:
    if name == "maze":
        return click.option(
            "--maze",
            metavar=option.metavar,
            multiple=True,
            type=click.Path(),
            callback=_only_one,
            help=option.help,
        )
    if option.names:
        complete = functools.partial(_complete, option.names)
        return click.option(
            flag(name), metavar=option.metavar, help=option.help, shell_complete=complete
        )
    if option.metavar:
        return click.option(flag(name), metavar=option.metavar, help=option.help)
    if option.off_flag:
        return click.option(f"{flag(name)}/{option.off_flag}", default=True, help=option.help)
    return click.option(flag(name), is_flag=True, default=False, help=option.help)


def _complete(
    names: Collection[str], context: click.Context, option: click.Parameter, typed: str
) -> list[str]:
    """In a list of names, the last is completed."""
    earlier, comma, last = typed.rpartition(",")
    return [earlier + comma + name for name in names if name.startswith(last)]


def _only_one(context: click.Context, option: click.Parameter, given: Sequence[str]) -> str | None:
    """`grade` takes several mazes, so any other command must not seem to."""
    if len(given) > 1:
        raise click.BadParameter("this command takes only one.")
    return next(iter(given), None)


def _race_heading(option: Option) -> str:
    if option.main:
        return "To choose the race"
    return "To have one particular maze" if option.sources else "To set the clock"


def _room_heading(option: Option) -> str:
    return "To play a party or a match" if option.main else "To run the room"


def race_flags(rows: Mapping[str, Option]) -> Decorator:
    return _flags_for(rows, "race", _race_heading)


race_options = race_flags(OPTIONS)
room_options = _flags_for(ROOM_FLAGS, "room_settings", _room_heading)


folder_option = click.option(
    "--data",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    default=default_folder,
    help="Where results and replays are kept. [your data folder]",
)


store_option = click.option(
    "--store", metavar="URL", help="Keep results and replays in this postgresql:// database."
)


def server_data_option(function: CommandFunction) -> CommandFunction:
    """Add --data and --store. The function's `data` is the database if there is one.

    A server needs its folder even then, for what it keeps outside the store.
    """

    @functools.wraps(function)
    def choose(data: Path, store: str | None, **arguments: Any) -> Any:
        return function(data=data if store is None else store, **arguments)

    return folder_option(store_option(choose))


def data_option(function: CommandFunction) -> CommandFunction:
    """The same, for a command that uses only a store. It does not guess which of two is meant."""

    @functools.wraps(function)
    def refuse_both(data: Path | str, **arguments: Any) -> Any:
        if was_typed("data") and was_typed("store"):
            raise BadInput("--data and --store do not go together: drop one")
        if was_typed("data") and not isinstance(data, Path):
            raise BadInput(
                "--data names one store, and MAZE_STORE another: drop --data, or unset MAZE_STORE"
            )
        return function(data=data, **arguments)

    return server_data_option(refuse_both)


def secret_option(name: str, help: str) -> Decorator:
    def sendable(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
        if value and not (value.isprintable() and len(value) <= _LONGEST_SECRET):
            raise click.BadParameter(
                f"it must be printable text, of {_LONGEST_SECRET} characters at most."
            )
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
