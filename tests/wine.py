"""Use the commands that `.ci/wine` has installed in Windows' Python."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.support import terminal
from tests.support.mazes import shortest_route

SCRIPTS = Path(sys.argv[1]).absolute()
PIPES = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
GOOD = (
    "def step(view):\n    ways = view.exits()\n    return min(ways,"
    " key=lambda way: view.visits(ways[way]))\n"
)
BOTS = {"Zoë": GOOD, "loops": "def step(view):\n    while True: pass", "typo": "def step("}
# Wine's console garbles VT output, so the client draws through the Win32 console.
CLIENT = (
    "import prompt_toolkit.output.windows10 as w; w.is_win_vt100_enabled = lambda: False;"
    "from maze_client.cli import main; main()"
)


def run(folder, name, *args):
    done = subprocess.run(
        ["wine", SCRIPTS / f"{name}.exe", *args], cwd=folder, timeout=120, check=False, **PIPES
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    print("Ran", name, args[0])
    return done.stdout


@contextmanager
def server(folder):
    options = "--host 127.0.0.1 --port 0 --data data --maze classic --speed 100 --countdown 0.1"
    line = ["wine", SCRIPTS / "maze-server.exe", *options.split()]
    with subprocess.Popen(line, cwd=folder, **PIPES | {"stderr": subprocess.STDOUT}) as process:
        try:
            urls = (re.search(rb"ws://[\d.:]+", text) for text in process.stdout)
            yield next(filter(None, urls))[0].decode()
        finally:
            process.kill()
            subprocess.run(["wineserver", "--kill"], check=False)  # of this prefix alone


def race_in_a_terminal(url):
    route = shortest_route(CourseFactory.of(parse_options({"maze": "classic"})).maze(0))
    line = SCRIPTS / "python.exe", "-c", CLIENT, "--host", url, "--name", "Keys"
    with terminal.Terminal(shutil.which("wine"), *line) as screen:
        screen.wait_for("Keys")
        screen.type("\r")
        screen.wait_for("Moves: 0")
        for key in route.translate(terminal.KEYS):
            screen.type(key)
            time.sleep(0.15)
        screen.wait_for("is over")
    print("Raced in a terminal")


def main(folder):
    (folder / "class").mkdir()
    for name, code in BOTS.items():
        (folder / "class" / f"{name}.py").write_text(code)
    options = "--races", "1", "--maze", "classic", "--json"
    for line in (
        ("arena", *(f"class/{name}.py" for name in BOTS)),
        ("grade", "class", "--python", "Z:" + str(SCRIPTS / "python.exe")),
    ):
        bots = json.loads(run(folder, "maze-lab", *line, *options))["bots"]
        assert {bot["name"]: bot["finishes"] for bot in bots} == {"Zoë": 1, "loops": 0, "typo": 0}
    run(folder, "maze-lab", "generate", "--seed", "1", "--output", "maze.png")
    assert json.loads(run(folder, "maze-lab", "solve", "maze.png", "--json"))["solved"]
    with server(folder) as url:
        run(folder, "maze-bot", "class/Zoë.py", "--host", url, "--races", "1", "--name", "Zoë")
        race_in_a_terminal(url)
        races = json.loads(run(folder, "maze-lab", "results", "--data", "data", "--json"))
    winners = [row["name"] for race in races for row in race["standings"] if row.get("place") == 1]
    assert winners == ["Zoë", "Keys"], races


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
