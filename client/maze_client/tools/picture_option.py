"""`--output`, which draws a maze in a file."""

from collections.abc import Sequence
from pathlib import Path

import click

from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.files.writer import Panel, as_png, as_svg

_WRITERS = {".svg": as_svg, ".png": as_png}


def _checked(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in _WRITERS:
        raise BadInput("--output takes a name that ends in .svg or .png: for text, use > FILE")
    return path


output_option = click.option(
    "--output",
    type=click.Path(path_type=Path),
    callback=_checked,
    metavar="FILE.svg|.png",
    help="Draw the maze in this file, in place of printing it.",
)


def _is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def save_picture(path: Path, panels: Sequence[Panel], read_from: str | None) -> None:
    try:
        if read_from and _is_same_file(path, Path(read_from)):
            raise BadInput(f"{path} is the maze itself: give --output another name")
        path.write_bytes(_WRITERS[path.suffix.lower()](panels))
    except OSError as error:
        raise CommandError(f"cannot write {path}: {error.strerror}") from None
