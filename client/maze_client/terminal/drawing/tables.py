"""Columns of text, with room between them."""

from collections.abc import Sequence

from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Text, padded, width_of


def table_lines(
    headings: Sequence[str], rows: Sequence[Sequence[Text]], align: str, gap: int = 2
) -> list[Text]:
    """`align` has a `<` or a `>` for each column."""
    head: list[Text] = [[(style.FAINT, heading)] for heading in headings]
    widths = [max(map(width_of, column)) for column in zip(head, *rows, strict=True)]
    lines: list[Text] = []
    for row in (head, *rows):
        line: list[tuple[str, str]] = []
        for text, width, side in zip(row, widths, align, strict=True):
            if width and line:
                line.append(("", " " * gap))
            if width and side == ">":
                line += [("", " " * (width - width_of(text))), *text]
            elif width:
                line += padded(text, width)
        lines.append(line)
    return lines
