"""The commands with which an operator looks after a store."""

from pathlib import Path

import click

from maze_client.tools import tables
from maze_client.tools.sources import PATIENCE_SECONDS, store_in
from maze_shared import formatting
from maze_shared.cli.options import command, data_option, folder_option, store_option
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import name_key, plain
from maze_shared.options.daily import today
from maze_shared.protocol.api import PlayerPage
from maze_shared.store import merging, ratings, removing
from maze_shared.store.store import Store

_RACES_SHOWN = 5  # of each player, before a merge


@command("merge-players", 'maze-lab merge-players Ada "Bold Hare"')
@click.argument("keep")
@click.argument("other")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def merge_players(keep: str, other: str, yes: bool, data: Path | str) -> None:
    """Make two players one, for good. Give each by name or id. Both secrets then lead to KEEP."""
    store = _existing_store(data)
    store.bring_up_to_date()
    kept_id = _player_id(store, plain(keep), apart_from=other)
    other_id = _player_id(store, plain(other), apart_from=kept_id)
    if merging.check_merge(store.database, kept_id, other_id) and not yes:
        _ask_first(_page(store, kept_id), _page(store, other_id))
    merged = merging.merge_players(store.database, kept_id, other_id)
    outcome = "Merged." if merged else "They were already one."
    click.echo(f"{outcome} Both secrets now lead to {plain(_page(store, kept_id).name)}.")


def _existing_store(data: Path | str) -> Store:
    store = store_in(data)
    if not store.database.exists():
        raise BadInput(f"there is no store at {store.name}: give --data")
    return store


def _player_id(store: Store, given: str, apart_from: str) -> str:
    """The player that has this id, or else the only one that has this name."""
    if store.leaderboards.player(given, today()):
        return given
    found = store.leaderboards.find(given)
    named = [each.player for each in found if name_key(each.name) == name_key(given)]
    if len(named) > 1 and apart_from in named:
        named.remove(apart_from)
    if len(named) == 1:
        return named[0]
    if not found:
        raise CommandError(f"there is no player '{given}' who has raced here (in {store.name})")
    rows = ([each.name, each.races, each.last_raced, each.player] for each in found)
    tables.print_table(["Name", "Races", "Last raced", "Player"], rows, "<><<", err=True)
    raise CommandError(f"'{given}' does not name one player: give an id from the Player column")


def _page(store: Store, id: str) -> PlayerPage:
    if not (page := store.leaderboards.player(id, today())):
        raise CommandError(f"the player {id} has just been removed")
    return page


def _ask_first(kept: PlayerPage, other: PlayerPage) -> None:
    _print_history(kept)
    _print_history(other)
    question = f"Give all that {other.name} ({other.player}) has to {kept.name} ({kept.player})"
    try:
        agreed = click.confirm(f"{plain(question, 200)}, for good?", err=True)
    except click.Abort:
        agreed = False
    if not agreed:
        raise CommandError("nothing was changed: answer y, or give --yes")


def _print_history(page: PlayerPage) -> None:
    rating = "unrated" if page.rating is None else formatting.rating(page.rating, page.provisional)
    counts = f"{formatting.count(page.races, 'rated race')}, {formatting.count(page.wins, 'win')}"
    tell(f"{page.name} ({page.player}): {rating}, {counts}")
    rows = (
        [race.started, race.kind, race.place, race.racers, formatting.race_time(race.time_ms)]
        for race in page.recent[:_RACES_SHOWN]
    )
    tables.print_table(["Started", "Race", "Place", "Of", "Time"], rows, "<<>>>", err=True)
    tell("")


@command("remove-player", "maze-lab remove-player p3f9c0a7d41be52c86d10")
@click.argument("id")
@data_option
def remove_player(id: str, data: Path | str) -> None:
    """Take a player off every page, and its name out of its races, for good."""
    if not removing.remove_player(store_in(data).database, plain(id)):
        raise CommandError("there is no such player: take an id from maze-lab leaderboard")
    click.echo("Removed.")


@command("hide-name", 'maze-lab hide-name "Rude Word"')
@click.argument("text", metavar="NAME")
@data_option
def hide_name(text: str, data: Path | str) -> None:
    """Keep a name off every page, and take it out of stored races, for good."""
    races = removing.hide_name(store_in(data).database, text)
    click.echo(f"Hidden, and taken out of {formatting.count(races, 'race')}.")


@command("rebuild-ratings", "maze-lab rebuild-ratings")
@data_option
def rebuild_ratings(data: Path | str) -> None:
    """Work every rating out again from the ledger."""
    races = ratings.rebuild_ratings(store_in(data).database)
    click.echo(f"Rebuilt from {formatting.count(races, 'rated race')}.")


@command("copy-store", "maze-lab copy-store --data /var/lib/maze --store postgresql://maze@db/maze")
@folder_option
@store_option
def copy_store(data: Path, store: str | None) -> None:
    """Copy the store in --data into the empty database at --store."""
    if not store:
        raise BadInput("give --store, with the postgresql:// URL to copy to")
    races = _existing_store(data).copy_into(Store(store, patience=PATIENCE_SECONDS))
    click.echo(f"Copied {formatting.count(races, 'race')}.")
