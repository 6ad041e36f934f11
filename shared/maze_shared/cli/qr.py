"""QR codes, as rows of modules and as lines for a terminal."""

_MARGIN = 2  # modules. The standard asks for 4, which would not fit 24 lines


def qr_rows(text: str) -> list[str]:
    """A string of 0 and 1 for each row, margin included. 1 is dark."""
    import segno  # slow to import, and most commands never need it

    code = segno.make_qr(text, error="l")
    return ["".join(map(str, row)) for row in code.matrix_iter(border=_MARGIN)]


def qr_lines(text: str) -> list[str]:
    """Half blocks, two rows to a line. They must be shown black on white."""
    rows = qr_rows(text)
    rows.append("0" * len(rows[0]))
    blocks = {"00": " ", "10": "▀", "01": "▄", "11": "█"}
    return [
        "".join(blocks[upper + lower] for upper, lower in zip(rows[y], rows[y + 1], strict=True))
        for y in range(0, len(rows) - 1, 2)
    ]
