"""Running a command so that any failure is one line and the right exit status."""

import errno
import io
import os
import sys
from typing import NoReturn

import click

from maze_shared.errors import CommandError
from maze_shared.names import indented_plain, plain


def run_command(command: click.Command) -> NoReturn:
    name = str(command.name)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        command.main(prog_name=name, standalone_mode=False, windows_expand_args=False)
        if sys.stdout:
            sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(name, f"{_in_full(error)} See '{name} --help'.", error.exit_code)
    except click.Abort:
        sys.exit(130)
    except CommandError as error:
        _fail(name, str(error), error.status)
    except Exception as error:
        if os.environ.get("MAZE_DEBUG"):
            raise
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            sys.stdout = None  # or Python would try the rest of the output again as it exits
            _fail(name, f"cannot write {error.filename or 'all its output'}: {error.strerror}", 1)
        _fail(name, f"{type(error).__name__}: {error} (MAZE_DEBUG=1 shows where)", 1)
    sys.exit(0)


def tell(line: str) -> None:
    """Say something beside a command's output, on standard error."""
    click.echo(plain(line, 600), err=True)


def tell_traceback(text: str) -> None:
    """The same for a bot's traceback, whose indents matter."""
    for line in text.splitlines():
        click.echo(indented_plain(line), err=True)


def _in_full(error: click.ClickException) -> str:
    """Click's complaint as a sentence, which names a variable if the value came from one."""
    if isinstance(error, click.BadParameter) and error.ctx and error.param and error.param.name:
        source = error.ctx.get_parameter_source(error.param.name)
        if source is click.core.ParameterSource.ENVIRONMENT:
            error.param_hint = f"{error.ctx.auto_envvar_prefix}_{error.param.name.upper()}"
    message = error.format_message()
    return message if message.endswith((".", "?", "?)")) else f"{message}."


def _fail(name: str, message: str, status: int) -> NoReturn:
    tell(f"{name}: {message}")
    sys.exit(status)
