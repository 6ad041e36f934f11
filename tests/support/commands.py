"""Running the installed commands with no terminal."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.processes import start
from tests.support.servers import PATIENCE

# A bot in a process of its own is timed by the wall clock, which a busy machine uses up.
PATIENT_WITH_BOTS = {
    "maze_client.bot.mms.racing.START_SECONDS": PATIENCE,
    "maze_client.bot.python_adapter.START_SECONDS": PATIENCE,
    "maze_client.tools.arena.THINKING_SECONDS": PATIENCE,
}


def run(name, *args, **options):
    """Run a command to its end. The options are those of `processes.start`."""
    output, output_end = os.pipe()
    errors, errors_end = os.pipe()
    with ThreadPoolExecutor() as readers, Path(os.devnull).open("rb") as nothing:
        texts = [readers.submit(_read_to_the_end, pipe) for pipe in (output, errors)]
        try:
            process = start(name, *args, streams=(nothing, output_end, errors_end), **options)
        finally:
            os.close(output_end)
            os.close(errors_end)
        try:
            status = process.wait(2 * PATIENCE)
        finally:
            process.kill()
            process.wait()
    return subprocess.CompletedProcess(process.args, status, *(text.result() for text in texts))


def _read_to_the_end(pipe):
    with os.fdopen(pipe, encoding="utf-8") as file:
        return file.read()


def complaint(done, status):
    """The one line with which a command failed."""
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1), done.stderr
    return done.stderr.strip()
