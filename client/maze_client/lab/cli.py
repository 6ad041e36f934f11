"""The `maze-lab` command."""

import click

from maze_client.lab.arena_command import arena
from maze_client.lab.debug_command import debug
from maze_client.lab.grade_command import grade
from maze_client.lab.maze_commands import generate, solve
from maze_client.lab.mouse_command import mouse
from maze_client.lab.player_commands import (
    copy_store,
    hide_name,
    leaderboard,
    rebuild_ratings,
    remove_player,
)
from maze_client.lab.replay_command import replay
from maze_client.lab.results_commands import prune, results
from maze_shared.cli.options import CLICK_SETTINGS, examples, version_option
from maze_shared.cli.run import run_command


@click.group(
    "maze-lab",
    commands=[
        generate,
        solve,
        arena,
        debug,
        grade,
        mouse,
        results,
        replay,
        prune,
        leaderboard,
        remove_player,
        hide_name,
        rebuild_ratings,
        copy_store,
    ],
    context_settings=CLICK_SETTINGS,
    epilog=examples(
        "maze-lab generate --size 61x31 > maze.txt",
        "maze-lab solve maze.txt --solver dfs --animate",
        "maze-lab arena dfs floodfill --races 100 --fog 1",
    ),
)
@version_option
def lab() -> None:
    """Make and solve mazes, hold bot tournaments, and look back at races."""


def main() -> None:
    run_command(lab)
