"""The examples on the bots page, run as a reader would run them."""

import re
import shlex
from pathlib import Path

import pytest

from tests.rig.commands import run
from tests.rig.servers import server_process

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text("utf-8")
FILES = re.findall(r"(?s)Save this[^`]*`(\S+)`.*?```python\n(.*?)```", PAGE)


@pytest.fixture
def folder(tmp_path):
    assert len(FILES) == PAGE.count("```python") == 3
    for name, code in FILES:
        (tmp_path / name).write_text(code)
    return tmp_path


@pytest.mark.parametrize("block", re.findall(r"(?s)```sh\n(.*?)```", PAGE))
def test_the_commands_work_and_no_bot_goes_wrong(folder, block):
    for line in block.strip().splitlines():
        done = run(*shlex.split(line), cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
        assert re.search("floodfill|my_bot", done.stdout)
        assert not re.search("crashed|returned|stopped|thought", done.stdout)


@pytest.mark.parametrize("fog", [0, 2])
def test_the_first_bot_races_round_after_round(folder, fog):
    with server_process(
        "--size", "11x11", "--fog", fog, "--speed", 500, "--countdown", 0
    ) as server:
        done = run("maze-bot", "my_bot.py", "--host", server.url, "--races", 2, cwd=folder)
    assert done.returncode == 0
    assert re.findall(r"Race (\d): 1st of 1", done.stdout) == ["1", "2"]
