"""The simulation of a room and its clients, run on seeded scripts."""

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from maze_server.people.entrance import Entrance
from maze_shared.rules.pace import Pace
from maze_shared.rules.race import Race
from maze_shared.rules.step import Racer
from tests.support.programs import skip_if_compiled
from tests.support.simulation import Simulation

RUNS = settings(stateful_step_count=30)


@pytest.mark.parametrize("scripts", [10, pytest.param(50, marks=pytest.mark.slow)])
def test_the_rules_hold_and_every_client_comes_to_agree(scripts):
    run_state_machine_as_test(Simulation, settings=settings(RUNS, max_examples=scripts))


def walk_through_walls(racer, step, take=Racer.take):
    if step == "N" and racer.tile >= racer.maze.width:
        racer.tile -= racer.maze.width
        racer.trail.append(ord(step))
        return None
    return take(racer, step)


def lose_an_undo(race, entry, steps, arrival, submit=Race.submit):
    submit(race, entry, steps[:-1] if steps.endswith("U") else steps, arrival)


def take_at_once(pace, arrival):
    pace.last = max(arrival, pace.last)
    return pace.last


@pytest.mark.parametrize(
    ("owner", "name", "fault", "symptom"),
    [
        (Pace, "take", take_at_once, "too fast"),
        (Racer, "take", walk_through_walls, "in a wall"),
        (Race, "submit", lose_an_undo, "astray|replaced"),
        (Entrance, "_seat_known_again", lambda entrance, member, hello: None, "lost its seat"),
    ],
)
@pytest.mark.slow
def test_the_simulation_catches_a_planted_fault(monkeypatch, owner, name, fault, symptom):
    skip_if_compiled()
    monkeypatch.setattr(owner, name, fault)
    first_found = settings(
        RUNS, max_examples=1000, phases=[Phase.generate], report_multiple_bugs=False
    )
    with pytest.raises(AssertionError, match=symptom):
        run_state_machine_as_test(Simulation, settings=first_found)
