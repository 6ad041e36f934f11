"""`maze-lab leaderboard`, and the commands with which an operator looks after a store."""

from collections.abc import Callable
from pathlib import Path

import click
import msgspec

from maze_client.cli_options import ca_file_option
from maze_client.lab import tables
from maze_client.lab.sources import server_to_ask, store_in
from maze_shared import formatting
from maze_shared.cli.options import (
    CLICK_SETTINGS,
    CommandFunction,
    data_option,
    examples,
    folder_option,
    secret_option,
    store_option,
)
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import plain
from maze_shared.protocol.api import Leaderboard
from maze_shared.records import ledger, upkeep
from maze_shared.records.store import Store


def _command(name: str, example: str) -> Callable[[CommandFunction], click.Command]:
    return click.command(
        name, context_settings=CLICK_SETTINGS, epilog=examples(f"maze-lab {name}{example}")
    )


@_command("leaderboard", " --host 192.168.1.20")
@data_option
@click.option("--host", help="Ask this server, not the data folder.")
@secret_option("--password", "The server's password.")
@ca_file_option
@tables.format_options
def leaderboard(
    data: Path | str,
    host: str | None,
    password: str | None,
    ca_file: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """List the best 100 people and the best 100 bots."""
    tables.check_one_format(as_json, as_csv)
    if host := server_to_ask(host):
        from maze_client.net.address import Address  # ssl and urllib are slow to import
        from maze_client.net.download import fetch_json

        leaders = fetch_json(
            Address.parse(host, ca_file), "/api/leaderboard", Leaderboard, password
        )
    else:
        leaders = store_in(data).leaderboards.leaderboard()
    pools = {"people": leaders.people, "bots": leaders.bots}
    if as_json:
        click.echo(msgspec.json.encode(leaders))
    elif as_csv:
        rows = (
            [pool, *map(tables.as_text, (row.player, row.name)), row.rating, row.races, row.wins]
            for pool, ranked in pools.items()
            for row in ranked
        )
        tables.print_csv(["pool", "player", "name", "rating", "races", "wins"], rows)
    else:
        for pool, ranked in pools.items():
            lines = (
                [
                    place,
                    row.name,
                    formatting.rating(row.rating, row.provisional),
                    row.races,
                    row.wins,
                    row.player,
                ]
                for place, row in enumerate(ranked, 1)
            )
            tables.print_table(
                ["", pool.capitalize(), "Rating", "Races", "Wins", "Player"], lines, "><>>><"
            )
            click.echo()
        click.echo("A rating with a ? is provisional.")


@_command("remove-player", " p3f9c0a7d41be52c86d10")
@click.argument("id")
@data_option
def remove_player(id: str, data: Path | str) -> None:
    """Take a player off every page, and its name out of its races, for good."""
    if not upkeep.remove_player(store_in(data), plain(id)):
        raise CommandError("there is no such player: take an id from maze-lab leaderboard")
    click.echo("Removed.")


@_command("hide-name", ' "Rude Word"')
@click.argument("text", metavar="NAME")
@data_option
def hide_name(text: str, data: Path | str) -> None:
    """Keep a name off every page, and take it out of stored races, for good."""
    races = upkeep.hide_name(store_in(data), text)
    click.echo(f"Hidden, and taken out of {formatting.count(races, 'race')}.")


@_command("rebuild-ratings", "")
@data_option
def rebuild_ratings(data: Path | str) -> None:
    """Work every rating out again from the ledger."""
    with store_in(data).database.writing() as db:
        races = ledger.rebuild_ratings(db)
    click.echo(f"Rebuilt from {formatting.count(races, 'rated race')}.")


@_command("copy-store", " --data /var/lib/maze --store postgresql://maze@db/maze")
@folder_option
@store_option
def copy_store(data: Path, store: str | None) -> None:
    """Copy the store in --data into the empty database at --store."""
    source = store_in(data)
    if not store:
        raise BadInput("give --store, with the postgresql:// URL to copy to")
    if not source.database.exists():
        raise BadInput(f"there is no store at {source.name}: give --data")
    races = upkeep.copy_store(source, Store(store, patience=30))
    click.echo(f"Copied {formatting.count(races, 'race')}.")
