"""A match belongs to those who have stepped in it."""

import pytest

from maze_server.people.seats import PlayerFacts
from maze_shared.protocol import messages as m
from tests.server.match.test_match import run
from tests.server.programmes.test_party import begin, party, refused
from tests.support.simulated_room import SimulatedRoom

ADA, BOB, CY = ({"secret": letter * 22} for letter in "abc")


def after_one_race(**options):
    sim = SimulatedRoom(match=3, grace=1, **options)
    ada, bob = sim.join("Ada", **ADA), sim.join("Bob", **BOB)
    run(sim, {ada: "EEE", bob: "NEEE"})
    return sim, ada, bob


def table(member):
    return {row.name: row.points for row in member.last(m.Lobby).match.table}


@pytest.mark.parametrize(("code", "kept_ms"), [("main", 60_000), ("GUESTS", 900_000)])
def test_a_match_is_dropped_when_its_people_have_gone_whoever_else_is_there(code, kept_ms):
    sim, ada, bob = after_one_race(code=code, bots="dfs@1")
    tv, stranger = sim.watch(), sim.join("Cy", **CY)
    ada.drop(), bob.drop(for_good=True)
    sim.wait(kept_ms - 100)
    assert (stranger.last(m.Lobby).match.race, table(tv)["Ada"]) == (2, 2)
    sim.wait(1100)
    assert (stranger.last(m.Lobby).match.race, table(tv)) == (1, {})
    assert not any(ended.who_raced.match_end for ended in sim.ended) and not sim.shortened


def test_a_match_of_bots_alone_goes_on_while_anyone_watches():
    sim = SimulatedRoom(match=99, bots="dfs@10,astar@10", min_players=0)
    tv = sim.watch()
    sim.wait(90_000)
    assert tv.last(m.Lobby).match.race > 15


def test_a_host_starts_over_between_races():
    sim, ada, bob = after_one_race()
    host = sim.watch(host=True)
    assert (host.last(m.Lobby).can_restart, ada.last(m.Lobby).can_restart) == (True, None)
    assert refused(ada, m.NewMatch())
    assert not refused(host, m.NewMatch()) and not refused(host, m.NewMatch())
    assert (ada.last(m.Lobby).match.race, ada.notices()) == (1, ["The match starts over."])
    assert run(sim, {ada: "NEEE", bob: "EEE"}) == {"Bob": (1, 2, 2), "Ada": (2, 1, 1)}


def test_a_partys_host_with_no_key_starts_over_only_alone():
    _, a, b = party(rounds=2)
    assert refused(a, m.NewMatch())
    b.drop(for_good=True)
    assert not refused(a, m.NewMatch())
    assert a.last(m.Lobby).round.name == "Sprint"


def test_someone_who_never_stepped_is_on_no_podium_and_picks_no_finale():
    sim, a, b = party(rounds=2)
    late = sim.join("Late")
    assert late.players[late.id].points == late.players[b.id].points > 0
    for _ in range(3):
        assert a.last(m.Lobby).chooser != late.id
        begin(sim, [a, b, late])
        a.move("E" * 20), b.move("N")
        sim.until("lobby")
        sim.wait(50)
    assert {row.name for row in late.last(m.Results).match.table} == {"A", "B"}


def test_a_latecomer_gets_last_places_total_with_a_first_step():
    sim, a, b = party(rounds=1)
    late = sim.join("Late")
    begin(sim, [a, b, late])
    a.move("E" * 20), late.move("E")
    sim.until("lobby")
    rows = {row.name: (row.points, row.gained) for row in a.last(m.Results).match.table}
    assert (rows["B"], rows["Late"]) == ((1, 0), (2, 1))


def test_the_pick_passes_on_if_last_place_goes_away():
    sim, a, b = party(rounds=4)
    assert a.last(m.Lobby).chooser == b.id
    b.drop()
    sim.wait(50)
    assert a.last(m.Lobby).chooser == a.id


def test_someone_alone_is_asked_before_a_party_starts():
    sim, a = party("A")
    assert "on your own?" in a.last(m.Lobby).ask
    sim.join("B")
    sim.wait(50)
    assert not a.last(m.Lobby).ask


def test_a_second_person_on_one_device_keeps_their_own_points_whoever_comes_and_goes():
    sim = SimulatedRoom(match=5, grace=1)
    ada, child = sim.join("Ada", **ADA), sim.join("Kit", **ADA)
    run(sim, {ada: "NEEE", child: "EEE"})
    ada.drop(for_good=True)
    assert run(sim, {child: "EEE"}) == {"Kit": (1, 3, 1), "Ada": (2, 1, 0)}
    child.drop(for_good=True)
    child, ada = sim.join("Kit", **ADA), sim.join("Ada", **ADA)
    assert run(sim, {ada: "NEEE", child: "EEE"}) == {"Kit": (1, 5, 2), "Ada": (2, 2, 1)}
    assert [player.name for player in sim.ended[-1].who_raced.players] == ["Ada"]


@pytest.mark.parametrize("name", ["Ada", "ADA", None])
def test_a_page_takes_over_the_seat_that_has_its_name(name):
    sim, ada, _ = after_one_race()
    again = sim.join(name, if_seated="take_over", **ADA)
    assert (ada.dismissed, again.id, again.players[again.id].points) == ("replaced", ada.id, 2)
    assert sim.join(name, if_seated="refuse", **ADA).dismissed == "replaced"
    assert not again.dismissed
    assert sim.join("Kit", if_seated="take_over", **ADA).welcome.twin == ada.id


def test_a_locked_room_lets_a_member_back_in_and_nobody_else():
    sim, ada, _ = after_one_race()
    sim.watch(host=True).configure(locked=True)
    ada.drop()
    sim.wait(61_000)
    assert sim.join("Ada").dismissed == sim.join("Cy", **CY).dismissed == "full"
    back = sim.join("Ada", **ADA)
    assert (back.id, back.players[ada.id].points) == (ada.id, 2)


def test_kicking_a_tv_does_nothing_to_the_racer_who_opened_it():
    sim, ada, _ = after_one_race()
    host, tv = sim.watch(host=True), sim.join("TV", role="watcher", **ADA)
    sim.wait(50)
    host.send(m.Kick(host.last(m.Watchers).watchers[0].id))
    assert (tv.dismissed, ada.dismissed) == ("kicked", None)
    assert sim.join("TV", role="watcher", **ADA).dismissed == "kicked"
    ada.drop(for_good=True)
    assert table(sim.join("Ada", **ADA))["Ada"] == 2


def test_a_false_start_leaves_nobody_idle():
    sim, ada, bob = after_one_race()
    begin(sim, [ada, bob])
    sim.wait(500)
    sim.watch(host=True).send(m.Stop())
    ada.ready()
    sim.wait(5000)
    assert (sim.phase, ada.last(m.Lobby).waiting) == ("lobby", "Waiting for Bob.")


def test_the_lobby_says_whether_a_match_counts_for_the_month():
    sim = SimulatedRoom(match=3)
    ada = sim.join("Ada", **ADA)
    assert ada.last(m.Lobby).note == "This match counts for your month if a second person plays."
    bob = sim.join("Bob", **BOB)
    facts = PlayerFacts(date="2026-01-31", has_match=True)
    sim.dispatch(sim.room.player_found(bob.players[bob.id].player, facts))
    sim.wait(50)
    assert ada.last(m.Lobby).note == "This match counts for your month."
    assert "adds nothing to your month" in bob.last(m.Lobby).note
    assert "server's own room" in SimulatedRoom(match=3, code="A").join(**ADA).last(m.Lobby).note


@pytest.mark.parametrize(("has_tried", "words"), [(False, "your one try"), (True, "practice")])
def test_the_lobby_says_whether_a_daily_is_practice(has_tried, words):
    sim = SimulatedRoom(daily=True)
    ada = sim.join("Ada", **ADA)
    facts = PlayerFacts(date="2026-01-31", has_daily_try=has_tried)
    sim.dispatch(sim.room.player_found(ada.players[ada.id].player, facts))
    sim.wait(50)
    assert words in ada.last(m.Lobby).note
