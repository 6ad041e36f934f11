"""Run the benchmarks, and print one table."""

import compileall
import resource
import sys
from contextlib import suppress

import click

import maze_client
import maze_server
import maze_shared
from tests.benchmarks import (
    browsers,
    classroom,
    close_races,
    crowds,
    door,
    endurance,
    fairness,
    final,
    making,
    processes,
    records,
    screens,
)
from tests.benchmarks.report import Effort, Line, Spoiled, hardware, table

ROWS = {
    "rooms": crowds.fifty_rooms,
    "200": crowds.room_of_200,
    "1000": crowds.room_of_1000,
    "2000": crowds.room_of_2000,
    "json": browsers.speaking_json,
    "phones": browsers.phones_arriving,
    "page": browsers.first_screen,
    "frames": browsers.on_a_slow_phone,
    "fog": crowds.room_in_fog,
    "rush": crowds.fifty_rooms_in_a_rush,
    "close": close_races.with_head_starts,
    "modes": close_races.in_the_modes,
    "ping": close_races.far_and_near,
    "party": close_races.whole_parties,
    "teams": close_races.in_teams,
    "teamfog": crowds.teams_in_fog,
    "fairness": fairness.beside_a_busy_room,
    "seek": records.seeking,
    "making": making.against_mazelib,
    "gems": making.best_route,
    "scaling": making.ten_times_the_tiles,
    "keys": screens.key_to_screen,
    "home": screens.first_frame,
    "ssh": door.thirty_visitors,
    "watcher": screens.watcher_of_1000,
    "idle": screens.idle_in_the_lobby,
    "grade": classroom.marking,
    "loops": final.beside_endless_loops,
    "class": classroom.the_final,
    "lab": classroom.the_lab,
    "races": endurance.races_in_a_row,
    "store": records.a_full_store,
}


def _count(flag, least, default, help):
    return click.option(
        flag, type=click.IntRange(least), default=default, show_default=True, help=help
    )


@click.command(epilog="Example: python -m tests.benchmarks --rounds 1 rooms fog")
@_count("--rounds", 1, 3, "Runs of each side, to take the median of.")
@_count("--seconds", 2, 5, "The measured part of each run under load.")
@_count("--races", 20, 2000, "Races in a row.")
@_count("--modelled", 8, 200, "Rounds of each kind that modelled players play.")
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
def main(rows, **effort):
    """Measure Maze Race on loopback: every row, or those that are named."""
    _allow_many_sockets()
    _compile_as_pip_does()
    processes.pin(processes.LOAD_CORE)
    lines, spoiled = [], False
    for row in rows or ROWS:
        click.echo(f"Measuring: {row}", err=True)
        try:
            lines += (found := ROWS[row](Effort(**effort)))
            click.echo("".join(f"  {line.measure}: {line.figure}\n" for line in found), err=True)
        except* (Spoiled, OSError) as faults:
            spoiled = True
            fault = faults.exceptions[0]
            click.echo(f"FAILED: {fault}", err=True)
            lines.append(Line(row, "FAILED", "", str(fault).partition("\n")[0], False))
    click.echo(f"{table(lines)}\n\n{hardware()}")
    sys.exit(spoiled)


def _compile_as_pip_does():
    """An editable install has no bytecode until it is written, which a setting can forbid."""
    for package in (maze_client, maze_server, maze_shared):
        compileall.compile_dir(package.__path__[0], quiet=1)


def _allow_many_sockets():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 8192), hard))


if __name__ == "__main__":
    main()
