"""How fast a screen plays something back."""

from collections.abc import Sequence

_KEYS = {"+": 1, "=": 1, "up": 1, "-": -1, "down": -1}


class Speed:
    def __init__(self, choices: Sequence[float], least: float) -> None:
        """It begins at the first choice that is no less than `least`."""
        self._choices = choices
        self.value = next(choice for choice in choices if choice >= least)

    def press(self, key: str) -> None:
        index = self._choices.index(self.value) + _KEYS.get(key, 0)
        self.value = self._choices[min(max(index, 0), len(self._choices) - 1)]
