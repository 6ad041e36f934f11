"""How a bot or a search goes wrong."""


class BotFailure(Exception):
    """The bot is out of this race. The message goes on from its name: "crashed: …"."""

    def __init__(
        self,
        reason: str,
        *,
        advice: str = "",
        hint: str = "",
        traceback: str = "",
        line: int | None = None,
        place: str = "",
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.advice = advice  # for a beginner, in whole sentences
        self.hint = hint  # a few words, for a terminal or a table that has no room for advice
        self.traceback = traceback
        self.line = line  # for an editor to mark
        self.place = place  # such as "line 3 of bot.py"

    def __str__(self) -> str:
        hint = f" ({self.hint})" if self.hint else ""
        place = f", at {self.place}" if self.place else ""
        return self.reason + hint + place


class TooSlow(BotFailure):
    """It used up its time to load or to think."""


class Late(BotFailure):
    """It kept stepping, and did not arrive."""


class NoRoute(BotFailure):
    """A search gave no route, which is right only in a maze that has none."""


class NotMarked(BotFailure):
    """It was stopped by the wall clock, which depends on the machine and so proves nothing."""


_ENDLESS_LOOP = "A loop here may never end. Check that its condition can become false."


def slow_to_load(seconds: float) -> TooSlow:
    return TooSlow(f"took more than {seconds} s to load", advice=_ENDLESS_LOOP)


def slow_to_think(seconds: float, when: str = "") -> TooSlow:
    return TooSlow(f"thought for more than {seconds} s {when}".strip(), advice=_ENDLESS_LOOP)


def flooded() -> BotFailure:
    advice = "It prints too much. Look for a print in a loop that does not end."
    return BotFailure("flooded its output", advice=advice)
