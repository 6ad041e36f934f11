"""Running the installed commands with no terminal."""

import os
import subprocess

from tests.support.servers import PATIENCE, command


def run(name, *args, env=None, **options):
    return subprocess.run(
        [command(name), *map(str, args)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=2 * PATIENCE,
        env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        **options,
    )


def complaint(done, status):
    """The one line with which a command failed."""
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1), done.stderr
    return done.stderr.strip()
