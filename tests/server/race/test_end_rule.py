"""Whom a race waits for after its win, and who is idle."""

from datetime import UTC, datetime

import pytest

from maze_shared.protocol import messages as m
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import record
from tests.support.simulated_room import SimulatedRoom


def ended_ms(sim):
    sim.until("lobby")
    return sim.ended[-1].race.ended_ms


def won(**options):
    sim = SimulatedRoom(**options)
    ann, bob = sim.race(2)
    ann.move("EEE")
    return sim, ann, bob


def test_one_who_never_steps_is_waited_for_until_ten_seconds_after_the_start():
    assert ended_ms(won()[0]) == 10_000


@pytest.mark.parametrize(
    ("options", "away", "end_ms"),
    [({}, False, 19_000), ({}, True, 30_300), ({"grace": 40}, False, 40_300)],
)
def test_one_who_has_stepped_is_waited_for_while_trying(options, away, end_ms):
    sim, _, bob = won(**options)
    sim.wait(4000)
    bob.move("E")
    if away:
        bob.drop()
    assert ended_ms(sim) == end_ms
    assert (
        find_fault(record(sim.ended[0].race, sim.ended[0].plan.course, datetime.now(UTC))) is None
    )


def test_one_who_joins_after_the_win_is_waited_for_once_it_steps():
    sim, _, bob = won()
    sim.wait(1000)
    sim.join().move("E")
    bob.move("EEE")
    assert ended_ms(sim) == 16_000


@pytest.mark.parametrize(("steps", "end_ms"), [("EEE", 350), ("", 15_050)])
def test_house_bots_are_waited_for_only_if_nobody_else_took_part(steps, end_ms):
    sim = SimulatedRoom(bots="dfs@2,dfs@0.2")
    sim.race()[0].move(steps)
    assert ended_ms(sim) == pytest.approx(end_ms, abs=50)


def test_an_idle_racer_is_shown_as_idle_and_holds_up_no_start_until_it_is_back():
    sim, ann, bob = won(min_players=2)
    sim.until("lobby")
    assert [row.idle for row in ann.players.values()] == [None, True]
    assert ann.last(m.Lobby).waiting == "Waiting for you."
    ann.ready()
    assert sim.until("countdown") <= 50
    bob.move("E")
    sim.wait(1200)
    assert not ann.players[bob.id].idle
    ann.move("EEE")
    sim.until("lobby")
    ann.ready()
    sim.wait(100)
    assert ann.last(m.Lobby).starts_in_ms == 15_000


def test_a_room_of_idle_racers_starts_nothing():
    sim = SimulatedRoom(time_limit=1)
    ann, _ = sim.race(2)
    sim.wait(60_000)
    assert (sim.phase, len(sim.ended)) == ("lobby", 1)
    ann.ready()
    assert sim.until("countdown") <= 50


def test_an_end_for_standing_still_is_announced_ten_seconds_ahead_and_a_step_puts_it_off():
    sim, ann, bob = won()
    bob.move("E")

    def told():
        return ann.last(m.Phase).ends_ms, ann.last(m.Phase).unless_moved

    sim.wait(5000)
    assert told() == (30_300, None)
    sim.wait(200)
    assert told() == (15_100, True)
    bob.move("U", seq=2)
    sim.wait(100)
    assert told() == (30_300, None)
    assert ended_ms(sim) == ann.all(m.Phase)[-2].ends_ms == 20_200
