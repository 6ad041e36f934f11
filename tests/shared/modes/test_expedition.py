"""The expedition: gems count for a whole team, and one member finishes for all."""

from collections import Counter
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.bots.targets import own_share
from maze_shared.modes.expedition import Expedition
from maze_shared.replays.playback import find_fault, played
from maze_shared.replays.replay import parse_replay, record, replay_bytes
from maze_shared.rules.mode import Fetched, Rules
from maze_shared.rules.race import Race
from tests.support.mazes import course

HALL = course("$ S E $")
YARD = course("S $", "$ E")


def new_race(course, *teams):
    race = Race(course.maze, Rules(Expedition, 10, 1, 500, 9000))
    return race, *(race.enter(id, "Racer", team=team) for id, team in enumerate(teams, 1))


def test_one_who_waits_at_the_goal_finishes_for_all_who_stepped_when_the_last_gem_is_taken():
    race, west, east, waiter, idle = new_race(HALL, None, None, None, None)
    race.submit(west, "WW", 0)
    race.submit(waiter, "EE", 0)
    race.submit(east, "EEEE", 10_000)
    race.advance(5000)
    assert [entry.time_ms for entry in (west, east, waiter, idle)] == [1050] * 3 + [None]
    assert ([entry.place for entry in (west, idle)], race.ended_ms) == ([1, None], 1550)
    assert [entry.gems_taken for entry in (west, east, waiter)] == [1, 1, 0]
    assert race.mode.who_won(race.winners()) == "Everyone is home"


def test_a_gem_counts_for_its_takers_team_alone():
    race, one, mate, rival = new_race(HALL, 0, 0, 1)
    race.submit(one, "WW", 0)
    race.advance(1000)
    assert [entry.racer.held for entry in (one, mate, rival)] == [1, 1, 0]


def test_a_client_that_knows_only_gem_races_still_finishes():
    race, one, _ = new_race(HALL, 0, 0)
    race.submit(one, "WWEEEEEEWW", 0)
    race.advance(5000)
    assert (one.time_ms, race.mode.who_won(race.winners())) == (1000, "Circles win")


def test_a_weaker_team_starts_with_the_farthest_gems_and_never_with_all():
    assert [Expedition.head_start(HALL, ratio).start.held for ratio in (1, 0.01)] == [0, 1]


@given(st.integers(0, 15), st.sets(st.integers(1, 6), min_size=1))
def test_every_lacking_gem_is_in_someones_share(held, team):
    maze = course("$ S $", "$ E $").maze
    shares = [own_share(maze, held, id, team) for id in team]
    assert all(shares)
    assert {tile for share in shares for tile in share} - maze.goals == set(maze.gems_left(held))


def test_a_helper_leaves_one_gem_to_a_teammate_who_has_had_none():
    maze = course("$ S $", "$ E $").maze
    slow_ones = own_share(maze, 0, 2, {1, 2})
    held = sum(1 << index for index, gem in enumerate(maze.gems) if gem not in slow_ones)
    (helped_with,) = own_share(maze, held, 1, {1, 2})
    assert helped_with in slow_ones


DEEDS = st.text("NESWU", min_size=1, max_size=4) | st.sampled_from(["ES", "SE", "leave", "join"])
SCRIPTS = st.lists(
    st.tuples(st.sampled_from([0, 0, 1, 100, 400]), st.integers(0, 4), DEEDS), min_size=8
)


def play(script, pauses):
    """`pauses` has the times at which the race is brought up to date for no reason."""
    race, *entries = new_race(YARD, 0, 0, 1, 1)
    now_ms, pauses = 500, sorted(pauses)
    for pause_ms, who, deed in script:
        now_ms += pause_ms
        entry = entries[who % len(entries)]
        while pauses and pauses[0] <= now_ms:
            race.advance(pauses.pop(0), most=2)
        race.advance(now_ms if deed.islower() else race.clock_ms - 1)
        if race.ended_ms is not None:
            break
        if deed == "join":
            entries.append(race.enter(len(entries) + 1, "Late", now_ms=now_ms, team=who % 2))
        elif entry.id in race.entries:
            race.withdraw(entry) if deed == "leave" else race.submit(entry, deed, now_ms * 10)
    race.advance(9001)
    return race


@settings(max_examples=150)
@given(SCRIPTS, st.sets(st.integers(0, 4000)))
def test_the_outcome_depends_on_step_times_alone_and_a_replay_gives_it_again(script, pauses):
    race, batched = play(script, ()), play(script, pauses)
    assert (race.mode.news, race.standings()) == (batched.mode.news, batched.standings())
    fetches = Counter((news.side, news.gem) for news in race.mode.news if type(news) is Fetched)
    assert set(fetches.values()) <= {1}
    assert sum(entry.gems_taken for entry in race.everyone()) == len(fetches)
    file = replay_bytes(record(race, YARD, datetime(2026, 1, 1, tzinfo=UTC)))
    replay = played(parse_replay(file))
    assert (file[10], find_fault(replay)) == (4, None)
    assert bool(replay.fetched) == bool(fetches)
