"""The `maze-client` command. It imports a game only once one is asked for."""

import asyncio
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click

from maze_client.cli_options import Preferences, ascii_option, joining_options
from maze_client.net.memory import FileMemory, Memory
from maze_client.terminal.fullscreen import own_terminal, run_fullscreen
from maze_client.terminal.keys import LAYOUTS
from maze_client.terminal.terminal import Terminal
from maze_shared.cli.help import heading
from maze_shared.cli.options import (
    command,
    data_option,
    race_options,
    room_options,
    secret_option,
    version_option,
    was_typed,
)
from maze_shared.cli.run import run_command, tell
from maze_shared.errors import BadInput
from maze_shared.names import plain
from maze_shared.options.option import flag

_TILES_WORTH_A_WORD = 250_000  # about a second of work
_CLASHES = {
    "solo": ("host", "room", "new", "watch", "nearby"),
    "new": ("room",),
    "watch": ("ready",),
}
_SAY_WHERE_TO_GO = ("host", "room", "solo", "new", "watch", "rooms", "nearby", "player")


@command(
    "maze-client",
    "maze-client",
    "maze-client 192.168.1.20 --name Ada",
    "maze-client --solo --bots dfs",
    "maze-client --host 192.168.1.20 --watch",
    "maze-client --host wss://maze.example.org --new --size 61x31 --fog 3",
    grouped=True,
)
@click.argument("where", metavar="[HOST|LINK]", required=False)
@heading("To play")
@joining_options
@click.option("--watch", is_flag=True, help="Watch, and do not race.")
@click.option("--solo", is_flag=True, help="Play alone or against house bots, with no server.")
@click.option("--new", is_flag=True, help="Make a room of your own on the server, and host it.")
@heading("To find a game")
@click.option("--nearby", is_flag=True, help="List the servers on this network.")
@click.option("--rooms", is_flag=True, help="List the server's rooms.")
@heading("To suit yourself")
@click.option("--ready", is_flag=True, help="Always be ready for the next race.")
@click.option(
    "--keys",
    type=click.Choice(list(LAYOUTS), case_sensitive=False),
    default="qwerty",
    help="With azerty, ZQSD steer and A quits. [qwerty]",
)
@click.option("--bell", is_flag=True, help="Ring at the start, the win and the last seconds.")
@ascii_option
@secret_option("--host-key", "The room's key, to start races, kick and watch fog.")
@secret_option(
    "--player", "Race from now on as the player with this link or secret, or 'previous'."
)
@room_options
@race_options
@heading("To keep your own results elsewhere")
@data_option
@version_option
def play(
    where: str | None, race: dict[str, object], room_settings: dict[str, object], **given: Any
) -> None:
    """Race through a maze, or watch. With no arguments, this opens a home screen.

    The options that choose a race are for --solo and --new.
    """
    _check_usage(where, [*race, *room_settings], own_room=given["solo"] or given["new"])
    memory = FileMemory()
    preferences = Preferences(
        always_ready=given["ready"],
        bell=given["bell"],
        password=given["password"],
        host_key=given["host_key"],
        ca_file=given["ca_file"],
        data=given["data"],
    )
    if _opens_home():
        from maze_client.home import stay_home

        memory.keep_name(given["name"])
        terminal = _terminal(given)
        asyncio.run(run_fullscreen(terminal, stay_home(terminal, memory, preferences)))
    elif given["nearby"]:
        from maze_client.listings import print_nearby

        asyncio.run(print_nearby())
    elif given["solo"]:
        _share(_play_alone(memory, preferences, race, room_settings, given))
    else:
        given["host"] = where or given["host"]
        _share(_join(memory, preferences, race, room_settings, given))


def _opens_home() -> bool:
    context = click.get_current_context()
    has_arguments = any(map(was_typed, context.params))
    sources = map(context.get_parameter_source, _SAY_WHERE_TO_GO)
    return not has_arguments and click.core.ParameterSource.ENVIRONMENT not in sources


def _check_usage(where: str | None, race: Iterable[str], *, own_room: bool) -> None:
    for other in ("host", "solo", "nearby") if where else ():
        if was_typed(other):
            raise BadInput(f"a server's address and {flag(other)} do not go together: drop one")
    for name, others in _CLASHES.items():
        for other in others:
            if was_typed(name) and was_typed(other):
                raise BadInput(f"{flag(name)} and {flag(other)} do not go together: drop one")
    for name in race:
        if was_typed(name) and not own_room:
            raise BadInput(f"{flag(name)} is the host's to choose: add --new or --solo")


def _terminal(given: dict[str, Any]) -> Terminal:
    return own_terminal(ascii=given["ascii"], layout=given["keys"])


def _play_alone(
    memory: Memory,
    preferences: Preferences,
    race: dict[str, object],
    room: dict[str, object],
    given: dict[str, Any],
) -> str | None:
    from maze_client.games import name_alone, play_alone
    from maze_client.net.identity import SOLO_KEY
    from maze_client.net.other_player import become_player
    from maze_client.own_server import config_for
    from maze_shared.options.settings import command_options

    if given["player"]:
        become_player(memory, SOLO_KEY, given["player"], None, None)
    memory.keep_name(given["name"])
    options, room_settings = command_options(race, room | {"chat": False})
    if math.prod(options.size) > _TILES_WORTH_A_WORD:
        tell("Making the maze...")
    config = config_for(options, room_settings, preferences.data, name_alone(memory))
    terminal = _terminal(given)
    if config.factory.file:
        tell(config.factory.summary(config.course.maze, 0))
    return asyncio.run(run_fullscreen(terminal, play_alone(terminal, memory, preferences, config)))


def _join(
    memory: Memory,
    preferences: Preferences,
    race: dict[str, object],
    room: dict[str, object],
    given: dict[str, Any],
) -> str | None:
    from maze_client.games import play_online
    from maze_client.listings import print_rooms
    from maze_client.net.address import Address
    from maze_client.net.identity import player_secret, server_key
    from maze_client.net.other_player import become_player
    from maze_client.terminal.visiting import hello_from
    from maze_shared.options.race_options import parse_options
    from maze_shared.options.settings import guest_options

    address = Address.parse(given["host"], preferences.ca_file).in_room(given["room"])
    password = preferences.password or address.password
    if given["rooms"]:
        print_rooms(address, password)
        return None
    if given["player"]:
        become_player(memory, server_key(address), given["player"], address, password)
    hello = hello_from(memory, player_secret(server_key(address)), watches=given["watch"])
    hello.name = given["name"] or hello.name
    hello.password = password
    if given["new"]:
        address = replace(address, room=None)
        hello.settings = race | room
        parse_options(race)  # a mistake is told before connecting, and by its flag
        guest_options(hello.settings)
    else:
        hello.host_key = preferences.host_key
    return asyncio.run(play_online(_terminal(given), memory, preferences, address, hello))


def _share(line: str | None) -> None:
    if line:
        click.echo(plain(line, 2000))


def main() -> None:
    run_command(play)
