"""Running `maze-lab` in the test's own process, which saves starting Python for each command."""

import io
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

import pytest

from maze_client.tools.cli import main


def maze_lab(*args, cwd="."):
    output, errors = io.StringIO(), io.StringIO()
    with (
        chdir(cwd),
        mock.patch.object(sys, "argv", ["maze-lab", *map(str, args)]),
        redirect_stdout(output),
        redirect_stderr(errors),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return CompletedProcess(args, ended.value.code, output.getvalue(), errors.getvalue())


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder
