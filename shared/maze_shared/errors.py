"""The two ways that a command fails. The message is the one line that its user sees."""


class CommandError(Exception):
    """The request made sense but could not be done."""

    status = 1


class BadInput(CommandError):
    """An option or a file is wrong."""

    status = 2
