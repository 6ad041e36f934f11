import pytest

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.bots.view import Knowledge, visible_tiles
from maze_shared.mazes.course import Course
from maze_shared.mazes.generators import GENERATORS
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from maze_shared.rules.step import Racer
from tests.support.mazes import maze

SEARCHERS = ["astar", "dfs", "floodfill"]


def course(seed=3, **options):
    return CourseFactory.of(RaceOptions(**options)).course(seed)


def run(bot, racer, fog=0):
    """The steps that take a bot to the goal, none of which may be refused."""
    knowledge, steps = Knowledge(racer.maze, fog), ""
    for _ in range(20 * len(racer.maze.tiles)):
        knowledge.arrive(racer.tile, visible_tiles(racer.maze, racer.tile, fog))
        if step := STRATEGIES[bot](knowledge.view):
            assert racer.take(step) is None
            steps += step
        if racer.finished:
            break
    assert racer.finished
    return steps


@pytest.mark.parametrize("fog", [0, 1, 3])
@pytest.mark.parametrize("bot", STRATEGIES)
def test_every_bot_finishes_a_perfect_maze(bot, fog):
    for algorithm in GENERATORS:
        raced = course(algorithm=algorithm, size=(21, 13))
        assert len(run(bot, Racer(raced.maze), fog)) >= raced.shortest


@pytest.mark.parametrize("fog", [0, 1])
@pytest.mark.parametrize("bot", SEARCHERS)
def test_a_searching_bot_is_not_fooled_by_loops(bot, fog):
    raced = course(micromouse=True, loops=1)
    assert len(run(bot, Racer(raced.maze), fog)) >= raced.shortest


@pytest.mark.parametrize("bot", ["astar", "floodfill"])
@pytest.mark.parametrize("options", [{"size": (61, 41)}, {"micromouse": True}])
def test_with_no_fog_a_planner_takes_the_shortest_route(bot, options):
    raced = course(loops=0.5, **options)
    assert len(run(bot, Racer(raced.maze))) == raced.shortest


def test_dfs_undoes_its_way_out_of_the_dead_end_in_classic():
    racer = Racer(course(maze="classic").maze)
    steps = run("dfs", racer)
    assert (len(steps), steps.count("U"), racer.moves) == (34, 2, 30)


def test_the_wall_follower_keeps_left():
    assert run("wall-follower", Racer(maze("# #", "S E", "# #"))) == "ENSE"


@pytest.mark.parametrize("bot", STRATEGIES)
def test_a_bot_that_is_put_back_goes_on_from_where_it_really_is(bot):
    bend = maze("S##", " ##", "  E")
    knowledge = Knowledge(bend, 0)
    for tile in (0, 3, 0):  # the step that it had in mind next was east
        knowledge.arrive(tile, [])
        steps = (STRATEGIES[bot](knowledge.view) for _ in range(5))
        assert next(filter(None, steps)) == "S"


def steps_with_gems(name, seed, fog):
    drawn = CourseFactory.of(RaceOptions(size=(21, 15), loops=0.3, gems=5)).maze(seed)
    racer, knowledge, steps = Racer(drawn), Knowledge(drawn, fog), 0
    while not racer.finished and steps < 5000:
        knowledge.arrive(racer.tile, visible_tiles(drawn, racer.tile, fog), racer.held)
        view = knowledge.view
        assert view.goals == (view.gems or view.finish)
        if step := STRATEGIES[name](view):
            assert racer.take(step) is None
            steps += 1
    assert racer.finished
    return steps, Course.of(drawn, None).shortest


@pytest.mark.parametrize("name", ["astar", "dfs", "floodfill", "planner"])
@pytest.mark.parametrize("fog", [0, 2])
def test_a_built_in_bot_goes_from_gem_to_gem_and_only_the_planner_is_always_perfect(name, fog):
    runs = [steps_with_gems(name, seed, fog) for seed in range(6)]
    assert all(steps == best for steps, best in runs) == (name == "planner" and not fog)


@pytest.mark.parametrize("name", STRATEGIES)
def test_in_the_largest_foggy_maze_of_a_guest_a_bot_steps_without_long_thought(name):
    drawn = CourseFactory.of(RaceOptions(size=(201, 201), gems=8)).maze(1)
    knowledge, racer, steps = Knowledge(drawn, 2), Racer(drawn), 0
    for _ in range(500):  # a few seconds of what the room may spend
        knowledge.arrive(racer.tile, visible_tiles(drawn, racer.tile, 2), racer.held)
        if step := STRATEGIES[name](knowledge.view):
            steps += racer.take(step) is None
    assert steps >= 5
