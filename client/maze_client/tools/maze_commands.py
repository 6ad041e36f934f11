"""`maze-lab generate` and `maze-lab solve`."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from maze_client.cli_options import ascii_option
from maze_client.tools import tables
from maze_client.tools.picture_option import output_option, save_picture
from maze_shared import formatting
from maze_shared.cli.courses import course_factory
from maze_shared.cli.options import command, race_options, was_typed
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput
from maze_shared.mazes.files.writer import Panel, maze_text
from maze_shared.mazes.grid import Maze
from maze_shared.mazes.routes import Routes
from maze_shared.mazes.search import SOLVERS, Search, reachable, search
from maze_shared.names import plain
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options


@command("generate", "maze-lab generate --algorithm wilson --size 61x31 > maze.txt", grouped=True)
@output_option
@race_options
def generate(output: Path | None, race: dict[str, object]) -> None:
    """Print a maze, as text that --maze reads back."""
    factory = course_factory(parse_options(race))
    seed = factory.next_seed()
    maze = factory.course(seed).maze if factory.file else factory.maze(seed)
    _show(factory, Panel(maze), output)
    tell(factory.summary(maze, seed))


@command(
    "solve",
    "maze-lab solve maze.txt",
    "maze-lab solve classic --solver dfs --animate",
    "maze-lab solve --size 201x201 --loops 0.5 --solver astar --json",
    grouped=True,
)
@click.argument("file", required=False)
@click.option("--solver", type=click.Choice(list(SOLVERS), False), default="bfs", help="[bfs]")
@click.option("--animate", is_flag=True, help="Watch the search.")
@click.option("--compare", is_flag=True, help="Run every solver. With --animate, side by side.")
@output_option
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@ascii_option
@race_options
def solve(
    file: str | None,
    solver: str,
    animate: bool,
    compare: bool,
    output: Path | None,
    as_json: bool,
    ascii: bool,
    race: dict[str, object],
) -> None:
    """Find the route through FILE, or through a generated maze."""
    if file is not None and was_typed("maze"):
        raise BadInput("FILE and --maze are the same thing: give one")
    if file is not None:
        race = race | {"maze": file}
    factory = course_factory(parse_options(race))
    seed = factory.next_seed()
    maze = factory.maze(seed)
    if maze.gems:
        if animate or compare or was_typed("solver"):
            raise BadInput(
                "with gems the best route is worked out exactly: "
                "drop --solver, --compare and --animate, or give --gems 0"
            )
        _solve_with_gems(factory, maze, seed, output, as_json=as_json)
        return
    if compare:
        if was_typed("solver"):
            raise BadInput("--compare runs every solver: drop --solver")
        if animate:
            _animate(maze, list(SOLVERS), ascii=ascii)
        _compare(factory, maze, seed, output, as_json=as_json)
        return
    if animate:
        solver = _animate(maze, [solver], ascii=ascii)
    found = search(maze, SOLVERS[solver]).finish()
    figures = _figures(found, solver)
    if output or not as_json:
        _show(factory, Panel(maze, found.path() if found.found else ()), output)
    if as_json:
        _print_json(maze, figures | {"solver": solver, "read": factory.summary(maze, seed)})
    else:
        click.echo(plain(factory.summary(maze, seed)))
        click.echo(_summary(found, solver))
    if not found.found:
        raise factory.no_route(maze)


def _show(factory: CourseFactory, panel: Panel, output: Path | None) -> None:
    if output:
        save_picture(output, [panel], factory.options.maze)
    else:
        click.echo(maze_text(panel.maze, panel.route))


def _compare(
    factory: CourseFactory, maze: Maze, seed: int, output: Path | None, *, as_json: bool
) -> None:
    searches = {name: search(maze, solver).finish() for name, solver in SOLVERS.items()}
    if output:
        panels = [
            Panel(
                maze,
                each.path() if each.found else (),
                each.order,
                f"{name}: route {each.route or 'none'}, visited {len(each.order)}",
            )
            for name, each in searches.items()
        ]
        save_picture(output, panels, factory.options.maze)
    if as_json:
        rows = [{"solver": name, **_figures(each, name)} for name, each in searches.items()]
        _print_json(maze, {"solvers": rows, "read": factory.summary(maze, seed)})
    else:
        click.echo(plain(factory.summary(maze, seed)))
        cells = ([name, each.route, len(each.order)] for name, each in searches.items())
        tables.print_table(["Solver", "Route", "Visited"], cells, "<>>")
    if not searches["bfs"].found:
        raise factory.no_route(maze)


def _solve_with_gems(
    factory: CourseFactory, maze: Maze, seed: int, output: Path | None, *, as_json: bool
) -> None:
    route = Routes(maze).finish().route(maze.start)
    if output or not as_json:
        _show(factory, Panel(maze, route), output)
    order = [maze.point(gem) for gem in sorted(maze.gems, key=route.index if route else None)]
    read = factory.summary(maze, seed)
    if as_json:
        figures = {"solved": bool(route), "route": len(route) - 1 if route else None}
        visited = len(reachable(maze, [maze.start]))
        _print_json(
            maze, figures | {"visited": visited, "gems": order, "solver": "bfs", "read": read}
        )
    else:
        click.echo(plain(read))
    if not route:
        raise factory.no_route(maze)
    if not as_json:
        stops = " -> ".join(f"{x},{y}" for x, y in order)
        click.echo(
            f"The best route has {formatting.count(len(route) - 1, 'step')}. Its gems: {stops}"
        )


def _print_json(maze: Maze, figures: Mapping[str, object]) -> None:
    course = {"width": maze.width, "height": maze.height, "start": maze.point(maze.start)}
    click.echo(json.dumps({**course, "goals": maze.goal_points(), **figures}))


def _figures(found: Search, solver: str) -> dict[str, object]:
    figures: dict[str, object] = {"solved": found.found, "route": found.route}
    figures["visited"] = len(found.order)
    if solver == "dfs":
        figures["forward"] = len(found.order) - 1
        figures["backtracks"] = found.backtracks
    return figures


def _summary(found: Search, solver: str) -> str:
    route = found.route
    outcome = "no route" if route is None else f"a route of {formatting.count(route, 'move')}"
    summary = f"{solver} found {outcome}, and visited {formatting.count(len(found.order), 'tile')}"
    if solver == "dfs":
        forward = formatting.count(len(found.order) - 1, "step")
        summary += f": {forward} forward and {found.backtracks} back"
    return summary


def _animate(maze: Maze, solvers: list[str], *, ascii: bool) -> str:
    """Show the searches if there is a terminal, and return the solver that was chosen last."""
    # These take longer to import than a small maze takes to solve.
    import asyncio

    from maze_client.terminal.fullscreen import has_terminal, own_terminal, run_fullscreen
    from maze_client.terminal.screens.search import SearchScreen

    if not has_terminal():
        return solvers[0]
    terminal = own_terminal(ascii=ascii)
    screen = SearchScreen(maze, solvers, terminal.close)
    asyncio.run(run_fullscreen(terminal, terminal.show(screen)))
    return screen.solvers[0]
