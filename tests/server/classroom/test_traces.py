"""The searches that the lab draws, and what its lessons say of them."""

from maze_server.classroom.lessons import lessons
from maze_server.classroom.traces import trace


def efforts(name):
    """The cost and the expansions of each of a lesson's searches."""
    (set_up,) = (lesson.set_up for lesson in lessons() if lesson.name == name)
    traces = [trace(set_up, search) for search in set_up.searches]
    return [(each.cost, each.steps[-1].expanded) for each in traces]


def test_each_lesson_shows_what_it_says():
    assert efforts("A guess saves work") == [(14, 179), (14, 14)]
    assert [cost for cost, _ in efforts("Mud")] == [52, 24]
    assert [cost for cost, _ in efforts("Why A* needs g")] == [34, 20]
    assert efforts("An overestimate") == [(24, 245), (52, 16)]


def test_a_search_takes_from_its_frontier_as_a_queue_a_stack_or_a_heap_does():
    for lesson in lessons():
        for name in ("bfs", "dfs", "dijkstra", "greedy", "astar"):
            found, frontier = trace(lesson.set_up, name), {}
            for step in found.steps:
                for tile in step.dropped:
                    order = list(frontier)
                    if found.frontier == "heap":
                        assert frontier[tile] == min(frontier.values())
                    else:
                        assert tile == order[0 if found.frontier == "queue" else -1]
                    del frontier[tile]
                frontier |= {tile: f for tile, _, _, f in step.added}
            assert (found.route[0], found.route[-1]) == (lesson.set_up.start, lesson.set_up.goal)
