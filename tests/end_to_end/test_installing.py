"""`make run` with a wrong Python, a spoilt .venv, or no sandbox. Only pip is a stand-in."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.commands import complaint, run
from tests.support.programs import skip_or_fail
from tests.support.servers import ON_LOOPBACK, PATIENCE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its stand-ins are shell scripts")

# It fails as pip does with no network, or with no wheel for an extra, if a file says so.
PIP = """import pathlib, sys
wanted = sys.argv[-1]
print(wanted, file=open("pip.log", "a"))
if pathlib.Path("offline").exists() or (pathlib.Path("no wheels").exists() and wanted != "."):
    sys.exit("No matching distribution")
server = pathlib.Path(sys.prefix, "bin", "maze-server")
server.write_text(f"#!/bin/sh\\nexec '{sys.executable}' -c 'print(\\"hosting\\")'")
server.chmod(0o755)
"""
PYTHON = """#!/bin/sh
case "$1 $2" in
"-m venv") exec '{python}' "$@" --without-pip ;;
"--version ") echo Python {version[0]}.{version[1]}.0 ;;
*) exec '{python}' -c "import sys; sys.version_info = {version}; {more}; $2" ;;
esac
"""

SSH = "asyncssh>=2.25"


class Clone:
    """A folder with the project's Makefile, in which `python3` is a good Python."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "tools").mkdir(parents=True)
        shutil.copy(Path(__file__).parents[2] / "Makefile", folder)
        (folder / "pyproject.toml").touch()
        (folder / "pip.py").write_text(PIP)
        self.add_python("python3")

    def add_python(self, name, version=(3, 11), more="pass"):
        program = self.folder / "tools" / name
        program.write_text(PYTHON.format(python=sys.executable, version=version, more=more))
        program.chmod(0o755)

    def make_run(self, *words):
        return subprocess.run(
            ["make", "--silent", "run", *words],
            cwd=self.folder,
            env={"PATH": f"{self.folder / 'tools'}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def hosts(self, *words):
        return self.make_run(*words).stdout == "hosting\n"

    @property
    def installs(self):
        return (self.folder / "pip.log").read_text().split()


@pytest.fixture
def clone(tmp_path):
    if not shutil.which("make"):
        skip_or_fail("make is not installed, so the Makefile is not tested")
    return Clone(tmp_path / "a clone")


def test_an_old_python_is_named_and_a_newer_one_is_needed_only_once(clone):
    clone.add_python("python3", (3, 9))
    clone.add_python("newer")
    assert "needs Python 3.11 or newer, and python3 is Python 3.9.0" in clone.make_run().stderr
    assert not (clone.folder / ".venv").exists()
    assert clone.hosts("PYTHON=newer")
    assert clone.hosts()
    assert clone.installs == [".[classroom]", SSH]


def test_a_wrong_python_is_named_and_spoils_nothing(clone):
    assert clone.hosts()
    assert "nowhere is not a Python that runs" in clone.make_run("PYTHON=nowhere").stderr
    assert clone.hosts("PYTHON=python3")
    assert len(clone.installs) == 2


@pytest.mark.parametrize("why", ["another is asked for", "its Python has gone", "it has moved"])
def test_a_venv_that_does_not_fit_is_made_again(clone, why):
    assert clone.hosts()
    (clone.folder / ".venv" / "old").touch()
    words = []
    if why == "another is asked for":
        clone.add_python("another", more="sys.hexversion += 1")
        words = ["PYTHON=another"]
    elif why == "its Python has gone":
        (clone.folder / ".venv" / "bin" / "python").unlink()
        (clone.folder / ".venv" / "bin" / "python").symlink_to("gone")
    else:
        clone.folder = clone.folder.rename(clone.folder.with_name("moved"))
    assert clone.hosts(*words)
    assert not (clone.folder / ".venv" / "old").exists()


def test_an_install_that_failed_says_why_and_is_begun_again(clone):
    (clone.folder / "offline").touch()
    failed = clone.make_run()
    assert failed.returncode != 0
    assert "No matching distribution" in failed.stderr
    assert "sandbox" not in failed.stderr
    (clone.folder / ".venv" / "half written").touch()
    (clone.folder / "offline").unlink()
    assert clone.hosts()
    assert not (clone.folder / ".venv" / "half written").exists()


def test_new_dependencies_are_installed_into_the_venv_that_is_there(clone):
    assert clone.hosts()
    (clone.folder / ".venv" / "kept").touch()
    os.utime(clone.folder / ".venv" / "installed", (0, 0))
    assert clone.hosts()
    assert (len(clone.installs), (clone.folder / ".venv" / "kept").exists()) == (4, True)


def test_with_no_wheel_for_the_sandbox_the_rest_is_installed(clone):
    (clone.folder / "no wheels").touch()
    done = clone.make_run()
    assert (done.stdout, clone.installs) == ("hosting\n", [".[classroom]", ".", SSH])
    assert "Only --class and grade need it" in done.stderr


@pytest.mark.slow
def test_without_the_sandbox_a_party_is_hosted_and_marking_says_why_it_cannot(tmp_path, serve):
    installed, others = Path(sysconfig.get_path("purelib")), tmp_path / "packages"
    others.mkdir()
    for package in installed.iterdir():
        if not package.name.startswith(("wasmtime", "componentize")):
            (others / package.name).symlink_to(package)
    swap = f"import sys; sys.path[sys.path.index({str(installed)!r})] = {str(others)!r}"
    (tmp_path / "sitecustomize.py").write_text(swap)
    env = {"PYTHONPATH": tmp_path}
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "ada.py").write_text("def step(view): return 'S'")

    party = serve("--party", "--speed", 1000, "--countdown", 0, env=env)
    assert "1st" in run("maze-bot", "astar", "--host", party.url, "--races", 1, env=env).stdout
    for line in (["maze-server", *ON_LOOPBACK, "--class"], ["maze-lab", "grade"]):
        said = complaint(run(*line, tmp_path / "class", env=env), 2)
        assert "pip install '.[classroom]'" in said
        assert "musl" in said
