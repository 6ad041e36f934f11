"""A room that is opened again from what was kept of it."""

from maze_shared.protocol import messages as m
from tests.server.match.test_members import ADA, BOB, CY, after_one_race, table


def test_settings_host_lock_and_kicks_are_kept():
    sim, ada, bob = after_one_race(code="GUESTS")
    host = sim.join("Cy", maker=True, **CY)
    host.configure(fog=2, locked=True)
    host.send(m.Kick(bob.id))
    sim.restart()
    assert sim.join("Bob", **BOB).dismissed == "kicked"
    assert sim.join("Dee", secret="d" * 22).dismissed == "full"
    back = sim.join("Cy", run="this run", **CY)
    assert (back.welcome.host, back.welcome.host_key, back.id) == (True, "key", host.id)
    assert (back.last(m.Lobby).settings["fog"], table(back)) == (2, {"Ada": 2})
    assert back.players[ada.id].connected is False
    assert back.notices() == [
        "The server has restarted. Your room and your points are as they were."
    ]


def test_no_race_starts_by_itself_until_all_are_back_or_fifteen_seconds_pass():
    for bob_returns, waited_ms in ((True, 2050), (False, 15_000)):
        sim, _, _ = after_one_race()
        sim.restart()
        restarted_ms = sim.now
        ada = sim.join("Ada", **ADA)
        ada.ready()
        sim.wait(2000)
        assert ada.last(m.Lobby).waiting == "Waiting for Bob to come back."
        if bob_returns:
            sim.join("Bob", **BOB).ready()
        sim.until("countdown")
        assert waited_ms <= sim.now - restarted_ms + 50 <= waited_ms + 1100
        assert ada.last(m.Phase).race == 2


def test_a_race_under_way_is_dropped_and_its_round_is_run_again():
    sim, ada, bob = after_one_race()
    ada.ready(), bob.ready()
    sim.until("racing")
    bob.move("EE")
    sim.wait(500)
    sim.restart()
    back = sim.join("Bob", **BOB)
    assert (back.last(m.Lobby).match.race, table(back)) == (2, {"Ada": 2, "Bob": 1})


def test_someone_with_no_secret_is_known_again_by_name_and_is_not_waited_for():
    sim, _, _ = after_one_race()
    sim.restart()
    for name, who in (("Ada", ADA), ("Bob", BOB)):
        sim.join(name, **who).drop(for_good=True)
    plain = sim.join("Plain")
    plain.ready()
    sim.until("racing")
    plain.move("EEE")
    sim.until("lobby")
    sim.restart()
    back = sim.join("Plain")
    assert (back.welcome.name, back.players[back.id].points) == ("Plain", 1)
    assert back.last(m.Lobby).waiting == "Waiting for you."
