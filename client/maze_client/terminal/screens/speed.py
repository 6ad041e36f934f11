"""How fast a screen plays something back."""

from collections.abc import Iterator, Sequence
from functools import partial

from maze_client.terminal.screens.keyed import Key


class Speed:
    """One of a few choices, and the keys that move among them."""

    def __init__(self, choices: Sequence[float], least: float) -> None:
        """It begins at the first choice that is no less than `least`."""
        self._choices = choices
        self.value = next(choice for choice in choices if choice >= least)

    def keys(self) -> Iterator[Key]:
        yield Key("+ = up", "go faster", partial(self._change, 1), "faster")
        yield Key("- down", "go slower", partial(self._change, -1), "slower")

    def _change(self, by: int) -> None:
        index = self._choices.index(self.value) + by
        self.value = self._choices[min(max(index, 0), len(self._choices) - 1)]
