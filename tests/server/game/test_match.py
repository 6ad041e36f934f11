"""Races for points."""

from maze_shared.protocol import messages as m
from tests.support.simulated_room import SimulatedRoom

FIRST, SECOND, LOST = "EEE", "NEEE", "E"


def run(sim, steps):
    """Race once, and return the table as `{name: (place, points, gained)}`."""
    for racer in steps:
        racer.ready()
    sim.until("racing")
    for racer, route in steps.items():
        racer.move(route)
    sim.until("lobby")
    sim.wait(100)
    return {s.name: (s.place, s.points, s.gained) for s in racer.last(m.Results).match.table}


def test_a_finisher_scores_one_and_one_for_each_who_tried_and_did_worse():
    sim = SimulatedRoom(match=2, grace=1, bots="dfs@1")
    a, b, c, d, e = map(sim.join, "ABCDE")
    table = run(sim, {a: FIRST, b: FIRST, c: SECOND, d: LOST, e: ""})
    assert table == {
        **{"A": (1, 4, 4), "B": (1, 4, 4), "C": (3, 3, 3)},
        **dict.fromkeys(["D", "E", "dfs"], (4, 0, 0)),
    }


def test_a_match_ends_after_its_races_and_a_new_one_begins():
    sim = SimulatedRoom(match=2, time_limit=2)
    a, b = map(sim.join, "AB")
    run(sim, {a: FIRST, b: SECOND})
    assert run(sim, {a: LOST, b: LOST}) == {"A": (1, 2, 0), "B": (2, 1, 0)}
    assert (a.last(m.Results).match.race, a.last(m.Lobby).match.race) == (1, 2)
    assert run(sim, {a: SECOND, b: FIRST}) == {"A": (1, 3, 1), "B": (1, 3, 2)}
    assert a.last(m.Lobby).match == m.Match(1, 2, [])
    assert run(sim, {a: SECOND, b: FIRST}) == {"A": (2, 1, 1), "B": (1, 2, 2)}
    first, void, second, third = (ended.match for ended in sim.ended)
    assert (first[1:], void, second, third[1:]) == ((1, 2), None, (first.id, 2, 2), (1, 2))
    assert third.id != first.id


def test_points_outlast_a_seat_and_a_quitter_counts_once():
    sim = SimulatedRoom(match=3, grace=1)
    a, b = map(sim.join, "AB")
    run(sim, {a: SECOND, b: FIRST})
    a.ready()
    sim.until("racing")
    for _ in range(3):
        b.move(LOST)
        sim.wait(200)
        b.drop(for_good=True)
        b = sim.join("b")
    assert run(sim, {a: FIRST}) == {"A": (1, 3, 2), "b": (2, 2, 0)}
    assert a.last(m.Results).match.table[1].id == b.id


def test_only_a_change_of_its_length_begins_a_new_match():
    sim = SimulatedRoom(match=3)
    a = sim.join("A", host=True)
    run(sim, {a: FIRST})
    a.configure(match=3, fog=1)
    assert a.last(m.Lobby).match.race == 2
    a.configure(match=5)
    assert a.last(m.Lobby).match == m.Match(1, 5, [])
    a.configure(match=0)
    assert a.last(m.Lobby).match is None
