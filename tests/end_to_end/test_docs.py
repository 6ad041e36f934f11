"""The examples in the docs, run as a reader would run them."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from maze_shared.options.option import flag
from maze_shared.options.race_options import OPTIONS
from maze_shared.protocol.messages import FROM_CLIENT, FROM_SERVER, type_name
from tests.support.commands import run
from tests.support.servers import PATIENCE, server_process

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page(name))


FILES = re.findall(r"(?s)Save this[^`]*`(\S+)`.*?```python\n(.*?)```", page("bots"))


@pytest.fixture
def folder(tmp_path, sandbox):
    assert len(FILES) == len(blocks("bots", "python")) == 4
    for name, code in FILES:
        (tmp_path / name).write_text(code)
    return tmp_path


@pytest.mark.parametrize("block", blocks("bots", "sh"))
def test_the_commands_work_and_no_bot_goes_wrong(folder, block):
    for line in block.strip().splitlines():
        done = run(*shlex.split(line), cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
        assert re.search("floodfill|my_bot", done.stdout)
        assert not re.search("crashed|returned|stopped|thought", done.stdout)


def test_a_students_own_test_passes_and_can_fail(folder):
    assert run(sys.executable, "test_my_bot.py", cwd=folder).returncode == 0
    (folder / "my_bot.py").write_text("def step(view): return 'S'")
    assert "AssertionError" in run(sys.executable, "-B", "test_my_bot.py", cwd=folder).stderr


@pytest.mark.parametrize("fog", [0, 2])
def test_the_first_bot_races_round_after_round(folder, fog):
    with server_process(
        "--size", "11x11", "--fog", fog, "--speed", 500, "--countdown", 0
    ) as server:
        done = run("maze-bot", "my_bot.py", "--host", server.url, "--races", 2, cwd=folder)
    assert done.returncode == 0
    assert re.findall(r"Race (\d): 1st of 1", done.stdout) == ["1", "2"]


def test_the_client_on_the_protocol_page_wins_a_race():
    (code,) = blocks("protocol", "python")
    with server_process("--maze", "classic", "--speed", 500, "--countdown", 0) as server:
        said = subprocess.check_output([sys.executable, "-c", code, server.url], timeout=PATIENCE)
    assert b"'name': 'Example', 'moves': 30, 'place': 1" in said


def test_the_three_kinds_of_maze_file_are_read(tmp_path):
    found = []
    for text in blocks("mazes", "text"):
        (tmp_path / "maze.txt").write_text(text)
        done = run("maze-lab", "solve", "maze.txt", cwd=tmp_path)
        found += re.findall(r"(?s)as (.+?),.*route of (\d+)", done.stderr + done.stdout)
    assert found == [("a tile grid", "7"), ("a 0/1 matrix", "4"), ("posts and walls", "6")]


def test_every_message_field_and_race_option_is_described():
    for message in (*FROM_CLIENT, *FROM_SERVER):
        (row,) = re.findall(rf"(?m)^\| `{type_name(message)}` .*", page("protocol"))
        assert set(message.__struct_fields__) <= set(re.findall(r"`(\w+)\??`", row))
    assert set(map(flag, OPTIONS)) <= set(re.findall(r"--[a-z-]+", page("hosting")))


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for file, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists()
            if heading:
                titles = re.findall(r"(?m)^#+ (.*)", PAGES[target].lower())
                assert heading in [title.replace("'", "").replace(" ", "-") for title in titles]
