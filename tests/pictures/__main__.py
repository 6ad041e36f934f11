"""Make the pictures in docs/pictures again, from the real programs on a pty."""

import tempfile
import time
from base64 import b64encode
from io import BytesIO
from pathlib import Path

from PIL import Image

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
WINDOW = (106, 29)
TURNED = str.maketrans("NESW", "ESWN")  # as an upright phone shows the maze
BOTS = "floodfill@7,dfs@9,wall-follower@11"


def race(name, data, size, *options):
    route = shortest_route(CourseFactory.of(RaceOptions()).maze(SEED)).translate(KEYS)
    arguments = ["--solo", "--name", "You", "--seed", SEED, "--countdown", 0, "--data", data]
    with Terminal("maze-client", *arguments, "--bots", BOTS, *options, size=size) as terminal:
        terminal.wait_for("Moves: 0 ")
        for key in route[: len(route) * 2 // 3]:
            terminal.type(key)
            time.sleep(0.115)
        save(name, terminal, "Moves")


def terminal_and_phone(data):
    """Two racers in one race, each on their own screen, as a moving picture."""
    route = shortest_route(CourseFactory.of(RaceOptions(size=(25, 17))).maze(SEED))
    options = f"--size 25x17 --seed {SEED} --bots dfs@3 --countdown 0 --min-players 2".split()
    with (
        server_process(*options, "--data", data) as server,
        chromium() as browser,
        Terminal(
            "maze-client", "--host", server.url, "--name", "Terminal", size=(106, 29)
        ) as terminal,
    ):
        phone = Tab(browser, PHONE, color_scheme="dark")
        phone.join(page_url(server), "Phone").click("Ready")
        terminal.wait_for("Phone")
        terminal.type("\r")
        terminal.wait_for("Moves: 0 ")
        phone.click("Run")  # so that a key is one step
        moments = []
        for number in range(len(route) + 4):
            phone.type(route[number : number + 1].translate(TURNED))
            terminal.type(route[max(number - 5, 0) : max(number - 4, 0)].translate(KEYS))
            time.sleep(0.12)
            terminal.wait_for("Moves")
            moments.append(
                {"svg+xml": picture(terminal.screen).encode(), "png": phone.page.screenshot()}
            )
        page = browser.new_page(viewport={"width": 1300, "height": 520})
        frames = [side_by_side(page, shots) for shots in moments]
    colours = frames[len(frames) // 2].quantize(255)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    times = [110] * len(rest) + [2000]
    first.save(FOLDER / "together.gif", save_all=True, append_images=rest, duration=times, loop=0)


def side_by_side(page, shots):
    images = "".join(
        f'<img height=460 src="data:image/{kind};base64,{b64encode(shot).decode()}">'
        for kind, shot in shots.items()
    )
    page.set_content(f'<p style="display:flex;gap:12px;width:max-content">{images}</p>')
    return Image.open(BytesIO(page.locator("p").screenshot())).convert("RGB")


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
