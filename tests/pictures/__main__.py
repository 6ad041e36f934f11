"""Make the pictures in docs/pictures again, from the real programs on a pty."""

import tempfile
import time
from pathlib import Path

from maze_shared.mazes.generators import GENERATORS
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from tests.pictures.svg import picture
from tests.support.mazes import shortest_route
from tests.support.terminal import KEYS, Terminal

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
SEED = 12
BOTS = "floodfill@7,dfs@9,wall-follower@11"


def race(name, data, size, *options):
    route = shortest_route(CourseFactory.of(RaceOptions()).maze(SEED)).translate(KEYS)
    arguments = ["--solo", "--name", "You", "--seed", SEED, "--countdown", 0, "--data", data]
    with Terminal("maze-client", *arguments, "--bots", BOTS, *options, size=size) as terminal:
        terminal.wait_for("Moves: 0 ")
        for key in route[: len(route) * 2 // 3]:
            terminal.type(key)
            time.sleep(0.115)
        save(name, terminal, " of 4")


def searching(name, algorithm, steps):
    arguments = ["solve", "--animate", "--solver", "dfs", "--algorithm", algorithm, "--seed", 1]
    with Terminal("maze-lab", *arguments, "--size", "33x19", size=(72, 23)) as terminal:
        terminal.wait_for("q quit")
        terminal.type(" r" + "n" * steps)
        save(name, terminal, f"Steps: {steps} .*[Pp]aused")


def save(name, terminal, pattern):
    terminal.wait_for(pattern)
    (FOLDER / f"{name}.svg").write_text(picture(terminal.screen), "utf-8")


def main():
    with tempfile.TemporaryDirectory() as data:
        race("race", data, (112, 24))
        race("fog", data, (80, 24), "--fog", 3)
    for name in GENERATORS:
        searching(name, name, 0)
    searching("search", "prim", 200)


if __name__ == "__main__":
    main()
