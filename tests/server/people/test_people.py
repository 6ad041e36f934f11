"""Taking, holding, resuming and losing a seat."""

import pytest

from maze_shared.protocol import messages as m
from tests.support.simulated_room import SimulatedRoom


def test_a_join_is_told_the_present_state_and_the_others_hear_once_a_tick():
    sim = SimulatedRoom()
    ann = sim.join("Ann")
    sim.wait(10)
    ann.heard.clear()
    bob, watcher = sim.join("Bob", bot=True), sim.watch()
    sim.join("Cy").ready()
    assert bob.kinds() == watcher.kinds() == [m.Welcome, m.Players, m.Lobby, m.Phase]
    assert (bob.id, bob.welcome.seq, bob.welcome.trail) == (2, 0, "")
    assert (watcher.id, watcher.welcome.token) == (None, None)
    sim.wait(50)
    rows = [
        m.Player(2, "Bob", True, False, True, 0, colour=1, character=1),
        m.Player(3, "Cy", False, True, True, 0, colour=2, character=2),
    ]
    assert ann.all(m.Players) == [m.Players(rows, [])]


def test_a_newcomer_is_told_of_those_who_came_long_before():
    sim = SimulatedRoom(bots="dfs")
    sim.join("Ann")
    sim.wait(1000)
    players = sim.watch().players.values()
    assert [(row.name, row.ready) for row in players] == [("dfs", True), ("Ann", False)]


def test_a_racer_who_comes_and_goes_within_a_tick_leaves_no_ghost():
    sim = SimulatedRoom()
    sim.join().drop(for_good=True)
    sim.wait(100)
    assert sim.watch().players == {}


def test_the_log_tells_who_comes_and_goes():
    sim = SimulatedRoom()
    sim.watch()
    sim.join("Ann").drop()
    sim.wait(61_000)
    assert sim.log == ["a watcher is in", "Ann is in", "Ann is away", "Ann did not come back"]


def test_a_resume_keeps_the_trail_and_forgets_the_waiting_steps():
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    ann.move("EEUEWWW")
    sim.wait(400)
    ann.drop()
    sim.wait(60)
    assert not bob.players[1].connected
    back = ann.resume()
    assert (back.id, back.welcome.seq, back.welcome.trail) == (1, 4, "EE")
    sim.wait(1000)
    assert (back.rows[1], bob.players[1].connected) == ((3, 1, 4), True)
    back.move("E", seq=5)
    sim.wait(100)
    assert bob.last(m.Win).winners == [1]


def test_a_resume_between_ticks_keeps_the_steps_that_were_due():
    sim = SimulatedRoom(speed=7)
    (ann,) = sim.race()
    ann.move("EE")
    sim.wait(143)
    assert ann.resume().welcome.trail == "E"


def test_a_resume_replaces_the_open_connection_whose_end_changes_nothing():
    sim = SimulatedRoom()
    (old,) = sim.race()
    new = old.resume()
    heard = len(old.heard)
    old.drop(for_good=True)
    new.move("EEE")
    sim.until("lobby")
    assert (old.dismissed, len(old.heard)) == ("replaced", heard)
    assert new.last(m.Win).winners == [1]


def test_a_racer_who_missed_the_end_is_shown_it_and_a_newcomer_is_not():
    sim = SimulatedRoom()
    (ann,) = sim.race()
    ann.move("EEE")
    ann.drop()
    sim.until("lobby")
    assert ann.resume().kinds()[3:] == [m.CourseShown, m.Tick, m.Win, m.Summary, m.Results, m.Phase]
    assert sim.join().kinds()[2:] == [m.Lobby, m.Phase]


@pytest.mark.parametrize(
    ("for_good", "away_ms", "code"),
    [(False, 59_900, None), (False, 61_100, "bad_token"), (True, 0, "bad_token")],
)
def test_a_seat_is_held_for_a_minute(for_good, away_ms, code):
    sim = SimulatedRoom()
    ann = sim.join()
    ann.drop(for_good)
    sim.wait(away_ms)
    back = ann.resume()
    assert (back.dismissed, bool(back.heard)) == (code, not code)


def test_the_race_waits_for_a_held_seat_until_it_lapses():
    sim = SimulatedRoom()
    (ann,) = sim.race()
    ann.drop()
    assert 60_000 <= sim.until("lobby") <= 60_100


def test_a_full_room_turns_racers_away_but_not_watchers_and_bots_take_no_seat():
    sim = SimulatedRoom(max_players=1, bots="dfs")
    ann, bob, watcher = sim.join(), sim.join(), sim.watch()
    assert (ann.dismissed, bob.dismissed, watcher.dismissed) == (None, "full", None)
    assert bob.heard == []
    assert ann.resume().id == ann.id


def test_a_newcomer_to_a_full_room_takes_the_seat_held_longest():
    sim = SimulatedRoom(max_players=2)
    ann, bob = sim.join(), sim.join()
    bob.drop()
    sim.wait(1000)
    ann.drop()
    assert list(sim.join().players) == [1, 3]
    assert (bob.resume().dismissed, ann.resume().dismissed) == ("bad_token", None)


@pytest.mark.parametrize("away", [False, True])
def test_a_kick_takes_the_seat_and_the_place_in_the_race(away):
    sim = SimulatedRoom()
    host = sim.watch(host=True)
    ann, bob = sim.race(2)
    if away:
        bob.drop()
    host.send(m.Kick(bob.id))
    ann.move("EEE")
    assert sim.until("lobby") < 1000
    assert (bob.dismissed, bob.resume().dismissed) == (None if away else "kicked", "bad_token")
    assert list(ann.players) == [row.id for row in ann.last(m.Results).standings] == [1]


def test_a_racer_who_was_kicked_hears_no_more():
    sim = SimulatedRoom()
    host, ann = sim.watch(host=True), sim.join()
    host.send(m.Kick(ann.id))
    ann.heard.clear()
    sim.wait(6000)
    assert ann.heard == []


def test_a_host_is_still_the_host_after_a_resume():
    back = SimulatedRoom().join(host=True).resume()
    back.send(m.Kick(1))
    assert (back.welcome.host, back.dismissed) == (True, "kicked")


@pytest.mark.parametrize(
    ("role", "host", "message"),
    [
        ("watcher", True, m.Move(1, 1, "E")),
        ("watcher", False, m.Ready(True)),
        ("watcher", False, m.Start()),
        ("racer", False, m.Start()),
        ("racer", False, m.Kick(1)),
        ("racer", True, m.Kick(99)),
    ],
)
def test_what_is_not_allowed_changes_nothing(role, host, message):
    sim = SimulatedRoom()
    ann, member = sim.join(), sim.join(role=role, host=host)
    member.send(message)
    sim.wait(1000)
    assert member.last(m.Error).code == "not_allowed"
    assert (member.dismissed, ann.dismissed, sim.phase) == (None, None, "lobby")


def test_a_name_is_unique_until_its_racer_leaves():
    sim = SimulatedRoom()
    ann = sim.join("Ann")
    assert sim.join("ANN").welcome.name == "ANN 2"
    ann.drop(for_good=True)
    assert sim.join("ann").welcome.name == "ann"


@pytest.mark.parametrize("fog", [0, 1])
@pytest.mark.parametrize("after_the_results", [False, True])
def test_a_finisher_who_quits_and_comes_back_is_listed_once(fog, after_the_results):
    sim = SimulatedRoom(fog=fog)
    ann, bob = sim.join("Ann", secret="a" * 22), sim.join("Bob")
    ann.ready()
    bob.ready()
    sim.until("racing")
    ann.move("EEE")
    bob.move("EEE" if after_the_results else "E")
    sim.wait(1000)
    ann.drop(for_good=True)
    sim.wait(100)
    back = sim.join("Ann", secret="a" * 22)
    sim.until("lobby")
    sim.wait(100)
    assert (back.id, back.welcome.trail) == (ann.id, "EEE")
    assert [row.name for row in back.last(m.Results).standings] == ["Ann", "Bob"]
    assert {id: row.connected for id, row in bob.players.items()} == {1: True, 2: True}
