"""How well a bot did over several mazes."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any


def finish_figures(finishes: Sequence[tuple[int, int]]) -> dict[str, Any]:
    """A bot's figures, from the steps and the shortest route of each maze that it finished."""
    steps, ratios = [steps for steps, _ in finishes], [steps / best for steps, best in finishes]
    return {
        "finishes": len(finishes),
        "mean_steps": round(fmean(steps), 1) if finishes else None,
        "mean_ratio": round(fmean(ratios), 3) if finishes else None,
    }
