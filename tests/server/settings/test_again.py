"""Retry, a new maze and a bigger one, and the daily course's first try."""

from dataclasses import replace

import pytest

from maze_server.race.record import Saved
from maze_shared.options.sources import Daily, Generated
from maze_shared.protocol import messages as m
from tests.support.mazes import course
from tests.support.simulated_room import CORRIDOR, SimulatedRoom

TODAYS = replace(CORRIDOR, seed=20260131)


def alone(*args, steps="EEE", **options):
    sim = SimulatedRoom(*args, code="ACDEFH", **options)
    ada = sim.join("Ada", secret="a" * 22, maker=True)
    ada.ready()
    sim.until("racing")
    ada.move(steps)
    sim.wait(500)
    ada.send(m.Stop())
    return sim, ada


def again(sim, ada, maze):
    """The options of the race that follows."""
    ada.send(m.Again(maze))
    sim.until("racing")
    ada.send(m.Stop())
    return sim.ended[-1].plan.options


@pytest.mark.parametrize("seed", [{}, {"seed": 7}])
def test_a_retry_can_be_repeated_and_leaves_the_rooms_options_as_they_were(seed):
    sim, ada = alone(fog=1, **seed)
    usual = sim.room.settings.race
    assert ada.last(m.Lobby).again
    for _ in range(2):
        raced = again(sim, ada, "same")
        assert (raced.seed, raced.ghost, raced.fog, sim.room.settings.race) == (7, "best", 1, usual)
    assert (again(sim, ada, "new").seed, sim.room.settings.race) == (None, usual)


def test_a_retry_lapses_though_its_host_has_left():
    sim, ada = alone(time_limit=1)
    bob = sim.join()
    ada.send(m.Again("same"))
    ada.drop(for_good=True)
    for _ in range(2):
        bob.ready()
        sim.until("racing")
        sim.until("lobby")
    assert [ended.plan.options.seed for ended in sim.ended] == [None, 7, None]


@pytest.mark.parametrize(
    ("solo", "size", "bigger"),
    [(False, (39, 21), (61, 31)), (False, (201, 101), (201, 151)), (True, (201, 101), (301, 151))],
)
def test_bigger_is_the_next_size_that_the_room_allows(solo, size, bigger):
    width, height = size
    sim, ada = alone(course("SE".ljust(width), *[" " * width] * (height - 1)), solo=solo)
    assert (again(sim, ada, "bigger").size, sim.room.settings.race.size) == (bigger, bigger)


def test_a_new_maze_after_a_file_is_generated_at_that_size():
    sim, ada = alone(maze="classic")
    assert again(sim, ada, "new").source == Generated((7, 3), "prim", 0)


def test_only_a_host_who_raced_alone_is_offered_it():
    sim, ada = alone()
    bob = sim.join()
    bob.send(m.Again("new"))
    sim.wait(50)
    assert (ada.last(m.Lobby).again, bob.last(m.Error).request) == (None, "again")


def test_a_retry_after_midnight_is_still_yesterdays_daily():
    sim, ada = alone(TODAYS, daily=True)
    sim.utc_ms += 24 * 3600_000
    sim.wait(1100)
    assert ada.last(m.Lobby).next.endswith("Only your first try on 2026-02-01 counts.")
    assert again(sim, ada, "same").source == Daily("2026-01-31")
    assert sim.ended[-1].who_raced.daily == "2026-01-31"


def test_a_daily_attempt_is_stored_at_its_first_step():
    sim, _ = alone(TODAYS, daily=True)
    ((begun,),), (ended,) = [a.players for a in sim.daily_attempts], sim.ended[0].who_raced.players
    assert (begun.time_ms, ended.time_ms, begun.began_ms) == (None, 300, ended.began_ms)


def test_stopping_the_daily_before_a_step_shows_and_stores_nothing():
    sim, ada = alone(TODAYS, steps="", daily=True)
    assert ({c.walls for c in ada.all(m.CourseShown)}, ada.last(m.Results).seed) == ({None}, None)
    assert ada.resume().last(m.CourseShown).known
    assert (sim.ended[0].worth_saving, sim.daily_attempts) == (False, [])


@pytest.mark.parametrize("first", [True, False])
def test_only_a_first_try_has_a_line_to_share(first):
    sim, ada = alone(TODAYS, daily=True)
    sim.saved = Saved(first_tries={ada.players[1].player} if first else set())
    ada.ready()
    sim.until("racing")
    ada.move("EEE")
    sim.until("lobby")
    summary = ada.last(m.Summary)
    assert summary.share == ("Maze Race daily 2026-01-31: 0.3 s, 100% efficient" if first else None)
    assert ("This was practice: only your first try counts." in summary.lines) != first
