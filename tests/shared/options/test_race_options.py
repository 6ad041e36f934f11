from dataclasses import fields

import pytest

from maze_shared.errors import BadInput
from maze_shared.modes.race import FirstToGoal
from maze_shared.options.daily import DAILY
from maze_shared.options.option import flag
from maze_shared.options.race_options import OPTIONS, RaceOptions, parse_options
from maze_shared.options.sources import Daily, FromFile, FromReplay, Generated
from maze_shared.rules.mode import Rules


def test_the_defaults():
    options = parse_options({})
    assert (options.size, options.algorithm, options.loops) == ((39, 21), "prim", 0)
    assert (options.seed, options.countdown, options.bots) == (None, 3, ())
    assert options.rules == Rules(
        FirstToGoal, speed=20, fog=0, grace_ms=30_000, time_limit_ms=600_000
    )


def test_every_option_can_be_typed():
    assert list(OPTIONS) == [field.name for field in fields(RaceOptions) if field.compare]


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("size", "10x20", (11, 21)),
        ("size", "1000 × 3", (1001, 3)),
        ("algorithm", "Wilson", "wilson"),
        ("loops", ".5", 0.5),
        ("loops", 1e-07, 1e-07),
        ("seed", "0", 0),
        ("start", "3, 5", (3, 5)),
        ("goal", "Center", "centre"),
        ("speed", "1000", 1000),
        ("fog", "16", 16),
        ("countdown", "0", 0),
        ("grace", "1.5", 1.5),
        ("bots", "DFS, floodfill@8,astar@0.5", (("dfs", 4), ("floodfill", 8), ("astar", 0.5))),
    ],
)
def test_an_option_as_typed(name, typed, value):
    assert getattr(parse_options({name: typed}), name) == value


WRONG = {
    "size": ["", "11", "3x3", "1x9", "1002x5", "-5x5", "5x5x5"],
    "algorithm": ["eller"],
    "loops": ["1.1", "-0.1", "nan", "half"],
    "seed": ["-1", "1.5", "²", 2**63, "9" * 5000],
    "maze": [""],
    "start": ["12", "-1,1", "top"],
    "speed": ["0", "1001", "2.5"],
    "fog": ["17"],
    "countdown": ["inf", "1e999"],
    "time_limit": ["0"],
    "bots": ["bot.py", "mms:mouse", "dfs@", "dfs@0", "dfs@fast", "dfs," * 65],
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_value_is_told_what_the_option_takes(name):
    for typed in WRONG[name]:
        with pytest.raises(BadInput, match=f"^{flag(name)} takes "):
            parse_options({name: typed})


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"maze": "classic", "size": "9x9"}, "--maze and --size do not go together"),
        ({"maze": "classic", "loops": "1"}, "--maze and --loops do not go together"),
        ({"micromouse": True, "goal": "1,1"}, "--micromouse and --goal do not go together"),
        ({"wall": "X"}, "give the file too"),
    ],
)
def test_options_that_do_not_go_together(typed, cause):
    with pytest.raises(BadInput, match=cause):
        parse_options(typed)


def test_fractions_of_a_second_reach_the_rules_exactly():
    assert parse_options({"grace": "1.001", "time_limit": "0.001"}).rules[3:5] == (1001, 1)


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({"fog": 5}, DAILY | {"fog": 5, "daily": False}),
        ({"daily": False}, DAILY | {"daily": False}),
        ({"countdown": 1, "ghost": "best"}, DAILY | {"daily": True}),
        ({"maze": "classic"}, {"maze": "classic", "fog": 3, "gems": 5}),
        ({"micromouse": True}, {"micromouse": True, "algorithm": "kruskal"}),
        ({"daily": False, "ghost": "abcd"}, {"ghost": "abcd", "fog": 0}),
    ],
)
def test_a_change_to_the_daily_keeps_the_rest_of_its_course(changes, wanted):
    assert wanted.items() <= parse_options({"daily": True}).changed(changes).by_name().items()


@pytest.mark.parametrize(
    ("before", "changes", "source"),
    [
        ({"size": "9x9"}, {"maze": "classic"}, FromFile("classic", None, None)),
        ({"maze": "classic"}, {"loops": 1}, Generated((39, 21), "prim", 1)),
        ({"maze": "classic"}, {"micromouse": True}, Generated((33, 33), "prim", 0)),
        ({"ghost": "abcd"}, {"daily": True}, Daily(None)),
        ({"daily": True}, {"ghost": "abcd"}, FromReplay("abcd")),
        ({"ghost": "abcd"}, {"countdown": 1}, FromReplay("abcd")),
    ],
)
def test_a_change_drops_what_it_clashes_with(before, changes, source):
    assert parse_options(before).changed(changes).source == source


def test_choosing_a_mode_brings_its_defaults_back_and_keeps_the_rest():
    before = parse_options({"fog": 0, "size": "61x31", "countdown": 7})
    after = before.changed({"mode": "minotaur"})
    assert (after.fog, after.size, after.countdown) == (2, (27, 19), 7)
    assert before.changed({"mode": "minotaur", "fog": 4}).fog == 4
