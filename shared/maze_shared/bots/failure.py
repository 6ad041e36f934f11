"""How a bot goes wrong."""


class BotFailure(Exception):
    """The bot is out of this race. The message goes on from its name: "crashed: …"."""

    def __init__(self, reason: str, traceback: str = "", line: int | None = None) -> None:
        super().__init__(reason)
        self.traceback, self.line = traceback, line


class NotMarked(BotFailure):
    """It was stopped by the wall clock, which depends on the machine and so proves nothing."""
