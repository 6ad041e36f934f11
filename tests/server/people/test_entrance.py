"""One player has one seat: coming back, a second tab, a room's maker, and kicks."""

import pytest

from maze_server.people.seats import PlayerFacts
from maze_shared.protocol import messages as m
from tests.support.simulated_room import SimulatedRoom

ADA, BOB, EVE = ({"secret": letter * 22} for letter in "abe")


def names(member):
    return [row.name for row in member.players.values()]


def test_a_secret_resumes_its_seat_in_a_race_and_in_a_locked_room():
    sim = SimulatedRoom(match=3)
    ada, bob = sim.join("Ada", **ADA), sim.join("Bob", host=True, **BOB)
    bob.configure(locked=True)
    bob.send(m.Start())
    sim.until("racing")
    ada.move("EE")
    bob.move("NNNNNNNNEEE")
    sim.wait(300)
    ada.drop()
    back = sim.join("Ada", **ADA)
    assert (back.id, back.welcome.trail, back.welcome.twin) == (ada.id, "EE", None)
    back.move("E", seq=3)
    sim.until("lobby")
    assert [(p.name, p.place, p.rated) for p in sim.ended[0].who_raced.players] == [
        ("Ada", 1, True),
        ("Bob", 2, True),
    ]
    assert [row.name for row in bob.last(m.Results).match.table] == names(bob) == ["Ada", "Bob"]
    assert ada.resume().dismissed == "bad_token"


@pytest.mark.parametrize(("given", "name"), [("Adeline", "Adeline"), (None, "Ada")])
def test_a_resume_takes_the_name_given_if_any(given, name):
    sim = SimulatedRoom()
    sim.join("Ada", **ADA).drop()
    assert names(sim.join(given, **ADA)) == [name]


def test_a_player_is_stored_under_the_name_that_it_asked_for():
    sim = SimulatedRoom()
    racers = sim.join("Sam", **ADA), sim.join("Sam", **BOB)
    for racer in racers:
        racer.ready()
    sim.until("racing")
    for racer in racers:
        racer.move("EEE")
    sim.until("lobby")
    assert names(racers[0]) == ["Sam", "Sam 2"]
    assert [player.name for player in sim.ended[0].who_raced.players] == ["Sam", "Sam"]


def test_a_player_who_gives_no_name_gets_its_stored_one_or_the_same_made_up_one():
    sim = SimulatedRoom()
    made_up = sim.join(**ADA).welcome.name
    assert SimulatedRoom().join("", **ADA).welcome.name == made_up != sim.join(**BOB).welcome.name
    watcher = sim.watch()
    sim.dispatch(sim.room.player_found(watcher.players[1].player, PlayerFacts("Ada")))
    sim.wait(50)
    assert ("Racer" in made_up, names(watcher)[0]) == (False, "Ada")


def test_a_second_seat_is_told_so_and_never_turns_into_the_player_by_itself():
    sim = SimulatedRoom(time_limit=1)
    first, second = sim.join("Ada", **ADA), sim.join("Ada", **ADA)
    assert (second.welcome.twin, second.players[2].twin, second.players[2].player) == (1, 1, None)
    assert second.notices() == ["You are already here as Ada, so this second seat is unrated."]
    for _ in range(2):
        sim.watch(host=True).send(m.Start())
        sim.until("racing")
        first.drop(for_good=True)
        second.move("EEE")
        sim.until("lobby")
        assert not sim.ended[-1].who_raced.players
    assert (names(second), second.players[2].twin) == (["Ada 2"], 2)


@pytest.mark.parametrize("from_second_seat", [False, True])
def test_a_claim_takes_the_seat_over_even_in_a_locked_room(from_second_seat):
    sim = SimulatedRoom()
    first = sim.join("Ada", host=True, **ADA)
    first.configure(locked=True)
    token = sim.join("Ada", **ADA).welcome.token if from_second_seat else None
    claimer = sim.join("Ada", claim=True, token=token, **ADA)
    sim.wait(100)
    assert (first.dismissed, first.resume().dismissed) == ("replaced", "bad_token")
    assert (claimer.id, claimer.welcome.host, names(claimer)) == (1, True, ["Ada"])


def test_of_two_seats_that_are_away_each_name_gets_its_own():
    sim = SimulatedRoom()
    for member in [sim.join(name, **ADA) for name in ("Ada", "Bob")]:
        member.drop()
    assert [sim.join(name, **ADA).id for name in ("Bob", "Ada")] == [2, 1]


@pytest.mark.parametrize("for_good", [False, True])
def test_a_rooms_maker_comes_back_as_host_to_the_room_as_it_was(for_good):
    sim = SimulatedRoom(code="ACDEFH")
    maker = sim.join("Ada", maker=True, **ADA)
    maker.configure(locked=True, hold=True, fog=2)
    maker.drop(for_good)
    sim.wait(14 * 60_000)
    assert sim.join("Bob", **BOB).dismissed == "full"
    assert not sim.join(role="watcher", **ADA).welcome.host
    back = sim.join("Ada", **ADA)
    assert (back.welcome.host, back.welcome.host_key, sim.deserted) == (True, "key", False)
    assert {"locked": True, "hold": True, "fog": 2}.items() <= back.last(m.Lobby).settings.items()


def hosted():
    sim = SimulatedRoom()
    return sim, sim.join("Host", host=True, **ADA)


def test_a_kick_keeps_out_the_player_under_any_name_or_role():
    sim, host = hosted()
    eve, second, watching = sim.join("Eve", **EVE), sim.join(**EVE), sim.join(role="watcher", **EVE)
    host.send(m.Kick(eve.id))
    again = [sim.join("Host", role=role, **EVE) for role in ("racer", "watcher")]
    assert {each.dismissed for each in (eve, second, watching, *again)} == {"kicked"}
    assert not sim.join("Eve", **BOB).dismissed


def test_a_kick_by_name_keeps_out_nobody_else():
    sim, host = hosted()
    sam, other_sam, nameless = sim.join("Sam"), sim.join("Sam"), sim.join()
    for member in (other_sam, nameless):
        host.send(m.Kick(member.id))
    assert sim.join("Sam").dismissed == "kicked"
    sam.drop(for_good=True)
    assert [sim.join(name).dismissed for name in ("Sam", None)] == [None, None]


def test_a_host_who_kicks_its_own_second_tab_stays():
    sim, host = hosted()
    second = sim.join("Host", **ADA)
    host.send(m.Kick(second.id))
    assert (second.dismissed, host.dismissed, sim.join(**ADA).dismissed) == ("kicked", None, None)


def test_only_the_host_sees_the_watchers_and_can_kick_them():
    sim, host = hosted()
    bob, eve = sim.join("Bob"), sim.join("Host", role="watcher", **EVE)
    eve.send(m.Say("hi"))
    sim.wait(50)
    (row,) = host.last(m.Watchers).watchers
    assert (row.name, bob.last(m.Said).name, bob.all(m.Watchers)) == ("Host 2", "Host 2", [])
    host.send(m.Kick(row.id))
    sim.wait(50)
    assert (eve.dismissed, sim.join(**EVE).dismissed) == ("kicked", "kicked")
    assert host.last(m.Watchers).watchers == []


def test_a_watcher_who_enters_a_locked_room_cannot_chat():
    sim, host = hosted()
    early = sim.join("Early", role="watcher")
    host.configure(locked=True)
    late = sim.join("Late", role="watcher")
    for watcher in (early, late):
        watcher.send(m.Say("hi"))
    assert ([said.name for said in host.all(m.Said)], late.last(m.Error).request) == (
        ["Early"],
        "say",
    )


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"name": "Wolfeschlegelsteinhausen"}, "yours was cut"),
        ({"run": "an earlier run"}, "The server has restarted"),
        ({"name": " Ada ", "run": "this run"}, None),
    ],
)
def test_a_newcomer_is_told_what_is_not_as_it_expects(fields, told):
    notices = SimulatedRoom().join(**fields).notices()
    assert [told in notice for notice in notices] == ([True] if told else [])
