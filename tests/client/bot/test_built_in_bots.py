"""The built-in bots, in the modes that have no goal."""

import json

import pytest

from tests.support.maze_lab import maze_lab


@pytest.mark.parametrize("mode", ["rush", "minotaur"])
def test_built_in_bots_play_each_mode_in_the_arena_and_its_replay_is_true(tmp_path, mode):
    options = (
        "--mode",
        mode,
        "--races",
        1,
        "--size",
        "11x11",
        "--time-limit",
        10,
        "--seed",
        1,
        "--save",
        tmp_path / "races",
        "--json",
    )
    rows = json.loads(maze_lab("arena", "astar", "floodfill", *options).stdout)["bots"]
    assert (sum(row["wins"] for row in rows) > 0, [row["failures"] for row in rows]) == (
        True,
        [[], []],
    )
    (replay,) = (tmp_path / "races").iterdir()
    assert maze_lab("replay", replay, "--verify").returncode == 0
