"""Rush and Minotaur."""

from collections import Counter
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.errors import BadInput
from maze_shared.mazes.course import Course, without_ends
from maze_shared.modes import MODES
from maze_shared.replays.playback import find_fault, played
from maze_shared.replays.replay import parse_replay, record, replay_bytes
from maze_shared.rules.entry import HeadStart
from maze_shared.rules.mode import Caught, Gem, Rules, Taken
from maze_shared.rules.race import Race
from maze_shared.rules.step import Racer, Start
from tests.support.mazes import maze

HALL = without_ends(maze("S        E"))
YARD = without_ends(maze("S   ", " #  ", "   E"))


def new_race(*roles, mode="rush", gems=1, seed=3):
    """With this seed the first gem is on tile 2, live from 2000 ms, and the second on tile 1."""
    race = Race(HALL, Rules(MODES[mode], 10, 0, 0, 20_000, gems, seed))
    return race, *(race.enter(id, "Racer", **role) for id, role in enumerate(roles, 1))


def on(tile, worth=1, minotaur=False, team=None):
    role = MODES["minotaur"].hunter if minotaur else None
    return {"head_start": HeadStart(Start(tile), worth), "role": role, "team": team}


def step(race, entry, steps, at_ms):
    race.submit(entry, steps, at_ms * 10)


def news(race, kind):
    return [each for each in race.mode.news if isinstance(each, kind)]


def test_the_earliest_step_onto_a_live_gem_takes_it_and_another_is_announced():
    race, one, other = new_race(on(1, worth=3), on(3))
    step(race, other, "W", 2051)
    step(race, one, "E", 2050)
    race.advance(3000)
    assert news(race, Taken) == [Taken(Gem(0, 2, 0, 2000), [1], 2050)]
    assert (one.score, other.score, news(race, Gem)[1]) == (3, 0, Gem(1, 1, 2050, 4050))


def test_standing_on_a_gem_takes_it_when_it_goes_live_and_a_tie_pays_each():
    race, one, other, early = new_race(on(2), on(3), on(1))
    step(race, early, "EE", 1950)
    step(race, other, "W", 2000)
    race.advance(2000)
    assert not news(race, Taken)
    race.advance(2001)
    assert (one.score, other.score, early.score) == (1, 1, 0)


@pytest.mark.parametrize(("tile", "won_ms", "places"), [(2, 20_000, [1, 2]), (9, None, [1, 1])])
def test_everyone_plays_to_the_whistle_and_nobody_wins_with_no_score(tile, won_ms, places):
    race, *entries = new_race(on(tile), on(9))
    race.advance(20_000)
    assert race.ended_ms is None
    race.advance(20_001)
    assert (race.mode.won_ms, [entry.place for entry in entries]) == (won_ms, places)


@pytest.mark.parametrize(
    ("hunter_steps", "runner_steps", "caught"),
    [("E", "", True), ("", "W", True), ("E", "W", True), ("EE", "", True), ("E", "E", False)],
)
def test_a_catch_is_one_tile_or_a_swap(hunter_steps, runner_steps, caught):
    race, hunter, runner = new_race(on(5, minotaur=True), on(6), mode="minotaur", gems=0)
    runner.score = 5
    step(race, hunter, hunter_steps, 4000)
    step(race, runner, runner_steps, 4000)
    race.advance(5000)
    assert news(race, Caught) == [Caught(2, 4000, 7000)] * caught
    assert (hunter.score, runner.score) == ((2, 3) if caught else (0, 5))


def test_nobody_is_caught_at_the_start_or_away_or_again_before_they_have_moved():
    race, hunter, runner = new_race(on(5, minotaur=True), on(5), mode="minotaur", gems=0)
    race.advance(100)
    race.set_away(runner, True)
    race.advance(3500)
    race.set_away(runner, False)
    step(race, hunter, "EW", 4000)
    step(race, hunter, "EW", 9000)
    step(race, runner, "N", 9500)
    step(race, runner, "EW", 10_000)
    step(race, runner, "EW", 11_000)
    race.advance(15_000)
    assert [catch.at_ms for catch in news(race, Caught)] == [4000, 10_000, 13_000]
    assert (hunter.score, runner.score) == (3, 0)


def test_a_hunter_cannot_catch_a_teammate():
    hunter, mate, rival = on(5, minotaur=True, team=0), on(6, team=0), on(6, team=1)
    race, hunter, *_ = new_race(hunter, mate, rival, mode="minotaur", gems=0)
    step(race, hunter, "E", 4000)
    race.advance(5000)
    assert [catch.id for catch in news(race, Caught)] == [3]


def test_the_minotaur_takes_no_gem_from_the_floor():
    race, hunter = new_race(on(2, minotaur=True), mode="minotaur")
    race.advance(5000)
    assert (hunter.score, list(race.mode.gems)) == (0, [2])


DEEDS = st.text("NESWU", min_size=1, max_size=5) | st.sampled_from(["away", "leave", "join"])
SCRIPTS = st.lists(
    st.tuples(st.sampled_from([0, 0, 1, 125, 700]), st.integers(0, 3), DEEDS),
    min_size=15,
    max_size=40,
)


def play(mode, seed, script, pauses):
    """`pauses` has the times at which the race is brought up to date for no reason."""
    race = Race(YARD, Rules(MODES[mode], 8, 2 * (mode == "minotaur"), 0, 9000, 3, seed))
    entries = [
        race.enter(
            id, "Racer", role=race.mode.hunter if id == 1 else None, head_start=HeadStart(worth=id)
        )
        for id in (1, 2, 3)
    ]
    now_ms, pauses = 2000, sorted(pauses)
    for pause_ms, who, deed in script:
        now_ms, entry = now_ms + pause_ms, entries[who % len(entries)]
        while pauses and pauses[0] <= now_ms:
            race.advance(pauses.pop(0), most=2)
        if deed.islower():
            race.advance(now_ms)
        if now_ms > 9000 or race.ended_ms is not None:
            break
        if deed == "join":
            entries.append(race.enter(len(entries) + 1, "Late", now_ms=now_ms))
        elif deed == "away":
            race.set_away(entry, not entry.away)
        elif entry.id in race.entries:
            race.withdraw(entry) if deed == "leave" else race.submit(entry, deed, now_ms * 8)
        if not race.entries:
            race.advance(now_ms)
    race.advance(9001)
    return race


@settings(max_examples=120)
@given(
    st.sampled_from(["rush", "minotaur"]),
    st.integers(0, 99),
    SCRIPTS,
    st.sets(st.integers(0, 9000)),
)
def test_the_outcome_depends_on_step_times_alone_and_a_replay_gives_it_again(
    mode, seed, script, pauses
):
    race, batched = play(mode, seed, script, ()), play(mode, seed, script, pauses)
    assert (race.mode.news, race.standings()) == (batched.mode.news, batched.standings())
    assert set(Counter(taken.gem for taken in news(race, Taken)).values()) <= {1}
    for entry in race.everyone():
        alone = Racer(YARD, entry.start)
        for each in entry.steps.decode():
            alone.take(each)
        assert alone.tile == entry.racer.tile, "a rule has moved a racer"
        if mode == "rush":
            paid = sum(taken.ids.count(entry.id) for taken in news(race, Taken))
            assert entry.score == paid * entry.worth
    file = replay_bytes(record(race, Course.of(YARD, seed), datetime(2026, 1, 1, tzinfo=UTC)))
    replay = played(parse_replay(file))
    assert (file[10], find_fault(replay)) == (3, None)
    scores = {entry.id: 0 for entry in race.everyone()} | {s.id: s.score for s in replay.scores}
    assert scores == {entry.id: entry.score for entry in race.everyone()}


def test_a_replay_with_a_false_score_or_no_end_is_found_out():
    race = play("rush", 1, [(0, 0, "EESS")], ())
    replay = record(race, Course.of(YARD, 1), datetime(2026, 1, 1, tzinfo=UTC))
    replay.standings[0].score += 1
    assert "other standings" in find_fault(replay)
    replay.ended_ms = replay.time_limit_ms = 2**50
    with pytest.raises(BadInput, match="lasts longer"):
        parse_replay(replay_bytes(replay))


def test_floor_that_cannot_be_reached_gets_no_gem_and_no_racer():
    assert list(without_ends(maze("SE# ")).tiles) == [0, 0, 1, 1]


def test_no_tile_is_a_likelier_start_than_another():
    field = maze("#######", "#S    #", "#    E#", "#######")
    rush = Race(field, Rules(MODES["rush"], 10, 0, 0, 1000)).mode
    counts = Counter(rush.start_of(id, rush.racer).tile for id in range(2000))
    assert (len(counts), max(counts.values()) < 260) == (10, True)
