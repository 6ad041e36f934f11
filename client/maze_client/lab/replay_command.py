"""`maze-lab replay`."""

import re
from pathlib import Path

import click

from maze_client import words
from maze_client.flags import ascii_option, ca_file_option
from maze_client.lab import tables
from maze_shared import command
from maze_shared.problems import BadInput, Problem
from maze_shared.records.playback import find_fault
from maze_shared.records.replay import Replay, parse_replay, read_replay_file, write_replay_file
from maze_shared.records.store import Store


@click.command(
    context_settings=command.SETTINGS,
    epilog=command.examples(
        "maze-lab replay rc7wdk3m9axtf4ehpyjn",
        "maze-lab replay rc7wdk3m9axtf4ehpyjn --host 192.168.1.20 --save final.mazereplay",
        "maze-lab replay final.mazereplay --verify",
    ),
)
@click.argument("source", metavar="ID|FILE")
@command.data_option
@click.option("--host", help="Fetch the id from this server, not from the data folder.")
@ca_file_option
@click.option("--verify", is_flag=True, help="Check it against the rules, and do not play it.")
@click.option("--save", type=Path, metavar="FILE", help="Keep a copy, and do not play it.")
@ascii_option
def replay(
    source: str,
    data: Path,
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
        command.tell(f"Saved {save}")
    if verify:
        if fault := find_fault(record):
            raise Problem(f"{source} is not a true record: {fault}")
        _print_standings(record)
    elif not save:
        _play(record, ascii=ascii)


def _find(source: str, data: Path, host: str | None, ca_file: Path | None) -> bytes:
    if Path(source).exists() or not re.fullmatch(r"[A-Za-z0-9-]{1,64}", source):
        return read_replay_file(Path(source))
    if host and not (command.was_typed("data") and not command.was_typed("host")):
        from maze_client.address import Address  # ssl and urllib are slow to import
        from maze_client.download import download_replay

        return download_replay(Address.parse(host, ca_file), source)
    store = Store(data)
    if (file := store.replay(source.lower())) is None:
        raise Problem(
            f"there is no file '{source}', and no such replay in {store.path}: "
            "give --data, or --host for a server's"
        )
    return file


def _print_standings(record: Replay) -> None:
    rows = (
        [row.place, row.name, row.time_ms and words.race_time(row.time_ms), row.moves]
        for row in record.standings
    )
    tables.print_table(["Place", "Name", "Time", "Moves"], rows, "><>>")
    click.echo("Verified: every step keeps to the rules, and gives these standings.")


def _play(record: Replay, *, ascii: bool) -> None:
    import asyncio

    from maze_client.ui.replay_player import ReplayPlayer
    from maze_client.ui.stage import Stage

    stage = Stage(ascii=ascii)
    asyncio.run(stage.show(ReplayPlayer(record, stage.close)))
