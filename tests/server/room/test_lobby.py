"""When a race starts."""

import pytest

from maze_shared.protocol import messages as m
from tests.support.simulated_room import CORRIDOR, SimulatedRoom


def waits(member):
    return member.last(m.Lobby).min_players, member.last(m.Lobby).starts_in_ms


def lobby(racers, ready, **options):
    sim = SimulatedRoom(**options)
    members = [sim.join() for _ in range(racers)]
    for member in members[:ready]:
        member.ready()
    return sim, members


@pytest.mark.parametrize(
    ("min_players", "racers", "ready", "wait_ms"),
    [
        (1, 1, 1, 0),
        (3, 3, 3, 0),
        (1, 2, 1, 15_000),
        (2, 5, 3, 15_000),
        (1, 3, 1, 30_000),
        (0, 1, 0, 0),
    ],
)
def test_the_countdown_starts(min_players, racers, ready, wait_ms):
    sim, _ = lobby(racers, ready, min_players=min_players)
    assert sim.until("countdown") == wait_ms


@pytest.mark.parametrize(
    ("racers", "ready", "options"),
    [
        (1, 0, {}),
        (3, 3, {"hold": True}),
        (1, 0, {"hold": True, "min_players": 0}),
        (1, 1, {"min_players": 2}),
        (1, 1, {"min_players": 2, "bots": "dfs,dfs"}),
        (0, 0, {"bots": "dfs"}),
        (0, 0, {"min_players": 0}),
    ],
)
def test_the_lobby_waits(racers, ready, options):
    sim, _ = lobby(racers, ready, **options)
    watcher = sim.watch()
    sim.wait(40_000)
    assert {phase.phase for phase in watcher.all(m.Phase)} == {"lobby"}


def test_the_wait_for_stragglers_is_announced_and_can_be_called_off():
    sim, (ann, bob) = lobby(2, 1)
    sim.wait(10_000)
    assert waits(bob) == (1, 15_000)
    assert waits(sim.watch()) == (1, 5000)
    ann.ready(False)
    sim.wait(10_000)
    assert waits(bob) == (1, None)
    ann.ready()
    assert 15_000 <= sim.until("countdown") <= 15_050


def test_stragglers_get_their_full_wait_before_every_race():
    sim, (ann, bob) = lobby(2, 1, time_limit=1)
    sim.until("racing")
    bob.move("E")
    sim.until("lobby")
    ann.ready()
    assert 15_000 <= sim.until("countdown") <= 15_050


def test_in_a_quiet_lobby_everyone_hears_within_a_tick_who_is_ready():
    sim, (ann, bob) = lobby(2, 0, min_players=3)
    sim.wait(1100)
    ann.ready()
    sim.wait(50)
    assert bob.players[ann.id].ready


def test_someone_who_came_during_a_race_learns_what_the_next_one_waits_for():
    sim = SimulatedRoom(min_players=2)
    racers = sim.race(2)
    watcher = sim.watch()
    for racer in racers:
        racer.move("EEE")
    sim.until("lobby")
    assert waits(watcher) == (2, None)


def test_a_racer_who_is_away_is_not_waited_for():
    sim, (_, bob) = lobby(2, 1)
    bob.drop()
    assert sim.until("countdown") == 0


def test_the_race_starts_within_a_tick_of_the_last_straggler_leaving():
    sim, (_, bob) = lobby(2, 1)
    sim.wait(1100)
    bob.drop()
    assert sim.until("countdown") <= 50


def test_the_first_watcher_starts_a_show_within_a_tick():
    sim = SimulatedRoom(min_players=0, bots="dfs")
    sim.wait(1100)
    sim.watch()
    assert sim.until("countdown") <= 50


def test_one_who_joins_a_race_is_not_told_of_the_wait_that_came_before_it():
    sim, _ = lobby(2, 1)
    sim.until("racing")
    assert waits(sim.watch()) == (1, None)


def test_the_host_starts_a_race_whoever_is_ready():
    sim, _ = lobby(1, 0, min_players=5)
    sim.watch(host=True).send(m.Start())
    assert sim.until("countdown") == 0


def test_the_hosts_start_is_good_for_one_race():
    sim, _ = lobby(1, 0, time_limit=1)
    sim.watch(host=True).send(m.Start())
    sim.wait(20_000)
    assert (sim.phase, len(sim.ended)) == ("lobby", 1)


def test_the_hosts_start_lapses_if_the_last_racer_leaves():
    sim, (ann,) = lobby(1, 0)
    sim.watch(host=True).send(m.Start())
    ann.drop(for_good=True)
    sim.wait(100)
    sim.join()
    sim.wait(5000)
    assert sim.phase == "lobby"


def test_the_host_cannot_start_an_empty_race_or_a_second_one():
    sim = SimulatedRoom()
    host = sim.watch(host=True)
    host.send(m.Start())
    sim.race()
    host.send(m.Start())
    assert [error.code for error in host.all(m.Error)] == ["not_allowed"] * 2
    assert len(host.all(m.CourseShown)) == 1


def test_the_course_is_shown_from_the_countdown_on():
    sim, (ann,) = lobby(1, 0, countdown=2.5, time_limit=60)
    sim.wait(1000)
    assert not ann.all(m.CourseShown)
    ann.ready()
    sim.until("countdown")
    walls = bytes([0b11111110, 0b00011111, 0b11000000])
    assert ann.last(m.CourseShown) == m.CourseShown(
        1,
        6,
        3,
        m.Spot(1, 1),
        [m.Spot(4, 1)],
        10,
        0,
        walls,
        words=m.Words("Reach the star."),
        end_warning_ms=30_000,
    )
    assert ann.last(m.Phase) == m.Phase("countdown", 1, -2500, 60_000)
    assert sim.until("racing") == 2500
    assert ann.last(m.Phase) == m.Phase("racing", 1, 0, 60_000)


def test_a_race_waits_for_its_maze():
    sim, _ = lobby(1, 1, course=None)
    sim.wait(5000)
    assert sim.phase == "lobby"
    sim.dispatch(sim.room.course_made(sim.room.settings.race, CORRIDOR, sim.now))
    assert sim.until("countdown") <= 50


def test_a_room_with_no_maze_asks_for_one():
    sim = SimulatedRoom(course=None)
    sim.course = CORRIDOR
    sim.join().ready()
    assert sim.until("countdown") == 0


def test_a_rematch_waits_for_a_new_maze():
    sim = SimulatedRoom()
    sim.course = None
    (ann,) = sim.race()
    ann.move("EEE")
    sim.until("lobby")
    ann.ready()
    sim.wait(5000)
    assert sim.phase == "lobby"


def test_readiness_is_cleared_at_the_end():
    sim = SimulatedRoom()
    (ann,) = sim.race()
    ann.move("EEE")
    sim.until("lobby")
    sim.wait(20_000)
    assert (sim.phase, ann.players[ann.id].ready) == ("lobby", False)


def test_readiness_is_cleared_on_every_screen_before_the_results_and_again_with_them():
    sim = SimulatedRoom(time_limit=1)
    sim.storing = True
    (ann,) = sim.race()
    sim.wait(900)
    assert ann.players[ann.id].ready
    sim.wait(1000)
    assert not ann.players[ann.id].ready
    ann.ready()
    sim.finish_saving()
    sim.wait(100)
    assert (sim.phase, ann.players[ann.id].ready) == ("lobby", False)


def test_with_no_minimum_races_follow_each_other_while_anyone_is_there():
    sim = SimulatedRoom(min_players=0, bots="astar")
    sim.wait(5000)
    assert sim.phase == "lobby"
    watcher = sim.watch()
    sim.until("racing")
    sim.until("lobby")
    assert sim.until("countdown") == 3000
    watcher.drop()
    sim.wait(30_000)
    assert (sim.phase, len(sim.ended)) == ("lobby", 2)


def test_a_draining_room_starts_no_race():
    sim, _ = lobby(1, 1)
    sim.dispatch(sim.room.drain())
    sim.wait(20_000)
    assert sim.phase == "lobby"


def test_a_draining_room_tells_its_host_why_no_race_starts():
    sim, _ = lobby(1, 0)
    sim.dispatch(sim.room.drain())
    host = sim.watch(host=True)
    host.send(m.Start())
    assert "shutting down" in host.last(m.Error).message


def test_a_room_is_not_deserted_while_its_race_is_being_stored():
    sim = SimulatedRoom(time_limit=1, code="ACDEFH")
    sim.storing = True
    (ann,) = sim.race()
    ann.drop()
    sim.wait(901_000)
    assert not sim.deserted
    sim.finish_saving()
    sim.wait(50)
    assert sim.deserted


def test_an_idle_room_wakes_once_a_second():
    sim, _ = lobby(1, 0)
    sim.wait(0)
    assert sim.room.wake_ms == sim.now + 1000


def test_an_idle_room_sends_only_its_phase_every_five_seconds():
    sim, (ann,) = lobby(1, 0)
    sim.wait(100)
    ann.heard.clear()
    sim.wait(21_000)
    assert ann.heard == [m.Phase("lobby", 0, 0)] * 4


def test_a_guests_room_is_deserted_after_15_minutes_empty():
    sim = SimulatedRoom(code="ACDEFH")
    watcher = sim.watch()
    sim.wait(90_000)
    watcher.drop()
    sim.wait(899_000)
    assert not sim.deserted
    sim.wait(2100)
    assert sim.deserted


def waiting(*members):
    return [member.last(m.Lobby).waiting for member in members]


def test_each_is_told_in_its_own_words_whom_the_start_waits_for():
    sim = SimulatedRoom()
    ann, bob, cy, watcher = *map(sim.join, ("Ann", "Bob", "Cy")), sim.watch()
    sim.wait(100)
    assert waiting(bob, watcher) == [
        "Waiting for you and 2 others.",
        "Waiting for Ann and 2 others.",
    ]
    ann.ready()
    sim.wait(100)
    assert bob.last(m.Lobby).starts_in_ms
    assert waiting(ann, bob, cy) == [
        f"Waiting for {who}." for who in ("Bob and Cy", "you and Cy", "you and Bob")
    ]


def test_house_bots_do_not_count_towards_the_racers_needed():
    sim, (ann,) = lobby(1, 1, min_players=3, bots="dfs")
    sim.wait(100)
    assert waiting(ann) == ["Waiting for 2 more racers. House bots do not count."]


@pytest.mark.parametrize(("match", "wait_ms"), [(0, 3000), (1, 12_000)])
@pytest.mark.parametrize(("keep", "races"), [("once", 2), ("always", 3)])
def test_a_racer_who_is_ready_in_advance_sees_the_results_first(match, wait_ms, keep, races):
    sim = SimulatedRoom(match=match)
    (ann,) = sim.race()
    ann.send(m.Ready(True, keep))
    for _ in range(races - 1):
        ann = ann.resume()
        ann.move("EEE")
        sim.until("lobby")
        assert sim.until("countdown") == wait_ms
    ann.move("EEE")
    sim.until("lobby")
    assert ann.players[1].ready == (keep == "always")


def test_ready_cuts_the_results_short_and_not_ready_ends_always():
    sim = SimulatedRoom(time_limit=1)
    ann = sim.join()
    ann.send(m.Ready(True, "always"))
    sim.until("racing")
    sim.until("lobby")
    ann.ready()
    assert (sim.until("countdown"), ann.players[1].keep) == (50, "always")
    ann.ready(False)
    sim.wait(60_000)
    assert (sim.phase, len(sim.ended)) == ("lobby", 2)
