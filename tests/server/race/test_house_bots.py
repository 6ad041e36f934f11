"""House bots in a room."""

import pytest

from maze_shared.bots.strategies import STRATEGIES
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom


def show(*args, **options):
    sim = SimulatedRoom(*args, min_players=0, **options)
    host = sim.watch(host=True)
    sim.until("racing")
    return sim, host


@pytest.mark.parametrize("fog", [0, 1])
def test_every_house_bot_finishes_and_is_marked_as_a_bot(fog):
    generated = CourseFactory.of(RaceOptions(size=(11, 11))).course(1)
    sim, host = show(generated, bots=",".join(STRATEGIES), fog=fog, grace=300)
    sim.until("lobby")
    assert {row.name for row in host.last(m.Results).standings if row.place} == set(STRATEGIES)
    assert all(row.bot and row.connected for row in host.players.values())


@pytest.mark.parametrize(("bot", "time_ms"), [("dfs", 750), ("dfs@0.5", 6000), ("dfs@1000", 300)])
def test_a_bot_keeps_its_own_pace_and_never_beats_the_rooms(bot, time_ms):
    sim, host = show(bots=bot)
    sim.until("lobby")
    assert host.last(m.Win).time_ms == time_ms


def test_a_bot_in_fog_walks_into_a_dead_end_that_it_would_otherwise_see():
    trap = course("S    #E", " ##### ", "       ")
    times = []
    for fog in (0, 1):
        sim, host = show(trap, bots="astar", fog=fog)
        sim.until("lobby")
        times.append(host.last(m.Win).time_ms)
    assert times[0] == trap.shortest * 250 < times[1]


def test_a_bot_that_was_kept_from_thinking_does_not_make_up_the_time():
    sim, host = show(course("S     E"), bots="dfs")
    for _ in range(40):
        sim.now += 50
        sim.dispatch(sim.room.advance(sim.now, lambda: False))
    sim.until("lobby")
    assert host.last(m.Win).time_ms == 2050 + 5 * 250


def test_bots_keep_a_pace_of_many_steps_a_tick():
    sim, host = show(course("S" + " " * 199 + "E"), bots="dfs@1000,astar@1000", speed=1000)
    sim.until("lobby")
    assert host.wins() == [([1, 2], 200)]


def test_bots_with_no_time_to_think_stand_still():
    sim, host = show(bots="dfs", countdown=0)
    for _ in range(40):
        sim.now += 50
        sim.dispatch(sim.room.advance(sim.now, lambda: False))
    assert host.rows == {1: (1, 1, 0)}


def test_a_kicked_bot_leaves_the_race():
    sim, host = show(bots="dfs,astar")
    sim.wait(300)
    host.send(m.Kick(1))
    sim.until("lobby")
    assert [row.name for row in host.last(m.Results).standings] == ["astar"]


def test_a_kicked_bot_leaves_the_settings_too_and_can_be_chosen_again():
    sim = SimulatedRoom(bots="dfs,astar")
    host = sim.watch(host=True)
    host.send(m.Kick(1))
    sim.wait(2000)
    assert (host.last(m.Lobby).settings["bots"], list(host.players)) == ("astar@4", [2])
    host.configure(bots="dfs,astar")
    sim.wait(100)
    assert [row.name for row in host.players.values()] == ["astar", "dfs"]
