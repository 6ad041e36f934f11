"""The `maze-lab` command."""

from importlib import import_module

import click

from maze_shared.cli.options import CLICK_SETTINGS, examples, version_option
from maze_shared.cli.run import run_command

_COMMANDS = {
    "arena_command": ["arena"],
    "debug_command": ["debug"],
    "grade_command": ["grade"],
    "levels_command": ["levels"],
    "maze_commands": ["generate", "solve"],
    "mouse_command": ["mouse"],
    "player_commands": [
        *("copy-store", "hide-name", "merge-players", "rebuild-ratings", "remove-player")
    ],
    "replay_command": ["replay"],
    "results_commands": ["prune", "results"],
    "table_commands": ["leaderboard", "season"],
}
_MODULES = {name: module for module, names in _COMMANDS.items() for name in names}


class _Lab(click.Group):
    """It imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:  # all, to suggest the nearest
            module = import_module(f"maze_client.tools.{_MODULES[name]}")
            self.add_command(getattr(module, name.replace("-", "_")))
        return self.commands.get(cmd_name)


@click.group(
    "maze-lab",
    cls=_Lab,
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
