import subprocess
import sys

import psutil
import pytest

from tests.support.commands import run
from tests.support.relay import Relay
from tests.support.servers import PATIENCE, command, server_process

QUICK = ("--maze", "classic", "--countdown", 0, "--speed", 300)
PARENT = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
open(sys.argv[1], "w").write(str(child.pid))
while True:
    print("turnLeft", flush=True)
    input()
"""


def test_an_error_in_a_bot_shows_its_authors_traceback_and_no_more(tmp_path):
    (tmp_path / "slip.py").write_text("def step(view):\n    print('thinking')\n    return 1 / 0\n")
    with server_process(*QUICK) as server:
        done = run("maze-bot", tmp_path / "slip.py", "--host", server.url)
        server.wait_for("slip left")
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


def test_a_bot_that_never_exits_is_stopped_with_its_children(tmp_path):
    (tmp_path / "spin.py").write_text(PARENT)
    bot = f"mms:{sys.executable} {tmp_path / 'spin.py'} {tmp_path / 'pid'}"
    with server_process(*QUICK, "--time-limit", 2) as server:
        done = run("maze-bot", bot, "--host", server.url, "--races", 1)
    assert (done.returncode, "did not finish" in done.stdout) == (0, True)
    assert "may not suit" in done.stderr
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_bot_in_fog_finishes_over_a_link_that_is_cut():
    racing = ("--maze", "classic", "--countdown", 0, "--fog", 2, "--speed", 15)
    with server_process(*racing) as server, Relay(server.port, delay=0.02) as relay:
        line = [command("maze-bot"), "dfs", "--host", relay.url, "--races", "1"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as bot:
            server.wait_for("race 1 starts")
            relay.cut()
            assert "1st of 1" in bot.communicate(timeout=PATIENCE)[0]
        assert relay.links == 2


def test_a_bot_that_never_finishes_reports_each_race_and_is_ready_again(tmp_path):
    (tmp_path / "pacer.py").write_text("def step(view):\n    return 'SN'[view.position[1] - 1]\n")
    with server_process(*QUICK, "--time-limit", 1) as server:
        done = run("maze-bot", tmp_path / "pacer.py", "--host", server.url, "--races", 2)
    assert (done.returncode, done.stdout.count("did not finish")) == (0, 2)
