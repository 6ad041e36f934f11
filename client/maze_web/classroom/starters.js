// What the editor starts with on each page, and its list of what the code can use.

export const BOT = {
  key: "lab bot",
  file: "bot.py",
  code: `def step(view):
    """Called for each step. Return "N", "E", "S" or "W"."""
    exits = view.exits()  # such as {"N": (3, 1)}
    print("I am at", view.position, "with", list(exits))

    # Go where the bot has been least often.
    # Can you make it head for view.goals?
    best, fewest = None, 1000000
    for way, point in exits.items():
        if view.visits(point) < fewest:
            best, fewest = way, view.visits(point)
    return best
`,
  reference: [
    ["view.position", "Where the bot stands, as (x, y). North is up, and (0, 0) is the top left."],
    ["view.goals", "The points to head for."],
    [
      "view.exits(point)",
      "Each step that meets no known wall, with where it leads. With no point, from here.",
    ],
    ["view.at(point)", '"floor", "wall" or "unseen".'],
    ["view.visits(point)", "How often the bot has been there."],
    ["view.memory", "A dictionary that lasts from one step to the next."],
    ['view.mark(point, "red", "A")', "Draws on a tile here, until view.clear_marks()."],
    ['return "U"', "Goes one tile back the way that it came."],
  ],
};

export const SEARCH = {
  key: "lab search",
  file: "search.py",
  code: `from collections import deque


def search(problem):
    """Return the steps from the start to a goal, such as ["E", "E", "S"]."""
    frontier = deque([(problem.start, [])])
    seen = {problem.start}
    while frontier:
        point, steps = frontier.popleft()
        if problem.is_goal(point):
            return steps
        for onward, step, cost in problem.neighbours(point):
            if onward not in seen:
                seen.add(onward)
                frontier.append((onward, steps + [step]))
`,
  reference: [
    ["problem.start", "A point, as (x, y)."],
    ["problem.goals", "The points to reach. Any one will do."],
    ["problem.is_goal(point)", "Whether that is one of them."],
    ["problem.neighbours(point)", "A list of (point, step, cost). Each call is one expansion."],
    ["problem.width, problem.height", "The maze's size in tiles."],
  ],
};
