"""Which matches count for the month, and what their podium says of it."""

import pytest

from maze_server.people.seats import player_id
from maze_server.race.record import Saved
from maze_shared.protocol import messages as m
from tests.support.simulated_room import SimulatedRoom

ADA, BOB, CY = (player_id(name * 22) for name in "ABC")


def play(sim, races=1, secrets="AB"):
    """Someone who is no player wins, A is next, B does not finish, and C takes no step."""
    racers = [sim.join(name, secret=name * 22 if name in secrets else None) for name in "XABC"]
    for _ in range(races):
        for racer in racers:
            racer.ready()
        sim.until("racing")
        for racer, steps in zip(racers, ("EEE", "NEEE", "E"), strict=False):
            racer.move(steps)
        sim.until("lobby")
    return racers


def test_a_match_ends_with_the_places_of_the_people_who_are_players_and_stepped():
    sim = SimulatedRoom(match=2, grace=1)
    sim.saved = Saved(season_points={ADA: 10, BOB: 0})
    _, ada, bob, _ = play(sim, 2, "ABC")
    first, last = (each.who_raced.match_end for each in sim.ended)
    assert (first, last.date, last.places) == (None, "2026-01-31", {ADA: 1, BOB: 2})
    assert [row.season_points for row in ada.last(m.Results).match.table] == [None, 10, 0]
    assert ada.resume().last(m.Summary).lines[0] == "+10 in this month's table"
    assert bob.last(m.Summary).lines[0].startswith("No points for the month")
    assert "2nd A, 4 points (+10 this month); 3rd B, 2 points." in bob.last(m.Summary).share


@pytest.mark.parametrize(
    ("room", "secrets"),
    [({"seed": 1}, "AB"), ({"code": "GUESTS"}, "AB"), ({"solo": True}, "AB"), ({}, "AC")],
)
def test_other_matches_do_not_count(room, secrets):
    sim = SimulatedRoom(match=1, grace=1, **room)
    play(sim, secrets=secrets)
    assert [each.who_raced.match_end for each in sim.ended] == [None]


def test_a_match_that_the_host_shortens_counts_once():
    sim = SimulatedRoom(match=5, grace=1)
    _, ada, *_ = play(sim)
    sim.watch(host=True).configure(match=1)
    (end,) = sim.shortened
    sim.dispatch(sim.room.call(sim.match_saved, Saved(season_points={ADA: 10}), sim.now))
    assert (end.places, ada.last(m.Results).match.table[1].season_points) == ({ADA: 1, BOB: 2}, 10)
