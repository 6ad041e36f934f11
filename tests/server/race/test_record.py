"""Who is rated, the daily course's date, and ghosts."""

from array import array
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from maze_shared.mazes.course import Ghost
from maze_shared.protocol import messages as m
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import record
from tests.support.simulated_room import CORRIDOR, SimulatedRoom


def players(sim, names):
    return [sim.join(name, secret=name * 22) for name in names]


def begin(sim):
    host = sim.watch(host=True)
    host.send(m.Start())
    sim.until("racing")
    return host


def rated(sim):
    sim.until("lobby")
    return {each.name: each.place for each in sim.ended[-1].who_raced.players if each.rated}


def test_a_quitter_is_rated_last_and_the_kicked_the_late_and_the_idle_are_not():
    sim = SimulatedRoom(grace=1, bots="dfs")
    a, b, quitter, kicked, _ = players(sim, "abqki")
    twin, nameless = sim.join("twin", secret="a" * 22), sim.join()
    host = begin(sim)
    assert (host.last(m.Lobby).rated, host.players[twin.id].player) == (True, None)
    for racer in (quitter, kicked, twin, nameless):
        racer.move("E")
    sim.wait(200)
    quitter.drop(for_good=True)
    host.send(m.Kick(kicked.id))
    for racer in (a, *players(sim, "ql")):
        racer.move("EEE")
    b.move("NNNNNNEEE")
    sim.wait(400)
    a.drop(for_good=True)
    assert rated(sim) == {"a": 1, "b": 5, "q": None}
    replay = record(sim.ended[0].race, CORRIDOR, datetime.now(UTC))
    assert ([run.name for run in replay.left], find_fault(replay)) == (["q", "k"], None)
    assert "a" * 22 not in str([host.heard, replay, sim.log])


@pytest.mark.parametrize(
    "options", [{"seed": 1}, {"maze": "classic"}, {"code": "ACDEFH"}, {"solo": True}]
)
def test_a_known_maze_and_a_guests_room_are_not_rated(options):
    sim = SimulatedRoom(**options)
    racers = players(sim, "ab")
    host = begin(sim)
    for racer in racers:
        racer.move("EEE")
    assert (host.last(m.Lobby).rated, rated(sim)) == (False, {})


@pytest.mark.parametrize("ending", ["stop", "shutdown", "fault"])
def test_a_race_that_has_a_winner_is_rated_however_it_ends(ending):
    sim = SimulatedRoom()
    a, b = players(sim, "ab")
    host = begin(sim)
    a.move("EEE")
    b.move("E")
    sim.wait(400)
    if ending == "stop":
        host.send(m.Stop())
    elif ending == "shutdown":
        sim.dispatch(sim.room.close(sim.now))
    else:
        sim.ended.append(sim.room.races.salvage())
    assert {p.name: p.place for p in sim.ended[0].who_raced.players if p.rated} == {
        "a": 1,
        "b": None,
    }


def test_each_racer_is_told_why_a_rated_race_did_not_count_for_it():
    sim = SimulatedRoom(grace=1)
    a, idle = players(sim, "ai")
    twin, nameless = sim.join("twin", secret="a" * 22), sim.join()
    begin(sim)
    sim.wait(100)
    (late,) = players(sim, "l")
    for racer in (a, twin, nameless, late):
        racer.move("EEE")
    sim.until("lobby")
    assert [racer.last(m.Summary).lines[0] for racer in (a, idle, twin, nameless, late)] == [
        f"Not rated: {why}."
        for why in (
            "no other player raced from the start",
            "you took no step",
            "this was your second seat",
            "your client named no player",
            "you joined after the start",
        )
    ]


def test_points_follow_a_player_through_a_change_of_name():
    sim = SimulatedRoom(match=3)
    for name in ("Sam", "Samuel"):
        sam = sim.join(name, secret="s" * 22)
        host = begin(sim)
        sam.move("EEE")
        sim.until("lobby")
        sam.drop(for_good=True)
    assert [(score.name, score.points) for score in host.last(m.Results).match.table] == [
        ("Samuel", 2)
    ]


def test_the_daily_course_is_that_of_the_countdowns_date():
    sim = SimulatedRoom(replace(CORRIDOR, seed=20260130), daily=True)
    sim.course = replace(CORRIDOR, seed=20260131)
    (a,) = players(sim, "a")
    begin(sim)
    a.move("EEE")
    assert (rated(sim), a.last(m.Results).seed, a.last(m.Results).daily) == (
        {},
        20260131,
        "2026-01-31",
    )


@pytest.mark.parametrize("fog", [0, 1])
def test_a_ghost_is_seen_in_sight_and_never_wins_scores_or_delays(fog):
    ghost = Ghost("Ann", "EEE", array("d", [1000, 2000, 3000]), 300, 10, fog)
    sim = SimulatedRoom(replace(CORRIDOR, ghost=ghost), fog=fog, match=2)
    (bob,) = sim.race()
    sim.wait(1000)
    row = bob.players[2]
    assert (row.name, row.ghost, row.time_ms, row.place, bob.all(m.Win)) == (
        "Ann ghost",
        True,
        300,
        None,
        [],
    )
    assert bob.rows.get(2) == (None if fog else (4, 1, 3))
    bob.move("EEE")
    assert sim.until("lobby") <= 100
    results = bob.last(m.Results)
    assert (len(results.standings), results.match.table[0].points, results.ghost.time_ms) == (
        1,
        1,
        300,
    )
    assert (bob.last(m.Win).ghost_won, results.text) == (True, "The ghost wins in 0.300 s")
    assert bob.last(m.Summary).lines[0] == "0.700 s behind the ghost"
    assert [run.id for run in record(sim.ended[0].race, CORRIDOR, datetime.now(UTC)).runs] == [1]
