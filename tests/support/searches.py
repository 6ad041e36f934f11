"""The source of each textbook way to write a search, by the name that `like` should give it."""

_MARKS_ON_PUSH = """
def search(problem):
    frontier = [(problem.start, [])]
    seen = {{problem.start}}
    while frontier:
        point, steps = frontier.pop({end})
        if problem.is_goal(point):
            return steps
        for onward, step, cost in {order}(problem.neighbours(point)):
            if onward not in seen:
                seen.add(onward)
                frontier.append((onward, steps + [step]))
"""
_MARKS_ON_POP = """
def search(problem):
    frontier = [(problem.start, [])]
    done = set()
    while frontier:
        point, steps = frontier.pop({end})
        if problem.is_goal(point):
            return steps
        if point not in done:
            done.add(point)
            for onward, step, cost in {order}(problem.neighbours(point)):
                frontier.append((onward, steps + [step]))
"""
_RECURSIVE = """
def search(problem):
    seen = set()
    def visit(point):
        if problem.is_goal(point):
            return []
        seen.add(point)
        for onward, step, cost in problem.neighbours(point):
            if onward not in seen and (rest := visit(onward)) is not None:
                return [step] + rest
    return visit(problem.start)
"""
_BEST_FIRST = """
import heapq, math
def search(problem):
    goal = problem.goals[0]
    frontier = [(0, 0, problem.start, [])]
    done = set()
    while frontier:
        _, so_far, point, steps = heapq.heappop(frontier)
        if problem.is_goal(point):
            return steps
        if point not in done:
            done.add(point)
            for onward, step, cost in problem.neighbours(point):
                g = so_far + cost
                dx, dy = abs(onward[0] - goal[0]), abs(onward[1] - goal[1])
                heapq.heappush(frontier, ({f}, g, onward, steps + [step]))
"""


def best_first(f):
    """`f` orders the heap. It may use `g`, `dx` and `dy`."""
    return _BEST_FIRST.format(f=f)


def _with_a_list(end):
    return [
        source.format(end=end, order=order)
        for source in (_MARKS_ON_PUSH, _MARKS_ON_POP)
        for order in ("list", "reversed")
    ]


TEXTBOOK = {
    "bfs": _with_a_list(0),
    "dfs": [*_with_a_list(-1), _RECURSIVE],
    "dijkstra": [best_first("g")],
    "greedy": [best_first("dx + dy"), best_first("math.hypot(dx, dy)")],
    "astar": [
        best_first("g + dx + dy"),
        best_first("g + math.hypot(dx, dy)"),
        best_first("g + max(dx, dy)"),
        best_first("g + (dx + dy) / 2"),
    ],
}
BREADTH_FIRST = TEXTBOOK["bfs"][0]
