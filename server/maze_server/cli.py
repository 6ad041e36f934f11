"""The `maze-server` command."""

import asyncio
import gc
import logging
import re
import sys
import threading
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from maze_server.banner import SshDoor, banner
from maze_server.config import Config
from maze_server.hosting.door import check_door_is_installed
from maze_server.hosting.ids import new_host_key
from maze_server.net.sockets import affordable_connections, tls_context
from maze_server.web.addresses import page_urls
from maze_shared.cli.first_course import first_course
from maze_shared.cli.help import GroupedCommand, heading
from maze_shared.cli.options import (
    CLICK_SETTINGS,
    Decorator,
    examples,
    levels_option,
    race_options,
    room_options,
    secret_option,
    server_data_option,
    version_option,
    was_typed,
)
from maze_shared.cli.run import run_command, tell
from maze_shared.cli.signals import on_signals
from maze_shared.errors import BadInput
from maze_shared.options.race_options import BEST
from maze_shared.options.settings import command_options
from maze_shared.protocol.limits import DEFAULT_PORT, MAX_PLAYERS
from maze_shared.store.store import Store

log = logging.getLogger("maze")
_OBJECTS_BETWEEN_COLLECTIONS = 10_000  # more than the moves that wait for one tick
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _count(flag: str, low: int, high: int, default: int, help: str) -> Decorator:
    kind = click.IntRange(low, high)
    return click.option(flag, type=kind, default=default, metavar="N", show_default=True, help=help)


@click.command(
    "maze-server",
    cls=GroupedCommand,
    context_settings=CLICK_SETTINGS,
    epilog=examples(
        "maze-server --party",
        "maze-server --size 61x31 --fog 3 --min-players 4",
        "maze-server --bots dfs,floodfill@8 --min-players 0",
    ),
)
@room_options
@race_options
@heading("To let people in")
@_count("--port", 0, 65535, DEFAULT_PORT, "0 takes any free port.")
@click.option("--host", metavar="ADDR", help="The address to listen on. [every interface]")
@click.option(
    "--ssh",
    "ssh_port",
    type=click.IntRange(0, 65535),
    envvar="MAZE_SSH",
    metavar="PORT",
    help="Let people play over ssh too, with nothing installed.",
)
@click.option("--ssh-host", metavar="ADDR", help="The address for ssh. [that of --host]")
@secret_option("--password", "What everyone must give to get in.")
@secret_option("--host-key", "The key to the host's powers. [made up, and printed]")
@_count("--min-players", 0, MAX_PLAYERS, 1, "Racers to wait for. With 0, races follow each other.")
@_count("--max-players", 1, MAX_PLAYERS, Config.max_players, "Seats in a room.")
@click.option("--no-announce", is_flag=True, help="Stay off the lists of terminals nearby.")
@click.option(
    "--open", "open_page", is_flag=True, envvar="MAZE_OPEN", help="Open the page in a browser."
)
@heading("To teach a class")
@click.option(
    "--class",
    "class_path",
    type=Path,
    envvar="MAZE_CLASS",
    metavar="FOLDER|ZIP",
    help="Seat each hand-in in it as a bot, in a sandbox, and open the /lab page.",
)
@levels_option
@heading("To keep results elsewhere")
@server_data_option
@heading("To host in public")
@click.option(
    "--public-url", metavar="URL", help="The URL at which players reach this very server."
)
@click.option("--tls-cert", type=_FILE, help="Serve wss:// with this PEM certificate chain.")
@click.option("--tls-key", type=_FILE, help="The certificate's private key.")
@click.option("--behind-proxy", is_flag=True, help="Take addresses from X-Forwarded-For.")
@_count("--max-rooms", 0, 100_000, Config.max_rooms, "Rooms that guests may make.")
@_count("--max-connections", 1, 1_000_000, Config.max_connections, "In all rooms together.")
@click.option("--cluster", metavar="URL", help="Join other servers through this Redis or Valkey.")
@version_option
def serve(
    race: dict[str, object],
    room_settings: dict[str, object],
    host_key: str | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    max_connections: int,
    public_url: str | None,
    open_page: bool,
    no_announce: bool,
    **settings: Any,
) -> None:
    """Host a maze race. Each option can also be a variable, such as MAZE_PASSWORD."""
    if settings["min_players"] > settings["max_players"]:
        raise BadInput("--min-players is more than --max-players, so no race could start")
    if settings["cluster"] and not public_url:
        raise BadInput("--cluster needs --public-url: the URL at which players reach this server")
    if public_url and not re.fullmatch(
        r"(ws|http)s?://[\w.:\[\]-]+(/[\w./~-]*)?", public_url, re.ASCII
    ):
        raise BadInput("--public-url takes a URL such as https://maze.example.org")
    if settings["ssh_port"] is not None:
        check_door_is_installed()
    elif was_typed("ssh_host"):
        raise BadInput("--ssh-host needs --ssh, with a port")
    options, room = command_options(race, room_settings)
    if settings["class_path"]:
        from maze_server.programmes.final import check_fits_a_class

        check_fits_a_class(options.chosen | asdict(room))
    elif was_typed("levels_folder"):
        raise BadInput("--levels needs --class, with a folder for the students' work")
    if options.ghost == BEST:
        raise BadInput("--ghost best is for --solo: give a server a replay's id or file")
    factory, course = first_course(options, Store(settings["data"]))
    config = Config(
        factory=factory,
        course=course,
        room=room,
        announce=not no_announce,
        folder=click.get_current_context().params["data"],
        sandbox=_sandbox_for(settings["class_path"], settings["levels_folder"]),
        tls=tls_context(tls_cert, tls_key),
        max_connections=affordable_connections(max_connections),
        public_url=public_url and re.sub("^http", "ws", public_url.rstrip("/")),
        host_key=host_key or new_host_key(),
        host_key_is_made_up=not host_key,
        **settings,
    )

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    if config.max_connections < max_connections:
        log.warning("the open-file limit allows only %d connections", config.max_connections)
    # A key from the environment is meant to stay out of sight, and output may go to a journal.
    show_key = not host_key or was_typed("host_key")
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(config, show_key, open_page))


def _sandbox_for(hand_ins: Path | None, levels_folder: Path | None) -> Path | None:
    if not hand_ins:
        return None
    from maze_shared.classroom.build import built_sandbox
    from maze_shared.classroom.class_list import read_class_list
    from maze_shared.classroom.hand_ins import class_items
    from maze_shared.classroom.levels import read_levels

    # A mistake in any of these is refused before the build.
    class_items(hand_ins)
    read_class_list(hand_ins)
    read_levels(levels_folder)
    return built_sandbox(tell)


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


async def _serve(config: Config, show_key: bool, open_page: bool) -> None:
    from maze_server.server import Server  # a worker process imports this module, and needs none

    stop = asyncio.Event()
    drain = asyncio.Event()
    on_signals(stop.set, "SIGINT", "SIGTERM", "SIGHUP")
    on_signals(drain.set, "SIGUSR1")

    async def drain_when_asked(server: Server) -> None:
        await drain.wait()
        log.info("draining: the races under way will finish, and no others start")
        await server.drain()
        stop.set()

    async with Server(config) as server:
        with_qr = sys.stdout.isatty() and bool("▀▄".encode(sys.stdout.encoding, "ignore"))
        config = replace(config, host_key=server.rooms.host_key)  # a kept room keeps its key
        door = SshDoor(server.door.port, server.door.fingerprint) if server.door else None
        click.echo(banner(config, server.port, show_key=show_key, with_qr=with_qr, door=door))
        if open_page:
            url = page_urls(config, server.port)[0]
            threading.Thread(target=_open_in_browser, args=[url], daemon=True).start()
        gc.freeze()  # full collections then skip all that start-up made
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        draining = asyncio.create_task(drain_when_asked(server))
        await stop.wait()
        draining.cancel()
        log.info("shutting down")


def _open_in_browser(url: str) -> None:
    import webbrowser

    if not webbrowser.open(f"{url}/"):
        log.warning("no browser could be started: open %s/ yourself", url)


def main() -> None:
    run_command(serve)
