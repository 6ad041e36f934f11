"""Taking, holding, resuming and losing a seat."""

import pytest

from maze_shared.protocol import messages as m
from tests.server.stage import Stage


def test_a_join_is_told_the_present_state_and_the_others_hear_once_a_tick():
    stage = Stage()
    ann = stage.join("Ann")
    stage.wait(10)
    ann.heard.clear()
    bob, watcher = stage.join("Bob", bot=True), stage.watch()
    stage.join("Cy").ready()
    assert bob.kinds() == watcher.kinds() == [m.Welcome, m.Players, m.Lobby, m.Phase]
    assert (bob.id, bob.welcome.seq, bob.welcome.trail) == (2, 0, "")
    assert (watcher.id, watcher.welcome.token) == (None, None)
    stage.wait(50)
    rows = [m.Player(2, "Bob", True, False, True, 0), m.Player(3, "Cy", False, True, True, 0)]
    assert ann.heard == [m.Players(rows, [])]


def test_a_resume_keeps_the_trail_and_forgets_the_waiting_steps():
    stage = Stage()
    ann, bob = stage.race(2)
    ann.move("EEUEWWW")
    stage.wait(400)
    ann.drop()
    stage.wait(60)
    assert not bob.players[1].connected
    back = ann.resume()
    assert (back.id, back.welcome.seq, back.welcome.trail) == (1, 4, "EE")
    stage.wait(1000)
    assert (back.rows[1], bob.players[1].connected) == ((3, 1, 4), True)
    back.move("E", seq=5)
    stage.wait(100)
    assert bob.last(m.Win).winners == [1]


def test_a_resume_replaces_the_open_connection_whose_end_changes_nothing():
    stage = Stage()
    (old,) = stage.race()
    new = old.resume()
    heard = len(old.heard)
    old.drop(for_good=True)
    new.move("EEE")
    stage.until("lobby")
    assert (old.dismissed, len(old.heard)) == ("replaced", heard)
    assert new.last(m.Win).winners == [1]


def test_a_racer_who_missed_the_end_is_shown_it_and_a_newcomer_is_not():
    stage = Stage()
    (ann,) = stage.race()
    ann.move("EEE")
    ann.drop()
    stage.until("lobby")
    assert ann.resume().kinds()[2:] == [m.Lobby, m.Course, m.Tick, m.Win, m.Results, m.Phase]
    assert stage.join().kinds()[2:] == [m.Lobby, m.Phase]


@pytest.mark.parametrize(
    ("for_good", "away_ms", "code"),
    [(False, 59_900, None), (False, 61_100, "bad_token"), (True, 0, "bad_token")],
)
def test_a_seat_is_held_for_a_minute(for_good, away_ms, code):
    stage = Stage()
    ann = stage.join()
    ann.drop(for_good)
    stage.wait(away_ms)
    back = ann.resume()
    assert (back.dismissed, bool(back.heard)) == (code, not code)


def test_the_race_waits_for_a_held_seat_until_it_lapses():
    stage = Stage()
    (ann,) = stage.race()
    ann.drop()
    assert 60_000 <= stage.until("lobby") <= 60_100


def test_a_full_room_turns_racers_away_but_not_watchers_and_bots_take_no_seat():
    stage = Stage(max_players=1, bots="dfs")
    ann, bob, watcher = stage.join(), stage.join(), stage.watch()
    assert (ann.dismissed, bob.dismissed, watcher.dismissed) == (None, "full", None)
    assert bob.heard == []
    assert ann.resume().id == ann.id


def test_a_newcomer_to_a_full_room_takes_the_seat_held_longest():
    stage = Stage(max_players=2)
    ann, bob = stage.join(), stage.join()
    bob.drop()
    stage.wait(1000)
    ann.drop()
    assert list(stage.join().players) == [1, 3]
    assert (bob.resume().dismissed, ann.resume().dismissed) == ("bad_token", None)


@pytest.mark.parametrize("away", [False, True])
def test_a_kick_takes_the_seat_and_the_place_in_the_race(away):
    stage = Stage()
    host = stage.watch(host=True)
    ann, bob = stage.race(2)
    if away:
        bob.drop()
    host.send(m.Kick(bob.id))
    ann.move("EEE")
    assert stage.until("lobby") < 1000
    assert (bob.dismissed, bob.resume().dismissed) == (None if away else "kicked", "bad_token")
    assert list(ann.players) == [row.id for row in ann.last(m.Results).standings] == [1]


def test_a_host_is_still_the_host_after_a_resume():
    back = Stage().join(host=True).resume()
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
    stage = Stage()
    ann, visitor = stage.join(), stage.join(role=role, host=host)
    visitor.send(message)
    stage.wait(1000)
    assert visitor.last(m.Error).code == "not_allowed"
    assert (visitor.dismissed, ann.dismissed, stage.phase) == (None, None, "lobby")


def test_a_name_is_unique_until_its_racer_leaves():
    stage = Stage()
    ann = stage.join("Ann")
    assert stage.join("ANN").welcome.name == "ANN 2"
    ann.drop(for_good=True)
    assert stage.join("ann").welcome.name == "ann"
