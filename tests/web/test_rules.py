"""The page's copies of the rules, held to vectors that the server's rules write, in Node."""

import base64
import random
from itertools import accumulate

from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import UNSEEN, pack_bits
from maze_shared.replays.replay import Run
from maze_shared.replays.timeline import Timeline
from maze_shared.rules.pace import Pace
from maze_shared.rules.running import run_on
from maze_shared.rules.step import Racer
from tests.support.mazes import maze
from tests.support.node import run_in_node


def random_mazes(count):
    rng = random.Random(1)
    for _ in range(count):
        width, height = rng.randint(2, 6), rng.randint(1, 6)
        glyphs = ["S", "E", *rng.choices("     ##$", k=width * height - 2)]
        rng.shuffle(glyphs)
        yield maze(*("".join(glyphs[y * width :][:width]) for y in range(height))), rng


def layout(drawn, known=None):
    bitmaps = {"walls": drawn.tiles} | ({"known": known} if known else {})
    return {
        **{"width": drawn.width, "height": drawn.height, "start": list(drawn.point(drawn.start))},
        "gems": [list(drawn.point(gem)) for gem in drawn.gems],
        "goals": [list(point) for point in drawn.goal_points()],
        **{name: base64.b64encode(pack_bits(flags)).decode() for name, flags in bitmaps.items()},
    }


def test_the_step_rule():
    cases, wanted = [], []
    for drawn, rng in random_mazes(200):
        racer, steps = Racer(drawn), rng.choices("NESWU", k=40)
        cases.append([layout(drawn), steps])
        wanted.append([[racer.take(s), racer.tile, racer.moves, racer.finished] for s in steps])
    function = """([layout, steps]) => {
        const racer = new Racer(new Maze(layout));
        return steps.map((s) => [racer.take(s), racer.tile, racer.trail.length, racer.finished]);
    }"""
    assert run_in_node({"rules/maze": "Maze", "rules/step": "Racer"}, function, cases) == wanted


def test_the_pace_rule():
    rng, cases, wanted = random.Random(2), [], []
    for speed in (1, 3, 7, 20, 333, 1000) * 10:
        pace, times = Pace(speed), []
        arrivals = list(accumulate(speed * rng.choice([0, 0, 1, 49, 250, 900]) for _ in range(60)))
        for arrival in arrivals:
            times.append(pace.take(arrival))
        cases.append([speed, arrivals])
        wanted.append(times)
    function = """([speed, arrivals]) => {
        const pace = new Pace(speed);
        return arrivals.map((time) => { const at = pace.when(time); pace.spend(at); return at; });
    }"""
    assert run_in_node({"rules/pace": "Pace"}, function, cases) == wanted


def test_the_running_rule():
    cases, wanted = [], []
    for drawn, rng in random_mazes(400):
        known = bytes(rng.random() < 0.9 for _ in drawn.tiles)
        seen = bytes(
            kind if flag else UNSEEN for kind, flag in zip(drawn.tiles, known, strict=True)
        )
        racer, steps = Racer(drawn.with_tiles(seen)), rng.choices("NESWU", k=8)
        cases.append([layout(drawn, known), steps])
        wanted.append([racer.take(step) or run_on(racer, step) for step in steps])
    function = """([layout, steps]) => {
        const racer = new Racer(new Maze(layout));
        return steps.map((step) => racer.take(step) ?? runOn(racer, step));
    }"""
    modules = {"rules/maze": "Maze", "rules/step": "Racer", "rules/running": "runOn"}
    assert run_in_node(modules, function, cases) == wanted
    assert {answer for answers in wanted for answer in answers} > {*"NESW", "stop", "wait"}


def test_a_replay_is_indexed_as_in_the_terminal():
    cases, wanted = [], []
    for drawn, rng in random_mazes(50):
        steps, waits = "".join(rng.choices("NESWU", k=30)), rng.choices([0, 1000, 4000], k=30)
        timeline = Timeline(Run(1, "", False, 0, steps, waits), drawn, 10)
        cases.append([layout(drawn), {"steps": steps, "waits": waits}])
        taken = [timeline.steps_by(ms) for ms in range(0, 6000, 50)]
        trails = ([tile for tile, on in enumerate(timeline.trail(n)) if on] for n in taken)
        wanted.append([[timeline.tiles[n], trail] for n, trail in zip(taken, trails, strict=True)])
    function = """([layout, run]) => {
        const timeline = new Timeline(run, new Maze(layout), 10);
        return Array.from({ length: 120 }, (_, index) => timeline.stepsBy(50 * index)).map((n) =>
            [timeline.tiles[n], [...new Set(timeline.trail(n, 99))].sort((a, b) => a - b)]);
    }"""
    assert (
        run_in_node({"rules/maze": "Maze", "core/timeline": "Timeline"}, function, cases) == wanted
    )


def test_the_best_route_is_as_long_as_the_servers():
    mazes = [drawn for drawn, _ in random_mazes(100) if Course.of(drawn, None)]
    function = """(layout) => {
        const routes = new Routes(new Maze(layout));
        return [routes.stepsLeft(new Maze(layout).start, 0), routes.route().length - 1];
    }"""
    found = run_in_node(
        {"rules/maze": "Maze", "core/routes": "Routes"}, function, list(map(layout, mazes))
    )
    assert found == [[Course.of(drawn, None).shortest] * 2 for drawn in mazes]
