"""Make the pictures in docs/pictures again, from the real programs on a pty."""

import tempfile
import time
from base64 import b64encode
from pathlib import Path

from maze_shared.mazes.generators import GENERATORS
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from tests.pictures.svg import picture
from tests.support.browser import PHONE, Tab, chromium, page_url
from tests.support.mazes import shortest_route
from tests.support.servers import server_process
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


def terminal_and_phone(data):
    """Two racers in one race, each on their own screen."""
    route = shortest_route(CourseFactory.of(RaceOptions()).maze(SEED))
    options = (
        "--seed",
        SEED,
        "--bots",
        "dfs@9",
        "--countdown",
        0,
        "--min-players",
        2,
        "--data",
        data,
    )
    with (
        server_process(*options) as server,
        chromium() as browser,
        Terminal(
            "maze-client", "--host", server.url, "--name", "Terminal", size=(104, 24)
        ) as terminal,
    ):
        phone = Tab(browser, PHONE, color_scheme="dark", device_scale_factor=2)
        phone.join(page_url(server), "Phone").click("Ready")
        terminal.wait_for("Phone")
        terminal.type("\r")
        terminal.wait_for("Moves: 0 ")
        for number, step in enumerate(route[: len(route) * 2 // 3]):
            terminal.type(step.translate(KEYS))
            if number < len(route) // 2:
                phone.type(step)
            time.sleep(0.115)
        shots = {"png": phone.page.screenshot(), "svg+xml": picture(terminal.screen).encode()}
        images = (
            '<img height=480 style="border-radius:12px"'
            f' src="data:image/{kind};base64,{b64encode(shot).decode()}">'
            for kind, shot in reversed(shots.items())
        )
        page = browser.new_page(viewport={"width": 1600, "height": 520})
        page.set_content(
            f'<p style="display:flex;gap:16px;width:max-content">{"".join(images)}</p>'
        )
        page.locator("p").screenshot(path=FOLDER / "together.png", omit_background=True)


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
        terminal_and_phone(data)
        race("fog", data, (80, 24), "--fog", 3)
    for name in GENERATORS:
        searching(name, name, 0)
    searching("search", "prim", 200)


if __name__ == "__main__":
    main()
