"""`maze-bot`, against a server in the test's own process."""

import asyncio
import logging
import sys

import psutil
import pytest

from maze_server.people.seats import player_id
from maze_shared.store.store import Store
from tests.support.bots import LEAST_VISITED
from tests.support.commands import run
from tests.support.relay import Relay
from tests.support.servers import eventually, hosted
from tests.support.wire import Wire

QUICK = {"maze": "classic", "countdown": 0, "speed": 300}
PARENT = """
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open(sys.argv[1], "w").write(str(child.pid))
while True:
    print("turnLeft", flush=True)
    input()
    time.sleep(0.05)
"""


def maze_bot(*args):
    """A task, whose result is the command once it has ended."""
    return asyncio.create_task(asyncio.to_thread(run, "maze-bot", *args))


async def test_an_error_in_a_bot_shows_its_authors_traceback_and_no_more(tmp_path, caplog):
    caplog.set_level(logging.INFO, "maze")
    (tmp_path / "slip.py").write_text("def step(view):\n    print('thinking')\n    return 1 / 0\n")
    async with hosted(tmp_path, **QUICK) as server:
        done = await maze_bot(tmp_path / "slip.py", "--host", server.url)
        await eventually(lambda: "slip left" in caplog.text)
    assert done.returncode == 1
    assert "thinking\n" in done.stderr
    assert done.stderr.count('File "') == done.stderr.count('slip.py", line 3, in step') == 1
    assert done.stderr.endswith("maze-bot: slip crashed: ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize(
    ("code", "cause"), [("def step(:", "SyntaxError"), ("x = 1", "has no function `step(view)`")]
)
def test_a_file_that_cannot_race_is_refused_before_joining(tmp_path, code, cause):
    (tmp_path / "slip.py").write_text(code)
    done = run("maze-bot", tmp_path / "slip.py", "--host", "127.0.0.1:1")
    assert (done.returncode, cause in done.stderr.splitlines()[-1]) == (2, True)


async def test_a_bot_that_never_exits_is_stopped_with_its_children(tmp_path):
    (tmp_path / "spin.py").write_text(PARENT)
    bot = f"mms:{sys.executable} {tmp_path / 'spin.py'} {tmp_path / 'pid'}"
    async with hosted(tmp_path, host_key="key", **QUICK) as server, Wire() as wire:
        host = await wire.join(server.url, "watcher", host_key="key")
        racing = maze_bot(bot, "--host", server.url, "--races", 1)
        await eventually(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        await host.send("stop")
        done = await racing
    assert (done.returncode, "did not finish" in done.stdout) == (0, True)
    assert "may not suit" in done.stderr
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


async def test_a_bot_in_fog_finishes_over_a_link_that_is_cut(tmp_path, caplog):
    caplog.set_level(logging.INFO, "maze")
    async with hosted(tmp_path, **QUICK | {"fog": 2, "speed": 15}) as server:
        with Relay(server.port, delay=0.02) as relay:
            racing = maze_bot("dfs", "--host", relay.url, "--races", 1)
            await eventually(lambda: "race 1 starts" in caplog.text)
            relay.cut()
            assert "1st of 1" in (await racing).stdout
            assert relay.links == 2


async def test_a_bot_that_never_finishes_reports_each_race_and_is_ready_again(tmp_path):
    (tmp_path / "pacer.py").write_text("def step(view):\n    return 'SN'[view.position[1] - 1]\n")
    async with hosted(tmp_path, **QUICK | {"speed": 20, "time_limit": 1}) as server:
        done = await maze_bot(tmp_path / "pacer.py", "--host", server.url, "--races", 2)
    assert (done.returncode, done.stdout.count("did not finish")) == (0, 2)


async def test_a_bot_races_in_the_sandbox_as_the_player_given(tmp_path, sandbox):
    (tmp_path / "mine.py").write_text(f"import sys\nassert sys.platform == 'wasi'\n{LEAST_VISITED}")
    async with hosted(tmp_path, size="7x7", fog=1, speed=500, countdown=0) as server:
        for name in ("One", "Two"):
            given = "--host", server.url, "--name", name, "--player", "s" * 22, "--races", 1
            assert "1st" in (await maze_bot(tmp_path / "mine.py", "--sandbox", *given)).stdout
    assert Store(tmp_path / "data").leaderboards.name(player_id("s" * 22, bot=True)) == "Two"
