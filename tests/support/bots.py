"""The source of a bot that finishes any maze."""

LEAST_VISITED = """def step(view):
    exits = view.exits()
    return min(exits, key=lambda way: view.visits(exits[way]))
"""
