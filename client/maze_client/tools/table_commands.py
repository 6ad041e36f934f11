"""`maze-lab leaderboard` and `maze-lab season`."""

from pathlib import Path

import click
import msgspec

from maze_client.cli_options import ca_file_option
from maze_client.tools import tables
from maze_client.tools.sources import ask_server, server_to_ask, store_in
from maze_shared import formatting
from maze_shared.cli.options import CommandFunction, command, data_option, secret_option
from maze_shared.names import plain
from maze_shared.options.daily import today
from maze_shared.protocol.api import Leaderboard, Ranked, Season
from maze_shared.store.dates import checked_month
from maze_shared.store.seasons import month_of


def _table_options(handler: CommandFunction) -> CommandFunction:
    host = click.option("--host", help="Ask this server, not the data folder.")
    password = secret_option("--password", "The server's password.")
    return data_option(host(password(ca_file_option(tables.format_options(handler)))))


@command("leaderboard", "maze-lab leaderboard --host 192.168.1.20")
@_table_options
def leaderboard(
    data: Path | str,
    host: str | None,
    password: str | None,
    ca_file: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """List the best 100 people and the best 100 bots."""
    if host := server_to_ask(host):
        leaders = ask_server(host, ca_file, password, "/api/leaderboard", Leaderboard)
    else:
        leaders = store_in(data).leaderboards.leaderboard()
    pools = {"people": leaders.people, "bots": leaders.bots}
    if as_json:
        click.echo(msgspec.json.encode(leaders))
    elif as_csv:
        rows = (
            [pool, row.player, row.name, row.rating, row.races, row.wins]
            for pool, ranked in pools.items()
            for row in ranked
        )
        tables.print_csv(["pool", "player", "name", "rating", "races", "wins"], rows)
    else:
        for pool, ranked in pools.items():
            heading = ["", pool.capitalize(), "Rating", "Races", "Wins", "Player"]
            tables.print_table(heading, map(_rating_line, ranked), "><>>><")
            click.echo()
        click.echo("A rating with a ? is provisional.")


def _rating_line(row: Ranked) -> list[object]:
    rating = formatting.rating(row.rating, row.provisional)
    return [row.place, row.name, rating, row.races, row.wins, row.player]


@command("season", "maze-lab season", "maze-lab season --month 2026-11 --csv")
@click.option("--month", metavar="YYYY-MM", help="The month to list. [this one]")
@_table_options
def season(
    month: str | None,
    data: Path | str,
    host: str | None,
    password: str | None,
    ca_file: Path | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """List a month's table, and past champions."""
    month = None if month is None else checked_month(month)
    if host := server_to_ask(host):
        path = f"/api/season?month={month}" if month else "/api/season"
        found = ask_server(host, ca_file, password, path, Season)
    else:
        store = store_in(data)
        store.bring_up_to_date()
        found = store.leaderboards.season(month or month_of(today()), today())
    if as_json:
        click.echo(msgspec.json.encode(found))
    elif as_csv:
        rows = ([found.month, r.player, r.name, r.points, r.days, r.place] for r in found.table)
        tables.print_csv(["month", "player", "name", "points", "days", "place"], rows)
    else:
        click.echo(plain(formatting.season_title(found.month, found.days_left)))
        lines = ([row.place, row.name, row.points, row.days, row.player] for row in found.table)
        tables.print_table(["", "Name", "Points", "Days", "Player"], lines, "><>><")
        if found.champions:
            click.echo()
            won = ([each.month, each.name, each.player] for each in found.champions)
            tables.print_table(["Month", "Champion", "Player"], won, "<<<")
