"""The `maze-lab` command."""

from importlib import import_module

import click

from maze_shared.cli.options import CLICK_SETTINGS, examples, version_option
from maze_shared.cli.run import run_command

# Under each heading of the help: the commands, and the module that each is in.
_GROUPS = {
    "To make and solve mazes": {"generate": "maze_commands", "solve": "maze_commands"},
    "To write a bot": {
        "debug": "debug_command",
        "arena": "arena_command",
        "mouse": "mouse_command",
    },
    "To teach a class": {"levels": "levels_command", "grade": "grade_command"},
    "To look back at races": {
        "replay": "replay_command",
        "results": "results_commands",
        "leaderboard": "table_commands",
        "season": "table_commands",
    },
    "To look after a store": {
        "merge-players": "player_commands",
        "hide-name": "player_commands",
        "remove-player": "player_commands",
        "rebuild-ratings": "player_commands",
        "prune": "results_commands",
        "copy-store": "player_commands",
    },
}
_MODULES = {name: module for group in _GROUPS.values() for name, module in group.items()}
_SUMMARY_COLUMNS = 160


class _Lab(click.Group):
    """It imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:  # all, to suggest the nearest
            module = import_module(f"maze_client.tools.{_MODULES[name]}")
            self.add_command(getattr(module, name.replace("-", "_")))
        return self.commands.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _GROUPS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            rows = [(str(c.name), c.get_short_help_str(_SUMMARY_COLUMNS)) for c in commands]
            with formatter.section(title):
                formatter.write_dl(rows)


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
