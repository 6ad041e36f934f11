from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.modes.race import FirstToGoal
from maze_shared.replays.playback import find_fault, run_again
from maze_shared.replays.replay import parse_replay, record, replay_bytes
from maze_shared.rules.mode import Rules
from maze_shared.rules.race import Race
from tests.support.mazes import course

YARD = course("S  E", " #  ")


def test_playback_ends_as_the_race_did(replay):
    race = run_again(replay)
    assert [entry.racer.position for entry in race.entries.values()] == [(3, 1), (3, 1), (2, 2)]
    assert race.standings() == replay.standings


def test_playback_may_jump_to_the_end_of_a_long_race():
    race = Race(YARD.maze, Rules(FirstToGoal, speed=10, fog=0, grace_ms=0, time_limit_ms=60_000))
    for id in (1, 2):
        race.submit(race.enter(id, "Racer"), "EU" * 30 + "EEE", 0)
    race.advance(60_000)
    again = run_again(record(race, YARD, datetime(2026, 1, 1, tzinfo=UTC)))
    assert [(row.place, row.time_ms) for row in again.standings()] == [(1, 6300)] * 2


def test_a_tie_after_a_long_pause_plays_back_as_a_tie():
    race = Race(YARD.maze, Rules(FirstToGoal, speed=10, fog=0, grace_ms=0, time_limit_ms=60_000))
    for id in (1, 2):
        entry = race.enter(id, "Racer")
        race.submit(entry, "EE", 0)
        race.submit(entry, "E", 50_000)
    race.advance(60_000)
    assert len(race.winners()) == 2
    assert find_fault(record(race, YARD, datetime(2026, 1, 1, tzinfo=UTC))) is None


@pytest.mark.parametrize(
    ("racer", "forged", "fault"),
    [
        (0, {"waits": [999, 1001, 1000, 1000]}, "step 1 of Ann beats the pace"),
        (0, {"waits": [1000, 1000, 1000, 0]}, "step 4 of Ann beats the pace"),
        (0, {"steps": "SEENS", "waits": [1000] * 5}, "step 5 of Ann comes after its race was over"),
        (0, {"steps": "EE", "waits": [1000] * 2}, "other standings"),
        (1, {"waits": [1000] * 6 + [2000]}, "other standings"),
        (2, {"joined_ms": 251}, "dfs steps before joining"),
        (2, {"waits": [2500, 2**53]}, "step 2 of dfs comes after its race was over"),
    ],
)
def test_forged_steps_are_found(replay, racer, forged, fault):
    for field, value in forged.items():
        setattr(replay.racers[racer], field, value)
    assert fault in find_fault(replay)


def test_steps_too_fast_to_fit_before_the_end_beat_the_pace(replay):
    replay.racers[0].waits, replay.ended_ms = [0] * 4, 0
    assert find_fault(replay) == "step 1 of Ann beats the pace"


def test_a_step_after_the_recorded_end_is_found_though_the_rules_would_allow_it(replay):
    replay.ended_ms = 699
    assert find_fault(replay) == "step 7 of Zoë comes after its race was over"


@pytest.mark.parametrize("field", ["place", "time_ms", "moves", "id", "name"])
def test_forged_standings_are_found(replay, field):
    setattr(replay.standings[1], field, "Ann" if field == "name" else 1)
    assert "other standings" in find_fault(replay)


def test_a_forged_shortest_route_is_found(replay):
    replay.shortest = 2
    assert "another shortest route" in find_fault(replay)


rules = st.builds(
    Rules,
    speed=st.sampled_from([1, 7, 20, 1000]),
    fog=st.integers(0, 2),
    grace_ms=st.sampled_from([0, 300, 5000]),
    time_limit_ms=st.sampled_from([900, 20_000]),
    mode=st.just(FirstToGoal),
    gems_out=st.just(0),
)
happenings = st.tuples(
    st.sampled_from([0, 0, 1, 50, 333, 1500]),
    st.integers(0, 3),
    st.sampled_from(["join", "resume", "leave", "EEE", "E"]) | st.text("NEEESWU", max_size=6),
)


@settings(max_examples=200)
@given(rules, st.lists(happenings, min_size=5, max_size=25))
def test_any_race_replays_to_the_same_standings(rules, happenings):
    race, now_ms = Race(YARD.maze, rules), -100
    entries = [race.enter(id, f"Racer {id}") for id in range(2)]
    for pause_ms, who, what in happenings:
        now_ms += pause_ms
        race.advance(now_ms)
        if race.ended_ms is not None:
            break
        entry = entries[who % len(entries)]
        if what == "join":
            entries.append(race.enter(len(entries), "Latecomer", now_ms=now_ms))
        elif what == "resume":
            entry.forget_waiting()
        elif what != "leave":
            race.submit(entry, what, max(now_ms, 0) * rules.speed)
        elif entry.id in race.entries:
            race.withdraw(entry)
    race.advance(rules.time_limit_ms + 1)

    replay = parse_replay(replay_bytes(record(race, YARD, datetime(2026, 1, 1, tzinfo=UTC))))
    assert replay.standings == race.standings()
    assert find_fault(replay) is None
