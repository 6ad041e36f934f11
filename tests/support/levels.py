"""Model answers to the built-in levels, and a stand-in for the sandbox that is quick."""

import random

from maze_shared.classroom.program import Program
from tests.support.searches import TEXTBOOK

_PATHS = """
from collections import deque
def paths(view, start):
    found = {start: []}
    frontier = deque([start])
    while frontier:
        point = frontier.popleft()
        for way, onward in view.exits(point).items():
            if onward not in found:
                found[onward] = found[point] + [(way, onward)]
                frontier.append(onward)
    return found
"""
PLANS_IN_FOG = f"""{_PATHS}
def step(view):
    plan = view.memory.get("plan")
    if not plan or any(view.at(point) == "wall" for _, point in plan):
        plan = view.memory["plan"] = paths(view, view.position)[view.goals[0]]
    return plan.pop(0)[0]
"""
NEAREST_GEM = f"""{_PATHS}
def step(view):
    if not view.memory.get("plan"):
        found = paths(view, view.position)
        view.memory["plan"] = min((found[goal] for goal in view.goals), key=len)
    return view.memory["plan"].pop(0)[0]
"""
_BEST_ORDER = f"""{_PATHS}
from itertools import pairwise, permutations
def step(view):
    if "plan" not in view.memory:
        found = {{place: paths(view, place) for place in (view.position, *view.gems)}}
        tours = [(view.position, *order, view.finish[0]) for order in permutations(view.gems)]
        plans = [[move for a, b in pairwise(tour) for move in found[a][b]] for tour in tours]
        view.memory["plan"] = min(plans, key=len)
    return view.memory["plan"].pop(0)[0]
"""
MODELS = {
    "east": 'def route():\n    return ["E", "E", "E"]\n',
    "corners": 'def route():\n    return list("EESSEENN")\n',
    "stairs": 'def route():\n    return ["E", "E", "S"] * 8\n',
    "corridor": """def step(view):
    for way, point in view.exits().items():
        if view.visits(point) == 0:
            return way
""",
    "wall": """def step(view):
    facing = "NESW".index(view.memory.get("facing", "E"))
    for turn in (-1, 0, 1, 2):
        way = "NESW"[(facing + turn) % 4]
        if way in view.exits():
            view.memory["facing"] = way
            return way
""",
    **{name: TEXTBOOK[name][0] for name in ("dfs", "bfs", "dijkstra", "astar")},
    "fog": PLANS_IN_FOG,
    "gems": _BEST_ORDER,
    "final": PLANS_IN_FOG,
}


def model_files(student):
    """By their paths in a class's folder."""
    return {
        f"{student}/bot.py" if id == "final" else f"{student}/levels/{id}.py": code
        for id, code in MODELS.items()
    }


class Unsandboxed:
    """It answers as a `Sandbox` does, from code that it runs in this process."""

    seconds = 0

    def __init__(self, code, seed, debug=False):
        self.marks = {}
        self._path = code.folder / code.file
        self._seed = seed

    def load(self, function="step"):
        self._program = Program(self._path, function, is_hand_in=False)
        names = {}
        exec(self._path.read_text(), names)
        random.seed(self._seed)
        self._program._function = names[function]

    def begin(self, known, fog):
        self._program.begin(known, fog, keep_marks=False)

    def step(self, at):
        return self._program.step(*at)

    def route(self):
        return self._program.route()

    def search(self, maze, expand):
        layout = (maze.width, maze.height), maze.point(maze.start), maze.goal_points()
        return self._program.search(layout, expand)

    def take_printed(self):
        return ""

    def close(self):
        pass


OWN_LEVEL = '''title = "Two steps"
text = "Walk to the star."
calls = "step"
starter = ""
[[mazes]]
drawing = """
#####
#S.E#
#####"""
[[checks]]
name = "It arrives"
test = "arrives"
points = 5
'''
