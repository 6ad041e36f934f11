"""The bot API, which is the project's only public Python API.

A bot is a file with one function, `step(view: View) -> Step`. A search is a file with
`search(problem: Problem) -> list[Step]`. See docs/bots.md.
"""

from maze_shared.bots.problem import Problem
from maze_shared.bots.view import Step, View
from maze_shared.mazes.grid import Point

__all__ = ["Point", "Problem", "Step", "View"]
