"""A mode that only the tests know of plays everywhere, with no change to a client."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from maze_client.tools.cli import lab
from maze_shared.modes import MODES
from tests.support import bulldog
from tests.support.mazes import course
from tests.support.servers import hosted

HALL = course("#########", "#S     E#", "#########", seed=1)


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(MODES, "bulldog", bulldog.Bulldog)


def test_the_architecture_page_shows_it_whole():
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    (shown,) = re.findall(r"(?s)```python\n(.*?)```", page)
    assert Path(bulldog.__file__).read_text("utf-8").endswith(shown)


def test_it_runs_in_the_arena_and_its_replays_verify(tmp_path):
    line = f"arena astar floodfill dfs --mode bulldog --races 3 --seed 1 --json --save {tmp_path}"
    done = CliRunner().invoke(lab, line.split(), catch_exceptions=False)
    assert all(bot["mean_score"] > 0 for bot in json.loads(done.stdout)["bots"][:2])
    for seed in (1, 2, 3):
        replay = str(tmp_path / f"seed-{seed}.mazereplay")
        verified = CliRunner().invoke(lab, ["replay", replay, "--verify"], catch_exceptions=False)
        assert re.search(r"(?s)Score.*Verified", verified.stdout)


async def test_a_terminal_plays_it(tmp_path, client):
    async with hosted(tmp_path, course=HALL, mode="bulldog", countdown=0, time_limit=600) as server:

        def play():
            ada = client("--host", server.url, "--name", "Ada")
            ada.wait_for("The star is worth 3")
            ada.type("\r")
            ada.wait_for("Score: 0")
            ada.type("D")
            return ada.wait_for(r"Ada wins with a score of [123]|guard wins")

        assert await asyncio.to_thread(play)
