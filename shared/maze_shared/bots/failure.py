"""How a bot goes wrong."""


class BotFailure(Exception):
    """The bot is out of this race. The message goes on from its name: "crashed: …"."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        self.traceback = traceback


class NotMarked(BotFailure):
    """It was stopped by the wall clock, which depends on the machine and so proves nothing."""
