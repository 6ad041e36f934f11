from fractions import Fraction
from itertools import combinations
from math import ceil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_shared.rules.pace import Pace, to_ms

speeds = st.integers(1, 1000)
arrivals = st.lists(st.integers(0, 3000), max_size=40).map(sorted)


def times(speed, arrivals_ms):
    """When each step counts, in exact milliseconds."""
    pace, counted = Pace(speed), []
    for arrival in arrivals_ms:
        pace.take(arrival * speed)
        counted.append(Fraction(pace.last, speed))
    return counted


@pytest.mark.parametrize(
    ("arrive", "count"),
    [
        pytest.param([0, 0, 0], [100, 200, 300], id="early steps wait their turn"),
        pytest.param([150, 420, 900], [150, 420, 900], id="slow steps count as they come"),
        pytest.param([100, 450, 450, 450, 500], [100, 450, 450, 450, 500], id="lag is made good"),
        pytest.param([5000] * 5, [5000, 5000, 5000, 5050, 5150], id="idling banks only 250 ms"),
        pytest.param([900, 0], [900, 900], id="time never runs back"),
    ],
)
def test_at_ten_steps_a_second(arrive, count):
    assert times(10, arrive) == count


def test_time_is_rounded_up_only_at_the_end():
    assert times(3, [0] * 3000)[-1] == 1_000_000
    assert [to_ms(beats, 3) for beats in (0, 1000, 2000, 3000)] == [0, 334, 667, 1000]


@given(speeds, arrivals)
def test_pace_is_the_published_formula(speed, arrive):
    gap = Fraction(1000, speed)
    due, at = gap, 0
    for arrival, counted in zip(arrive, times(speed, arrive), strict=True):
        at = max(arrival, due, at)
        due = max(due, at - 250) + gap
        assert counted == at
        assert to_ms(int(counted * speed), speed) == ceil(at)


@given(speeds, arrivals)
def test_no_way_of_sending_buys_speed(speed, arrive):
    gap = Fraction(1000, speed)
    steps = list(enumerate(times(speed, arrive), 1))
    assert all(at >= number * gap for number, at in steps)
    assert all(
        end - start >= (j - i) * gap - 250 for (i, start), (j, end) in combinations(steps, 2)
    )


@given(st.lists(st.integers(0, 250), max_size=40))
def test_lag_up_to_a_quarter_second_costs_nothing_later(lags):
    lagged = [number * 50 + lag for number, lag in enumerate(lags, 1)]
    assert times(20, lagged + [0] * 6)[-1] == (len(lags) + 6) * 50


@given(st.lists(st.tuples(st.integers(0, 9000), st.integers(1, 9)), min_size=1))
def test_it_counts_the_steps_that_are_still_to_come(batches):
    pace, times, now = Pace(7), [], 0
    for pause, steps in batches:
        now += pause
        times += [pace.take(now) for _ in range(steps)]
        assert pace.steps_after(now) == sum(at > now for at in times)
