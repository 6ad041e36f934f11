"""The options that the client's commands share."""

from pathlib import Path
from typing import NamedTuple

import click

from maze_shared.cli.options import CommandFunction, Decorator, secret_option, was_typed
from maze_shared.errors import BadInput


class Preferences(NamedTuple):
    """What `maze-client` was told that holds for any game."""

    always_ready: bool
    bell: bool
    password: str | None
    host_key: str | None
    ca_file: Path | None
    data: Path | str


ca_file_option = click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trust this PEM certificate, for a self-signed wss:// server.",
)
ascii_option = click.option("--ascii", is_flag=True, help="Draw with ASCII characters only.")


def _no_port(context: click.Context, option: click.Parameter, port: str | None) -> None:
    if port and was_typed("port"):
        raise BadInput(f"the port goes with the host, as in --host localhost:{port}")


def joining_options(handler: CommandFunction) -> CommandFunction:
    options: list[Decorator] = [
        click.option(
            "--host", default="localhost", help="NAME, NAME:PORT or a ws:// URL. [localhost]"
        ),
        click.option("--port", hidden=True, expose_value=False, callback=_no_port),
        click.option("--name", help="What the others call you."),
        click.option(
            "--room", metavar="CODE", help="A room that a guest made: its code or its link."
        ),
        secret_option("--password", "The server's password."),
        ca_file_option,
    ]
    for option in reversed(options):
        option(handler)
    return handler


def sandbox_options(function: CommandFunction) -> CommandFunction:
    click.option("--student", metavar="NAME", help="Whose, if BOT is a whole class.")(function)
    return sandbox_option(function)


sandbox_option = click.option("--sandbox", is_flag=True, help="Run a file as `grade` would.")
