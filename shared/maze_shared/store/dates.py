"""Days and months as people give them. Every one is in UTC."""

import re
from contextlib import suppress
from datetime import date

from maze_shared.errors import BadInput
from maze_shared.names import plain


def checked_date(text: str) -> str:
    return _checked(text, text, "date", "YYYY-MM-DD, such as 2026-12-28")


def checked_month(text: str) -> str:
    return _checked(text, f"{text}-01", "month", "YYYY-MM, such as 2026-12")


def _checked(text: str, day: str, what: str, form: str) -> str:
    if re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", day):
        with suppress(ValueError):
            date.fromisoformat(day)
            return text
    raise BadInput(f"'{plain(text, 30)}' is not a {what}: give it as {form}")
