from maze_client.core.distances import GoalDistances
from tests.support.mazes import maze


def measured(drawn):
    distances = GoalDistances(drawn)
    while not distances.done:
        distances.advance()
    return distances


def test_each_tile_is_measured_to_its_nearest_goal_if_it_has_one():
    distances = measured(maze("E S  E# "))
    assert [distances.distance(tile) for tile in range(8)] == [0, 1, 2, 2, 1, 0, None, None]


def test_progress_runs_from_the_start_to_the_goal_and_is_never_negative():
    distances = measured(maze(" S E# "))
    assert [distances.progress(tile) for tile in range(6)] == [0, 0, 0.5, 1, 0, 0]


def test_there_is_no_progress_in_a_maze_with_no_route():
    assert measured(maze("S# E")).progress(2) == 0


def test_the_route_is_a_shortest_one():
    assert measured(maze("S E", " # ", "   ")).route() == [0, 1, 2]


def test_a_large_maze_is_measured_a_little_at_a_time_and_shows_nothing_until_then():
    distances = GoalDistances(maze("E" + " " * 5000 + "S"))
    distances.advance()
    assert (distances.done, distances.distance(1), distances.route()) == (False, None, [])
