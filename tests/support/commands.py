"""Running the installed commands with no terminal."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryFile

from tests.support.processes import start
from tests.support.servers import PATIENCE

# A bot in a process of its own is timed by the wall clock, which a busy machine uses up.
PATIENT_WITH_BOTS = {
    "maze_client.bot.mms_adapter.START_SECONDS": PATIENCE,
    "maze_client.bot.python_adapter.START_SECONDS": PATIENCE,
    "maze_client.tools.arena.THINKING_SECONDS": PATIENCE,
}


def run(name, *args, **options):
    """Run a command to its end. The options are those of `processes.start`."""
    with (
        Path(os.devnull).open("rb") as nothing,
        TemporaryFile("w+", encoding="utf-8") as output,
        TemporaryFile("w+", encoding="utf-8") as errors,
    ):
        process = start(name, *args, streams=(nothing, output, errors), **options)
        try:
            status = process.wait(2 * PATIENCE)
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(process.args, status, output.read(), errors.read())


def complaint(done, status):
    """The one line with which a command failed."""
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1), done.stderr
    return done.stderr.strip()
