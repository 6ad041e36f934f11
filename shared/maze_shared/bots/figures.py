"""How well a bot did over several mazes."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any


def finish_figures(finishes: Sequence[tuple[int, int]]) -> dict[str, Any]:
    """A bot's figures, from the steps and the shortest route of each maze that it finished."""
    if not finishes:
        return {"finishes": 0, "mean_steps": None, "mean_ratio": None}
    return {
        "finishes": len(finishes),
        "mean_steps": round(fmean(steps for steps, _ in finishes), 1),
        "mean_ratio": round(fmean(steps / shortest for steps, shortest in finishes), 3),
    }
