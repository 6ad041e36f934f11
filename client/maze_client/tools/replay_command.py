"""`maze-lab replay`."""

import re
from pathlib import Path

import click

from maze_client.cli_options import ascii_option, ca_file_option
from maze_client.tools import tables
from maze_client.tools.sources import server_to_ask
from maze_shared import formatting
from maze_shared.cli.options import command, data_option
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput, CommandError
from maze_shared.protocol.links import REPLAY_ID
from maze_shared.protocol.messages import Standing
from maze_shared.replays.playback import find_fault, played
from maze_shared.replays.replay import Replay, parse_replay, read_replay_file, write_replay_file
from maze_shared.store.store import Store


@command(
    "replay",
    "maze-lab replay rc7wdk3m9axtf4ehpyjn",
    "maze-lab replay rc7wdk3m9axtf4ehpyjn --host 192.168.1.20 --save final.mazereplay",
    "maze-lab replay final.mazereplay --verify",
)
@click.argument("source", metavar="ID|FILE")
@data_option
@click.option("--host", help="Fetch the id from this server, not from the data folder.")
@ca_file_option
@click.option("--verify", is_flag=True, help="Check it against the rules, and do not play it.")
@click.option("--save", type=Path, metavar="FILE", help="Keep a copy, and do not play it.")
@ascii_option
def replay(
    source: str,
    data: Path | str,
    host: str | None,
    ca_file: Path | None,
    verify: bool,
    save: Path | None,
    ascii: bool,
) -> None:
    """Play a race again, check it, or save a copy."""
    file = _find(source, data, host, ca_file)
    try:
        record = parse_replay(file)
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None
    if save:
        write_replay_file(save, file)
        tell(f"Saved {save}")
    if verify:
        if fault := find_fault(record):
            raise CommandError(f"{source} is not a true record: {fault}")
        _print_standings(record)
    elif not save:
        _play(record, ascii=ascii)


def _find(source: str, data: Path | str, host: str | None, ca_file: Path | None) -> bytes:
    if Path(source).exists() or not re.fullmatch(REPLAY_ID, source):
        return read_replay_file(Path(source))
    if host := server_to_ask(host):
        from maze_client.net.address import Address  # ssl and urllib are slow to import
        from maze_client.net.api import Api

        return Api(Address.parse(host, ca_file), None).replay_file(source)
    store = Store(data)
    if (file := store.replay(source.lower())) is None:
        raise CommandError(
            f"there is no file '{source}', and no such replay in {store.name}: "
            "give --data, or --host for a server's"
        )
    return file


def _print_standings(record: Replay) -> None:
    scored = record.rules.mode.ranks_by_score

    def result(row: Standing) -> object:
        return row.score if scored else row.time_ms and formatting.race_time(row.time_ms)

    rows = ([row.place, row.name, result(row), row.moves] for row in record.standings)
    tables.print_table(["Place", "Name", "Score" if scored else "Time", "Moves"], rows, "><>>")
    click.echo("Verified: every step keeps to the rules, and gives these standings.")


def _play(record: Replay, *, ascii: bool) -> None:
    import asyncio

    from maze_client.terminal.fullscreen import own_terminal, run_fullscreen
    from maze_client.terminal.screens.replay import ReplayScreen

    terminal = own_terminal(ascii=ascii)
    screen = ReplayScreen(played(record), terminal.close)
    asyncio.run(run_fullscreen(terminal, terminal.show(screen)))
