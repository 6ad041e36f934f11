"""Races for points."""

import pytest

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


def test_everyone_who_stepped_scores_one_and_one_for_each_who_stepped_and_did_worse():
    sim = SimulatedRoom(match=2, grace=1, bots="dfs@1")
    a, b, c, d, e, f = map(sim.join, "ABCDEF")
    table = run(sim, {a: FIRST, b: FIRST, c: SECOND, d: LOST, e: "", f: "EE"})
    assert table == {
        **{"A": (1, 5, 5), "B": (1, 5, 5), "C": (3, 4, 4), "F": (4, 3, 3)},
        **{"D": (5, 1, 1), "dfs": (5, 1, 1)},
    }
    rows = [(row.name, row.place, row.progress) for row in a.last(m.Results).standings]
    assert rows[2:] == [
        *(("C", 3, 100), ("F", None, 66), ("dfs", None, 33), ("D", None, 33), ("E", None, 0))
    ]
    assert [racer.last(m.Summary).text for racer in (c, f)] == [
        *("You made it! 3rd", "You got 66% of the way")
    ]


def test_a_place_in_the_race_is_told_apart_from_one_in_the_match():
    sim = SimulatedRoom(match=3, grace=1)
    a, b = map(sim.join, "AB")
    run(sim, {a: FIRST, b: ""}), run(sim, {a: FIRST, b: SECOND})
    run(sim, {a: SECOND, b: FIRST})
    assert b.last(m.Summary).text == "You made it! 1st this race, and 2nd overall"


def test_a_race_that_runs_out_of_time_counts_and_one_that_is_stopped_does_not():
    sim = SimulatedRoom(match=3, time_limit=2)
    a, b = sim.join("A", host=True), sim.join("B")
    assert run(sim, {a: LOST, b: "EE"}) == {"B": (1, 2, 2), "A": (2, 1, 1)}
    a.send(m.Start())
    sim.until("racing")
    a.move("EE")
    sim.wait(500)
    a.send(m.Stop())
    assert points(a) == (2, 3, {"B": 2, "A": 1})


def test_a_match_ends_after_its_races_and_a_new_one_begins():
    sim = SimulatedRoom(match=2, time_limit=2)
    a, b = map(sim.join, "AB")
    run(sim, {a: FIRST, b: SECOND})
    assert run(sim, {a: "", b: ""}) == {"A": (1, 2, 0), "B": (2, 1, 0)}
    assert (a.last(m.Results).match.race, a.last(m.Lobby).match.race) == (1, 2)
    assert run(sim, {a: SECOND, b: FIRST}) == {"A": (1, 3, 1), "B": (1, 3, 2)}
    assert a.last(m.Lobby).match == m.MatchTable(1, 2, [])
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
    assert run(sim, {a: FIRST}) == {"A": (1, 3, 2), "b": (1, 3, 1)}
    assert {row.id for row in a.last(m.Results).match.table} == {a.id, b.id}


def points(member):
    match = member.last(m.Lobby).match
    return match and (match.race, match.of, {row.name: row.points for row in match.table})


def test_a_change_of_length_keeps_the_points():
    sim = SimulatedRoom(match=3)
    a = sim.join("A", host=True)
    run(sim, {a: FIRST})
    for races in (5, 2):
        a.configure(match=races, fog=1)
        assert points(a) == (2, races, {"A": 1})
    a.configure(match=0)
    assert points(a) is None


@pytest.mark.parametrize(("in_a_race", "races"), [(False, 2), (True, 3)])
def test_a_match_that_has_had_its_new_length_ends_there(in_a_race, races):
    sim = SimulatedRoom(match=9)
    a = sim.join("A", host=True)
    run(sim, {a: FIRST})
    run(sim, {a: FIRST})
    newcomer = sim.watch()
    if in_a_race:
        a.ready()
        sim.until("racing")
    a.configure(match=1)
    if in_a_race:
        run(sim, {a: FIRST})
    results = a.last(m.Results)
    assert (results.match.race, results.match.of) == (races, races)
    assert (results.text, results.match.table[0].points) == ("A wins the match", races)
    assert (points(a), bool(newcomer.all(m.Results))) == ((1, 1, {}), in_a_race)


@pytest.mark.parametrize("in_a_race", [False, True])
def test_a_kicked_racer_is_out_of_the_match(in_a_race):
    sim = SimulatedRoom(match=2, grace=1)
    a, b = sim.join("A", host=True), sim.join("B", secret="b" * 22)
    run(sim, {a: LOST, b: FIRST})
    if in_a_race:
        a.send(m.Start())
        sim.until("racing")
        b.move(FIRST)
        sim.wait(400)
    a.send(m.Kick(b.id))
    assert run(sim, {a: FIRST}) == {"A": (1, 2, 1)}
    assert a.last(m.Results).text == "A wins the match"


def test_someone_who_comes_between_races_is_shown_the_points():
    sim = SimulatedRoom(match=3)
    a, b = map(sim.join, "AB")
    run(sim, {a: SECOND, b: FIRST})
    assert [row.points for row in sim.join("C").players.values()] == [1, 2, None]


@pytest.mark.parametrize(
    ("code", "empty_ms", "kept"),
    [("main", 59_000, True), ("main", 61_100, False), ("ACDEFH", 899_000, True)],
)
def test_how_long_a_match_outlasts_its_players(code, empty_ms, kept):
    sim = SimulatedRoom(match=3, code=code)
    a = sim.join("A", secret="a" * 22)
    run(sim, {a: FIRST})
    a.drop(for_good=True)
    sim.wait(empty_ms)
    assert points(sim.join("A", secret="a" * 22)) == ((2, 3, {"A": 1}) if kept else (1, 3, {}))
