"""House bots in a room."""

import pytest

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.mazes.plan import Plan
from maze_shared.options import RaceOptions
from maze_shared.protocol import messages as m
from tests.rig.mazes import course
from tests.server.stage import Stage


def show(*args, **options):
    stage = Stage(*args, min_players=0, **options)
    host = stage.watch(host=True)
    stage.until("racing")
    return stage, host


@pytest.mark.parametrize("fog", [0, 1])
def test_every_house_bot_finishes_and_is_marked_as_a_bot(fog):
    generated = Plan.of(RaceOptions(size=(11, 11))).course(1)
    stage, host = show(generated, bots=",".join(STRATEGIES), fog=fog, grace=300)
    stage.until("lobby")
    assert {row.name for row in host.last(m.Results).standings if row.place} == set(STRATEGIES)
    assert all(row.bot and row.connected for row in host.players.values())


@pytest.mark.parametrize(("bot", "time_ms"), [("dfs", 750), ("dfs@0.5", 6000), ("dfs@1000", 300)])
def test_a_bot_keeps_its_own_pace_and_never_beats_the_rooms(bot, time_ms):
    stage, host = show(bots=bot)
    stage.until("lobby")
    assert host.last(m.Win).time_ms == time_ms


def test_a_bot_in_fog_walks_into_a_dead_end_that_it_would_otherwise_see():
    trap = course("S    #E", " ##### ", "       ")
    times = []
    for fog in (0, 1):
        stage, host = show(trap, bots="astar", fog=fog)
        stage.until("lobby")
        times.append(host.last(m.Win).time_ms)
    assert times[0] == trap.shortest * 250 < times[1]


def test_bots_with_no_time_to_think_stand_still():
    stage, host = show(bots="dfs", countdown=0)
    for _ in range(40):
        stage.now += 50
        stage.carry_out(stage.room.advance(stage.now, lambda: False))
    assert host.rows == {1: (1, 1, 0)}


def test_a_kicked_bot_leaves_the_race():
    stage, host = show(bots="dfs,astar")
    stage.wait(300)
    host.send(m.Kick(1))
    stage.until("lobby")
    assert [row.name for row in host.last(m.Results).standings] == ["astar"]
