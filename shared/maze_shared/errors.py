"""The ways that a command fails. The message is the one line that its user sees."""


class CommandError(Exception):
    """The request made sense but could not be done."""

    status = 1


class BadInput(CommandError):
    """An option or a file is wrong."""

    status = 2


class BadOption(BadInput):
    """The message names options by their flags. `option` is the one to correct."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class StoreError(CommandError):
    """The store cannot be used just now."""


class StoreBusy(StoreError):
    """Someone else has the store locked, which should soon pass."""


class StoreDown(StoreError):
    """The database's server does not answer, and may come back."""
