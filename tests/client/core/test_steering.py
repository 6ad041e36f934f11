import pytest

from maze_client.core.steering import Steering
from maze_shared.protocol import messages as m
from tests.support.mazes import maze
from tests.support.states import course_message, racing

LONG = maze("S" + " " * 200 + "E")
BENDS = maze(
    "#######",
    "#S   ##",
    "#### ##",
    "#    ##",
    "## ####",
    "#    E#",
    "#######",
)


class Hands:
    """A racer at a keyboard, on a clock of the test's own."""

    def __init__(self, course, **settings):
        self.state = racing(course, **settings)
        self.steering = Steering(self.state)
        self.now_ms = 0
        self.times = []

    def wait(self, ms):
        end_ms = self.now_ms + ms
        while True:
            for move in self.steering.advance(self.now_ms):
                self.times += [self.now_ms] * len(move.steps)
            if self.now_ms == end_ms:
                return self
            self.now_ms = min(self.steering.wake_ms or end_ms, end_ms)

    def type(self, steps, gap_ms=0, run=False):
        for step in steps:
            self.steering.press(step, self.now_ms, run=run)
            self.wait(gap_ms)
        return self

    def hold(self, step, ms, repeat_ms=30, run=False):
        return self.type(step, 400, run).type(step * (ms // repeat_ms), repeat_ms, run)

    @property
    def position(self):
        return self.state.me.racer.position


def test_a_key_steps_at_once():
    assert Hands(BENDS).wait(1000).type("E").times == [1000]


def test_a_step_into_a_wall_costs_nothing_and_is_not_sent():
    assert Hands(BENDS).type("NWSUE").wait(100).times == [50]


def test_keys_typed_ahead_all_count_at_the_pace():
    assert Hands(LONG).type("E" * 100).wait(6000).times == list(range(50, 5001, 50))


@pytest.mark.parametrize("gap_ms", [1, 10, 30, 80, 200])
def test_a_route_typed_at_any_rate_is_not_taken_for_a_held_key(gap_ms):
    hands = Hands(BENDS, speed=5).type("EEESSWWSSEEE", gap_ms).wait(3000)
    assert hands.state.me.racer.finished


def test_a_run_goes_round_bends_and_stops_at_the_junction():
    assert Hands(BENDS).type("E", run=True).wait(2000).position == (2, 3)


def test_runs_can_be_typed_ahead_and_end_at_the_goal():
    hands = Hands(BENDS).type("ESE", run=True).wait(2000)
    assert (hands.position, hands.times[-1]) == ((5, 5), 600)


def test_space_stops_a_run():
    hands = Hands(LONG).type("E", run=True).wait(500)
    hands.steering.halt()
    assert hands.wait(1000).position == (10, 0)


@pytest.mark.parametrize("speed", [2, 20])
@pytest.mark.parametrize("repeat_ms", [10, 30, 90])
def test_a_held_key_keeps_up_and_does_not_slide_on(speed, repeat_ms):
    hands = Hands(LONG, speed=speed).hold("E", 3000, repeat_ms)
    released_ms = hands.now_ms
    assert hands.wait(5000).times[-1] <= released_ms + 110
    assert len(hands.times) >= min(3 * speed, 3000 // repeat_ms) - 1


def test_a_key_held_through_the_countdown_is_not_stored_up():
    hands = Hands(LONG, clock_ms=-3000).hold("E", 2400)
    assert hands.wait(5000).times == []


def test_a_key_still_held_at_the_start_gets_away_on_time():
    assert Hands(LONG, clock_ms=-3000).hold("E", 3000).times[:2] == [3050, 3100]


def test_a_held_run_does_not_bounce_back_from_a_bend():
    assert Hands(BENDS).hold("E", 2000, run=True).wait(1000).position == (2, 3)


def test_a_second_tap_does_run_back():
    assert Hands(BENDS).type("EE", 500, run=True).wait(1000).position == (1, 1)


def test_in_fog_a_key_waits_for_its_tile_to_be_seen():
    hands = Hands(LONG, fog=1)
    hands.state.receive(m.Reveal([0, 1], []), 0)
    assert hands.type("EE").wait(1000).position == (1, 0)
    hands.state.receive(m.Reveal([2], []), 1000)
    assert hands.wait(0).position == (2, 0)


def test_keys_left_over_from_one_race_do_not_run_in_the_next():
    hands = Hands(LONG).type("E" * 100).wait(500)
    hands.state.receive(course_message(LONG, race=2), 500)
    hands.state.receive(m.Phase("racing", 2, 0), 500)
    assert hands.wait(1000).position == (0, 0)
