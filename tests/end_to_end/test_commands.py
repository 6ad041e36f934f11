"""What all four commands promise: examples in their help, and one line for a mistake."""

import subprocess
import sys

import pytest

from maze_client.tools.cli import lab
from tests.support.commands import PATIENT_WITH_BOTS, complaint, run
from tests.support.redis import reserved_port
from tests.support.terminal import Terminal

LAB = [f"maze-lab {name}" for name in lab.commands]


@pytest.mark.parametrize("line", ["maze-server", "maze-client", "maze-bot", "maze-lab", *LAB])
def test_help_shows_an_example(line):
    done = run(*line.split(), "--help", fresh=line not in LAB)
    assert done.returncode == 0
    assert f"  {line}" in done.stdout.partition("Examples:")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("maze-client", "needs a terminal"),
        ("maze-client --solo", "needs a terminal"),
        ("maze-client --size 9x9", "add --new or --solo"),
        ("maze-client --solo --watch", "do not go together"),
        ("maze-client --new --size 301x301", "at most 201x201"),
        ("maze-client --host a:99999", "--host takes"),
        ("maze-client --colour", "No such option"),
        ("maze-client --port 9000", "--host localhost:9000"),
        ("maze-client here --host there", "drop one"),
        ("maze-lab results --data nowhere", "is not a folder"),
        ("maze-lab prune --older-than 1 --data nowhere", "is not a folder"),
        ("maze-bot nobody", "there is no bot 'nobody'"),
        ("maze-bot mms:./missing", "names no program"),
        ("maze-lab generate --size 2000x5", "--size takes"),
        ("maze-lab results --json --csv", "do not go together"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(line, cause):
    assert cause in complaint(run(*line.split()), 2)


def test_a_bad_variable_is_named():
    done = run("maze-server", "--host", "127.0.0.1", env={"MAZE_MAX_ROOMS": "x"})
    assert "MAZE_MAX_ROOMS" in complaint(done, 2)


def test_the_servers_port_variable_does_not_trouble_a_client():
    assert "needs a terminal" in complaint(run("maze-client", env={"MAZE_PORT": "9000"}), 2)


def test_a_micromouse_given_as_a_python_bot_is_told_the_way(tmp_path):
    (tmp_path / "mouse.py").write_text("input()")
    done = run(
        "maze-lab", "arena", "mouse.py", "--races", 1, cwd=tmp_path, limits=PATIENT_WITH_BOTS
    )
    assert '"mms:python3 mouse.py"' in done.stdout + done.stderr


def test_no_server_is_one_line_and_status_1():
    with reserved_port() as port, Terminal("maze-client", "--host", f"127.0.0.1:{port}") as ada:
        assert ada.wait_for_exit() == 1
        assert ["no server answers" in line for line in ada.last_words] == [True]
        assert "no server answers" in complaint(
            run("maze-bot", "dfs", "--host", f"[::1]:{port}"), 1
        )


def test_nothing_posix_only_is_imported_by_the_projects_own_modules():
    script = """
import importlib, pkgutil, sys
import asyncio, click, filelock, getpass, ifaddr, platformdirs, prometheus_client, prompt_toolkit
import asyncssh, zeroconf
sys.modules.update(dict.fromkeys(["fcntl", "pty", "pwd", "resource", "termios", "tty", "uvloop"]))
for name in ("maze_shared", "maze_server", "maze_client"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if not module.name.endswith(".guest"):  # which runs only inside the sandbox
            print(importlib.import_module(module.name).__name__)
"""
    names = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True).stdout
    assert b"maze_server.cli" in names.split()


@pytest.mark.parametrize("name", ["MAZE_VERSION", "MAZE_HELP"])
def test_a_variable_does_not_set_off_an_action(name):
    assert run("maze-lab", "generate", env={name: "1"}).stdout.startswith("###")
    assert "needs a terminal" in complaint(run("maze-client", env={name: "1"}), 2)


def test_a_bot_is_not_given_the_servers_secrets(tmp_path):
    (tmp_path / "nosy.py").write_text(
        "import os\nraise Exception([v for v in os.environ.values() if 'sesame' in v])"
    )
    env = {name: f"{name} sesame" for name in ("MAZE_HOST_KEY", "MAZE_PASSWORD", "MAZE_CLUSTER")}
    line = "maze-lab", "arena", "nos*.py", "--races", 1
    done = run(*line, cwd=tmp_path, env=env | {"OWN": "sesame"}, limits=PATIENT_WITH_BOTS)
    assert "nosy crashed: Exception: ['sesame']" in done.stdout


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("maze-server --mode ex", ["expedition"]),
        ("maze-client --bots dfs,fl", ["dfs,floodfill"]),
        ("maze-lab generate --algorithm k", ["kruskal"]),
    ],
)
def test_a_shell_completes_the_values_of_options(line, offered):
    name, *words = line.split()
    variable = f"_{name.upper().replace('-', '_')}_COMPLETE"
    done = run(name, env={variable: "bash_complete", "COMP_WORDS": line, "COMP_CWORD": len(words)})
    assert done.stdout.split() == [f"plain,{value}" for value in offered]


@pytest.mark.parametrize(
    ("name", "first", "heading", "under_it"),
    [
        ("maze-client", "To play:", "To choose the race:", "--mode"),
        ("maze-server", "To play a party or a match:", "To host in public:", "--public-url"),
        ("maze-lab", "To make and solve mazes:", "To write a bot:", "debug"),
    ],
)
def test_help_is_grouped_by_what_a_person_wants_to_do(name, first, heading, under_it):
    lines = run(name, "--help").stdout.splitlines()
    assert next(line for line in lines if line.startswith("To ")) == first
    assert lines[lines.index(heading) + 1].split()[0] == under_it
