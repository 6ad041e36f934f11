"""`maze-lab results` and `maze-lab prune`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click
import msgspec

from maze_client.tools import tables
from maze_client.tools.sources import store_in
from maze_shared import formatting
from maze_shared.cli.options import command, data_option
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput, CommandError
from maze_shared.names import as_text
from maze_shared.store.backfills import old_points
from maze_shared.store.dates import checked_date
from maze_shared.store.store import ALL, Span, Store, StoredRace

_ROWS = 10


class _Standing(msgspec.Struct, gc=False):
    """What is printed of a stored standing."""

    name: str
    moves: int
    place: int | None = None
    time_ms: int | None = None
    points: int | None = None


_standings = msgspec.json.Decoder(list[_Standing]).decode


@command("results", "maze-lab results", "maze-lab results --csv > results.csv")
@data_option
@click.option("--course", metavar="ID", help="Whose best times to list. [the latest race's]")
@click.option("--last", type=click.IntRange(1), metavar="N", help="List only the latest N.")
@click.option("--since", metavar="YYYY-MM-DD", help="List races from this day on, in UTC.")
@click.option("--until", metavar="YYYY-MM-DD", help="List races up to and on this day, in UTC.")
@tables.format_options
def results(
    data: Path | str,
    course: str | None,
    last: int | None,
    since: str | None,
    until: str | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """List recent races, wins by name and best times. JSON and CSV have every race."""
    first_day = ALL.since if since is None else checked_date(since)
    last_day = ALL.until if until is None else checked_date(until)
    span = Span(first_day, last_day, last)
    if span.since > span.until:
        raise BadInput(f"--since {since} is after --until {until}: swap them")
    store = store_in(data)
    if as_json:
        _print_json(store, span)
    elif as_csv:
        _print_csv(store, span)
    else:
        _print_tables(store, span, course)


def _print_json(store: Store, span: Span) -> None:
    # Options and standings are stored as JSON. Parsing them only to print them would be slow.
    opening = "[\n"
    before = opening
    columns = "room, course, shortest, seed, options, standings"
    for page in store.pages(columns, span):
        lines = []
        for started, _, replay, room, course, best, seed, options, standings, id, race, of in page:
            match = f'{{"id": "{id}", "race": {race}, "of": {of}}}' if id else "null"
            replay = f'"{replay}"' if replay else "null"
            lines.append(
                f'{before}{{"replay": {replay}, "room": "{room}", "started": "{started}", '
                f'"course": "{course}", "shortest": {best}, '
                f'"seed": {"null" if seed is None else seed}, '
                f'"options": {options}, "standings": {standings}, "match": {match}}}'
            )
            before = ",\n"
        click.echo("".join(lines).encode(), nl=False)
    click.echo("[]" if before == opening else "\n]")


def _print_csv(store: Store, span: Span) -> None:
    # The csv module is slower, since it quotes a race's cells again for each racer.
    heading = "replay,room,started,course,name,place,time_ms,moves,match,match_race,match_of,points"
    click.echo(heading.encode())
    cells = _Cells()
    for page in store.pages("room, course, standings", span):
        lines = []
        for started, _, replay, room, course, standings, match, number, of in page:
            race = f'"{replay or ""}","{room}","{started}","{course}"'
            rows = _standings(standings)
            in_match = f'"{match}",{number},{of}' if match else '"","",""'
            if match and all(row.points is None for row in rows):
                stepped = [row.place for row in rows if row.moves]
                for row in rows:
                    row.points = old_points(row.place, stepped)
            for row in rows:
                lines.append(
                    f"{race},{cells[row.name]},{cells[row.place]},{cells[row.time_ms]},"
                    f"{cells[row.moves]},{in_match},{cells[row.points]}\n"
                )
        click.echo("".join(lines).encode(), nl=False)
        cells.clear()


class _Cells(dict[str | int | None, str]):
    """Values as CSV, each worked out once."""

    def __missing__(self, value: str | int | None) -> str:
        if isinstance(value, int):
            cell = str(value)
        else:
            escaped = as_text(value or "").replace('"', '""')
            cell = f'"{escaped}"'
        self[value] = cell
        return cell


def _print_tables(store: Store, span: Span, course: str | None) -> None:
    recent = span._replace(latest=span.latest or _ROWS)
    races = [race for page in store.races(recent) for race in page]
    if not races:
        is_every_day = span.since == ALL.since and span.until == ALL.until
        tell(f"There are no races in {store.name} {'yet' if is_every_day else 'on those days'}.")
        return
    course = course or races[-1].course
    best = store.best_times(course.lower(), _ROWS, span)
    if not best and course != races[-1].course:
        raise CommandError(
            f"nobody has finished a course '{course}': take an id from the Course column"
        )
    click.echo("Recent races")
    _print_races(races)
    click.echo("\nWins")
    tables.print_table(["Name", "Wins"], store.wins(2 * _ROWS, span), "<>")
    click.echo(f"\nBest times on course {course}")
    rows = ([finish.name, formatting.race_time(finish.time_ms), finish.replay] for finish in best)
    tables.print_table(["Name", "Time", "Replay"], rows, "<><")


def _print_races(races: list[StoredRace]) -> None:
    heading = ["Started", "Room", "Racers", "Winner", "Time", "Replay", "Course"]
    align = "<<><><<"
    has_matches = any(race.match_id for race in races)
    if has_matches:
        heading.append("Match")
        align += "<"
    rows = []
    for race in races:
        standings = _standings(race.standings)
        started = datetime.fromisoformat(race.started).astimezone().strftime("%Y-%m-%d %H:%M")
        winner, time = _winner_and_time(standings)
        row = [started, race.room, len(standings), winner, time, race.replay, race.course]
        if has_matches:
            row.append(race.match_id and f"{race.match_id} {race.match_race}/{race.match_of}")
        rows.append(row)
    tables.print_table(heading, rows, align)


def _winner_and_time(standings: list[_Standing]) -> tuple[str | None, str | None]:
    winners = [row for row in standings if row.place == 1]
    if not winners:
        # A ghost has no row, so its win shows as a second place with no first.
        ghost_won = any(row.place == 2 for row in standings)
        return "(the ghost)" if ghost_won else None, None
    first, *others = winners
    name = f"{first.name} +{len(others)}" if others else first.name
    return name, formatting.race_time(first.time_ms) if first.time_ms else None


@command("prune", "maze-lab prune --older-than 90")
@data_option
@click.option("--older-than", type=click.IntRange(0, 36500), metavar="DAYS", required=True)
def prune(data: Path | str, older_than: int) -> None:
    """Delete old races and their replays, for good."""
    before = datetime.now(UTC) - timedelta(days=older_than)
    deleted = store_in(data).prune(before.strftime("%Y-%m-%dT%H:%M:%SZ"))
    click.echo(f"Deleted {formatting.count(deleted, 'race')}.")
