"""The commands with which an operator looks after a store."""

from collections.abc import Callable
from pathlib import Path

import click

from maze_client.tools.sources import store_in
from maze_shared import formatting
from maze_shared.cli.options import (
    CLICK_SETTINGS,
    CommandFunction,
    data_option,
    examples,
    folder_option,
    store_option,
)
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import plain
from maze_shared.store import ledger, merging, upkeep
from maze_shared.store.store import Store


def _command(name: str, example: str) -> Callable[[CommandFunction], click.Command]:
    return click.command(
        name, context_settings=CLICK_SETTINGS, epilog=examples(f"maze-lab {name}{example}")
    )


@_command("merge-players", " p3f9c0a7d41be52c86d10 p77b1e02c9a4f3d58e6aa")
@click.argument("keep")
@click.argument("other")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def merge_players(keep: str, other: str, yes: bool, data: Path | str) -> None:
    """Make two players one, for good. Both their secrets then lead to KEEP."""
    keep, other, store = plain(keep), plain(other), store_in(data)
    if not store.database.exists():
        raise BadInput(f"there is no store at {store.name}: give --data")
    store.bring_up_to_date()
    with store.database.reading() as (db, _):
        try:
            name, other_name = map(plain, merging.check_merge(db, keep, other))
        except merging.CannotMerge as why:
            raise CommandError(f"{why} (in {store.name})") from None
    question = f"Give all that {other_name} ({other}) has to {name} ({keep}), for good?"
    try:
        agreed = yes or click.confirm(question, err=True)
    except click.Abort:
        agreed = False
    if not agreed:
        raise CommandError("nothing was changed: answer y, or give --yes")
    merging.merge_players(store.database, keep, other)
    click.echo(f"Merged. Both secrets now lead to {name}.")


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
