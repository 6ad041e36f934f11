"""Rows of figures, for a terminal or for a spreadsheet."""

import csv
import functools
import io
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

from maze_shared.cli.options import CommandFunction
from maze_shared.cli.run import tell
from maze_shared.errors import BadInput
from maze_shared.names import as_text, columns, plain


def format_options(handler: CommandFunction) -> CommandFunction:
    """Add --json and --csv, of which the handler gets one at most."""

    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
    @functools.wraps(handler)
    def refuse_both(as_json: bool, as_csv: bool, **others: Any) -> Any:
        if as_json and as_csv:
            raise BadInput("--json and --csv do not go together: drop one")
        return handler(as_json=as_json, as_csv=as_csv, **others)

    return refuse_both


def print_table(
    heading: Sequence[str], rows: Iterable[Sequence[object]], align: str, *, err: bool = False
) -> None:
    """`align` has a < or a > for each column. With `err`, it goes to standard error."""
    lines = [heading]
    for row in rows:
        lines.append(["-" if cell is None else plain(str(cell)) for cell in row])
    widths = [max(map(columns, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for cell, width, side in zip(line, widths, align, strict=True):
            gap = " " * (width - columns(cell))
            cells.append(cell + gap if side == "<" else gap + cell)
        click.echo("  ".join(cells).rstrip(), err=err)


def print_utf_8(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", write_through=False)
    sys.stdout.write(text)


def print_csv(heading: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """No text in `rows` can run as a formula."""
    print_utf_8(",".join(heading) + "\n")
    # Quoting all text keeps it in one cell where a spreadsheet splits on semicolons too.
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    sys.stdout.flush()


def print_skipped(skipped: Iterable[tuple[str, str]]) -> None:
    for path, reason in skipped:
        tell(f"Not used: {plain(path, 300)}: {reason}")
