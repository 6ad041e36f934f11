import pytest

from maze_shared.modes.race import FirstToGoal
from maze_shared.rules.mode import Rules
from maze_shared.rules.race import Race
from tests.support.mazes import maze

CORRIDOR = maze("######", "#S  E#", "######")


def race_of(*names, speed=10, grace_ms=1000, time_limit_ms=5000):
    race = Race(CORRIDOR, Rules(FirstToGoal, speed, 0, grace_ms, time_limit_ms))
    return race, *(race.enter(id, name) for id, name in enumerate(names, 1))


def send(race, entry, steps, at_ms=0):
    race.submit(entry, steps, at_ms * race.rules.speed)


def table(race):
    return [(row.name, row.place, row.time_ms) for row in race.standings()]


def test_steps_sent_in_the_countdown_wait_their_turn():
    race, ann = race_of("Ann")
    send(race, ann, "EE")
    assert race.advance(-500) == race.advance(99) == []
    assert race.next_step_ms == 100
    race.advance(100)
    assert (ann.seq, ann.racer.position, list(race.moved)) == (1, (2, 1), [1])
    race.advance(200)
    assert (ann.seq, ann.racer.position) == (2, (3, 1))
    assert race.next_step_ms is None


def test_a_refused_step_uses_its_number_and_its_time():
    race, ann = race_of("Ann")
    send(race, ann, "UNEEE")
    refusals = [(event.seq, event.refusal) for event in race.advance(500)]
    assert refusals == [(1, "no_trail"), (2, "wall")]
    assert (ann.time_ms, ann.racer.moves) == (500, 3)


def test_a_finishers_remaining_steps_are_dropped():
    race, ann, _ = race_of("Ann", "Bob")
    send(race, ann, "EEEWW")
    race.advance(600)
    send(race, ann, "U", 600)
    assert race.advance(900) == []
    assert (ann.racer.position, ann.seq) == ((4, 1), 3)


def test_places_follow_time_and_not_the_order_of_sending():
    race, ann, bob, _ = race_of("Ann", "Bob", "Cy")
    send(race, ann, "NEEE")
    send(race, bob, "EEE")
    race.advance(1000)
    assert table(race) == [("Bob", 1, 300), ("Ann", 2, 400), ("Cy", None, None)]
    assert race.winners() == [bob]


def test_the_last_finisher_stands_above_one_who_joined_earlier_and_never_finished():
    race, _, bob = race_of("Ann", "Bob")
    send(race, bob, "EEE")
    race.advance(9000)
    assert table(race) == [("Bob", 1, 300), ("Ann", None, None)]


def test_equal_times_share_a_place_and_the_next_is_skipped():
    race, ann, bob, cy = race_of("Ann", "Bob", "Cy")
    send(race, cy, "EEE")
    send(race, bob, "EEE")
    send(race, ann, "EEE", 301)
    race.advance(1000)
    assert table(race) == [("Bob", 1, 300), ("Cy", 1, 300), ("Ann", 3, 301)]
    assert race.winners() == [bob, cy]


def test_a_place_waits_until_its_millisecond_is_over():
    race, ann, bob = race_of("Ann", "Bob", speed=7, grace_ms=0)
    send(race, ann, "EEE")  # arrives at 428.6 ms
    send(race, bob, "EE")
    race.advance(429)
    assert (ann.time_ms, race.winners()) == (429, [])
    send(race, bob, "E", 429)
    race.advance(430)
    assert race.placed == [ann.side, bob.side]
    assert table(race) == [("Ann", 1, 429), ("Bob", 1, 429)]


def test_the_race_ends_when_everyone_has_finished():
    race, ann, bob = race_of("Ann", "Bob")
    send(race, ann, "EEE")
    race.advance(700)
    assert race.ended_ms is None
    send(race, bob, "EEE", 700)
    race.advance(701)
    assert race.ended_ms == 701


@pytest.mark.parametrize(
    ("time_limit_ms", "bob_sends", "bob_place", "ended_ms"),
    [(5000, 1300, 2, 1300), (5000, 1301, None, 1300), (800, 800, 2, 800), (800, 801, None, 800)],
)
def test_grace_runs_from_the_win_but_not_past_the_limit(
    time_limit_ms, bob_sends, bob_place, ended_ms
):
    race, ann, bob = race_of("Ann", "Bob", time_limit_ms=time_limit_ms)
    send(race, ann, "EEE")
    send(race, bob, "EEE", bob_sends)
    race.advance(9000)
    assert (bob.place, race.ended_ms) == (bob_place, ended_ms)


def test_the_time_limit_ends_a_race_that_nobody_wins():
    race, ann = race_of("Ann", time_limit_ms=250)
    send(race, ann, "EEE")
    race.advance(250)
    assert race.ended_ms is None
    assert race.advance(251) == race.advance(9000) == []
    assert (race.ended_ms, race.winners(), ann.racer.moves) == (250, [], 2)


def test_a_late_joiner_starts_at_the_start_on_the_running_clock():
    race, ann = race_of("Ann")
    send(race, ann, "EE")
    race.advance(2000)
    bob = race.enter(2, "Bob", now_ms=2000)
    assert bob.racer.position == (1, 1)
    send(race, ann, "E", 2100)
    race.advance(2200)
    send(race, bob, "EEE", 2500)
    race.advance(2501)
    assert table(race) == [("Ann", 1, 2100), ("Bob", 2, 2500)]


def test_joining_after_the_win_can_earn_a_place_but_delays_nothing():
    race, ann, bob = race_of("Ann", "Bob")
    send(race, ann, "EEE")
    race.advance(400)
    cy, _ = race.enter(3, "Cy", now_ms=400), race.enter(4, "Di", now_ms=400)
    send(race, cy, "EEE", 400)
    send(race, bob, "EEE", 600)
    race.advance(601)
    assert table(race) == [("Ann", 1, 300), ("Cy", 2, 400), ("Bob", 3, 600), ("Di", None, None)]
    assert race.ended_ms == 601


def test_a_finisher_who_leaves_keeps_the_place_and_anyone_else_is_gone():
    race, ann, bob = race_of("Ann", "Bob")
    send(race, ann, "EEE")
    send(race, bob, "NEEE")
    race.advance(300)
    race.withdraw(ann)
    race.withdraw(bob)
    race.advance(450)
    assert (table(race), race.ended_ms) == ([("Ann", 1, 300)], 450)


def test_a_race_that_everyone_leaves_in_the_countdown_is_over():
    race, ann = race_of("Ann")
    race.withdraw(ann)
    race.advance(-1000)
    assert (race.ended_ms, race.standings()) == (0, [])


def test_steps_forgotten_on_a_resume_are_as_if_they_never_came():
    race, ann = race_of("Ann")
    send(race, ann, "ENNN")
    race.advance(150)
    ann.forget_waiting()
    send(race, ann, "EE", 150)
    race.advance(299)
    assert ann.seq == 2
    race.advance(300)
    assert (ann.steps, ann.time_ms) == (b"EEE", 300)
