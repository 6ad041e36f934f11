"""The first release's own commands, run from its commit."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

COMMIT = "270f69c"
_MODULES = {"server": "server", "client": "client", "bot": "client.bot", "lab": "client.lab"}


def install_release(folder):
    """Put its four commands in a folder, and return that. They use this Python's packages."""
    git = ["git", "-C", Path(__file__).parents[2], "archive", COMMIT, "server", "client", "shared"]
    if (archive := subprocess.run(git, capture_output=True)).returncode:
        pytest.skip(f"this copy has no commit {COMMIT}, so the first release is not tried")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    paths = [str(folder / part) for part in ("server", "client", "shared")]
    for name, module in _MODULES.items():
        script = folder / f"maze-{name}"
        script.write_text(
            f"#!{sys.executable}\nimport os, sys\nsys.path[:0] = {paths!r}\n"
            f"os.environ['PYTHONPATH'] = os.pathsep.join({paths!r})\n"
            f"from maze_{module}.cli import main\nmain()\n"
        )
        script.chmod(0o755)
    return folder
