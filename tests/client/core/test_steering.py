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


def test_steps_stop_well_short_of_a_flood_while_the_server_is_silent():
    hands = Hands(LONG, speed=1000).type("EU" * 300).wait(1000)
    assert len(hands.times) == 512
    hands.state.receive(m.Tick([m.Row(1, 0, 0, 512)]), 1000)
    assert len(hands.wait(1000).times) == 600


def test_keys_typed_past_the_goal_are_not_sent():
    assert Hands(maze("S E ")).type("EEE").wait(1000).times == [50, 100]


def test_a_pause_banks_no_more_steps_than_the_server_allows():
    assert Hands(LONG).wait(1000).type("E" * 8).wait(1000).times == [1000] * 6 + [1050, 1100]


@pytest.mark.parametrize("gap_ms", [1, 10, 30, 80, 200])
def test_a_route_typed_at_any_rate_is_not_taken_for_a_held_key(gap_ms):
    hands = Hands(BENDS, speed=5).type("EEESSWWSSEEE", gap_ms).wait(3000)
    assert hands.state.me.racer.finished


def test_a_long_straight_in_a_typed_route_is_not_taken_for_a_held_key():
    hands = Hands(maze("S" + "#" * 12, " " * 12 + "E"), speed=2).type("S" + "E" * 12, 30)
    assert hands.wait(9000).state.me.racer.finished


def test_a_tap_and_then_a_double_tap_are_three_steps():
    assert Hands(LONG, speed=1).type("E", 400).type("EE", 80).wait(5000).position == (3, 0)


def test_a_run_goes_round_bends_and_stops_at_the_junction():
    assert Hands(BENDS).type("E", run=True).wait(2000).position == (2, 3)


@pytest.mark.parametrize(
    ("speed", "times"), [(20, [1000, 1016, 1032, 1048]), (100, [1000, 1000, 1000, 1000])]
)
def test_a_rested_racers_run_is_spread_over_frames_unless_that_would_slow_it(speed, times):
    assert Hands(LONG, speed=speed).wait(1000).type("E", run=True).wait(100).times[:4] == times


def test_runs_can_be_typed_ahead_and_end_at_the_goal():
    hands = Hands(BENDS).type("ESE", run=True).wait(2000)
    assert (hands.position, hands.times[-1]) == ((5, 5), 600)


def test_space_stops_a_run():
    hands = Hands(LONG).type("E", run=True).wait(500)
    hands.steering.halt()
    assert hands.wait(1000).position == (10, 0)


def test_a_second_tap_that_runs_onward_does_not_wait():
    hands = Hands(maze("S    E", "# ####")).type("EE", 500, run=True)
    assert hands.times[:2] == [50, 500]


@pytest.mark.parametrize("speed", [2, 20])
@pytest.mark.parametrize("repeat_ms", [10, 30, 90])
def test_a_held_key_keeps_up_and_does_not_slide_on(speed, repeat_ms):
    hands = Hands(LONG, speed=speed).hold("E", 3000, repeat_ms)
    released_ms = hands.now_ms
    assert hands.wait(5000).times[-1] <= released_ms + 110
    assert len(hands.times) >= min(3 * speed, 3000 // repeat_ms) - 1


def test_repeats_that_arrive_in_a_burst_do_not_slide_on():
    hands = Hands(LONG, speed=2).hold("E", 600).type("E" * 10)
    assert hands.wait(9000).position == (2, 0)


def test_a_key_tapped_after_it_was_held_counts_again():
    hands = Hands(LONG, speed=1).hold("E", 300).wait(1400).type("E")
    assert hands.wait(5000).position == (1, 0)


def test_a_key_that_repeats_with_no_first_pause_is_still_found_to_be_held():
    hands = Hands(LONG, speed=1).type("E" * 20, 30)
    assert hands.wait(5000).times == []


def test_holding_a_key_does_not_swallow_the_turn_typed_before_it():
    hands = Hands(maze("S###", "   E"), speed=1).type("S").hold("E", 300)
    assert hands.wait(5000).position == (0, 1)


def test_a_key_held_through_the_countdown_is_not_stored_up():
    hands = Hands(LONG, clock_ms=-3000).hold("E", 2400)
    assert hands.wait(5000).times == []


def test_a_key_still_held_at_the_start_gets_away_on_time():
    assert Hands(LONG, clock_ms=-3000).hold("E", 3000).times[:2] == [3050, 3100]


def test_a_held_run_does_not_bounce_back_from_a_bend():
    hands = Hands(BENDS).hold("E", 2000, run=True).wait(1000)
    assert hands.state.me.racer.trail == b"EEESSWW"


def test_a_run_back_waits_to_see_whether_its_key_is_held():
    assert Hands(BENDS).type("EE", 500, run=True).times[6:8] == [350, 720]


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


def test_the_repeats_of_a_held_key_do_not_swallow_earlier_taps():
    hands = Hands(LONG, speed=1).type("EEEE").wait(1200).hold("E", 300)
    assert hands.wait(9000).position == (4, 0)


def test_a_run_passes_a_shut_goal_and_stops_at_a_gem():
    hands = Hands(maze("S E $   "))
    hands.steering.press("E", 0, run=True)
    assert hands.wait(2000).position == (4, 0)
