"""A party: its rounds, its finale, its host, lanterns and more time."""

import pytest

from maze_shared.errors import BadOption
from maze_shared.options.settings import command_options, guest_options
from maze_shared.protocol import messages as m
from tests.support.mazes import course
from tests.support.modelled import AVERAGE, CHILD, FAST, Evening
from tests.support.simulated_room import SimulatedRoom

HALL = course("#" * 23, "#S" + " " * 19 + "E#", "#" * 23, seed=1)


def party(names="AB", rounds=0, **options):
    """After this many rounds, in each of which the first racer does well, and the second steps."""
    sim = SimulatedRoom(HALL, party=True, **{"time_limit": 5} | options)
    racers = [sim.join(name) for name in names]
    for _ in range(rounds):
        begin(sim, racers)
        racers[0].move("E" * 20 + "W" * 20)
        racers[1].move("N")
        sim.until("lobby")
    sim.wait(50)
    return sim, *racers


def begin(sim, racers):
    for racer in racers:
        racer.ready()
    sim.until("racing")


def refused(member, message):
    before = len(member.all(m.Error))
    member.send(message)
    return [error.code for error in member.all(m.Error)[before:]] == ["not_allowed"]


def test_five_rounds_each_have_a_card_and_last_place_picks_a_finale_for_double_points():
    sim, a, b = party(rounds=4)
    cards = {shown.race: (shown.round.name, shown.mode) for shown in a.all(m.CourseShown)}
    assert list(cards.values()) == [
        *(("Sprint", None), ("Fog race", None), ("Gem rush", "rush"), ("Minotaur", "minotaur"))
    ]
    assert (a.last(m.Lobby).chooser, len(a.last(m.Lobby).choices)) == (b.id, 3)
    assert refused(a, m.Choose(1))
    assert refused(b, m.Choose(3))
    b.send(m.Choose(1))
    assert refused(b, m.Choose(0))
    begin(sim, [a, b])
    assert a.last(m.CourseShown).round.name == "Gem hunt"
    a.move("E" * 20)
    sim.until("lobby")
    assert (a.last(m.Results).text, a.last(m.Results).match.table[0].gained) == (
        "A wins the match",
        2,
    )
    assert a.last(m.Lobby).round.name == "Sprint"
    a.ready(), b.ready()
    assert sim.until("countdown") == 12_000


def test_after_ten_seconds_the_first_finale_is_run():
    sim, a, b = party(rounds=4)
    a.ready(), b.ready()
    assert 9900 <= sim.until("countdown") <= 11_000
    assert a.last(m.CourseShown).round.name == "The big maze"


def test_whoever_comes_in_during_the_pick_is_told_how_long_is_left():
    sim, _, b = party(rounds=4)
    assert 9900 <= b.last(m.Lobby).choose_in_ms <= 10_000
    sim.wait(4000)
    late = sim.join("Late")
    assert 5800 <= late.last(m.Lobby).choose_in_ms <= 6000
    b.send(m.Choose(1))
    sim.wait(50)
    assert late.last(m.Lobby).choose_in_ms is None


def test_a_latecomer_enters_on_the_last_placed_total():
    sim, a, b, _ = party("ABC")
    begin(sim, [a, b])
    a.move("E" * 20), b.move("E")
    sim.until("lobby")
    late = sim.join("Late")
    assert [row.points for row in late.players.values()] == [2, 1, 1, 1]


def test_the_first_person_in_can_only_start_and_assist_others():
    sim, a, b = party()
    assert (a.welcome.host, a.players[a.id].limited, b.welcome.host) == (True, True, None)
    for message in (m.Kick(b.id), m.Configure({"party": False}), m.Stop(), m.Assist(a.id, True)):
        assert refused(a, message)
    assert refused(b, m.Start())
    assert not refused(a, m.Assist(b.id, True))
    a.drop(for_good=True)
    sim.wait(100)
    b.send(m.Start())
    assert sim.until("countdown") <= 50


def test_two_racers_can_each_add_twenty_seconds_once():
    sim, a, b, c, d = party("ABCD")
    assert refused(c, m.Wait())
    a.ready(), b.ready()
    sim.wait(50)
    assert (a.last(m.Lobby).can_wait, c.last(m.Lobby).can_wait) == (None, True)
    assert [refused(racer, m.Wait()) for racer in (c, c, d, a)] == [False, False, False, True]
    assert sim.until("countdown") == pytest.approx(55_000, abs=50)


def test_more_time_lasts_through_a_reload():
    sim, a, b = party()
    a.ready()
    sim.wait(50)
    b.send(m.Wait())
    b.drop()
    assert sim.until("countdown") == pytest.approx(35_000, abs=50)


def test_a_round_in_which_nobody_scores_is_nobodys_win():
    sim = SimulatedRoom(HALL, mode="rush", time_limit=1, match=1)
    a, b = sim.race(2)
    a.move("N"), b.move("N")
    sim.until("lobby")
    assert a.last(m.Summary).text == "No gem this time"
    assert "Front runner" not in [row.award.title for row in a.last(m.Results).match.table]


def test_the_minotaur_has_a_card_of_its_own():
    sim, *racers = party("ABC", rounds=3)
    begin(sim, racers)
    cards = [racer.last(m.CourseShown).round.name for racer in racers]
    assert cards == ["You are the Minotaur", "A is the Minotaur", "A is the Minotaur"]


def test_a_finisher_sees_through_the_fog_and_has_one_lantern_which_earns_a_point():
    sim, a, b, c = party("ABC", rounds=1)
    begin(sim, [a, b, c])
    assert refused(a, m.Lantern(b.id))
    assert a.last(m.CourseShown).walls is None
    a.move("E" * 20)
    sim.wait(2100)
    assert (a.players[a.id].lantern, len(a.rows)) == (True, 3)
    assert a.resume().last(m.CourseShown).known is None
    a = a.resume()
    assert refused(a, m.Lantern(a.id))
    assert not refused(a, m.Lantern(b.id))
    assert refused(a, m.Lantern(c.id))
    assert (b.last(m.Hint), c.all(m.Hint)) == (m.Hint(a.id, [40, 41, 42, 43, 44]), [])
    b = b.resume()
    assert b.last(m.Hint).giver == a.id
    b.move("E" * 20)
    sim.until("lobby")
    assert [row.gained for row in a.last(m.Results).match.table] == [3, 1]


def test_a_watcher_under_fog_is_told_tenths_once_a_second_and_two_seconds_late():
    sim, a, b = party(rounds=1, time_limit=9)
    watcher = sim.watch()
    begin(sim, [a, b])
    a.move("E" * 15)
    sim.wait(3990)
    assert [each.racers[0].tenths for each in watcher.all(m.Progress)] == [0, 5]
    assert not (watcher.all(m.Tick) or watcher.all(m.Error) or a.all(m.Progress))


def test_outside_a_party_there_is_no_lantern_and_no_waiting():
    sim = SimulatedRoom(HALL, fog=1)
    a, b = sim.join(), sim.join()
    a.ready()
    sim.wait(100)
    assert refused(b, m.Wait())
    begin(sim, [b])
    a.move("E" * 20)
    sim.wait(2100)
    assert refused(a, m.Lantern(b.id))
    assert (a.last(m.CourseShown).walls, a.last(m.Lobby).round.name) == (None, "Fog race")


@pytest.mark.parametrize(
    "setting", [{"size": "9x9"}, {"mode": "rush"}, {"match": 3}, {"daily": True}]
)
def test_what_a_round_fixes_clashes_with_a_party(setting):
    with pytest.raises(BadOption, match="--party and --"):
        guest_options({"party": True} | setting)
    with pytest.raises(BadOption, match="--party and --"):
        race, room = ({}, setting) if "match" in setting else (setting, {})
        command_options(race, {"party": True} | room)
    sim, _ = party("A")
    assert refused(sim.watch(host=True), m.Configure(setting))


def test_a_host_can_turn_a_party_on_and_off():
    sim = SimulatedRoom(HALL, size="9x9", match=3)
    host = sim.join(host=True)
    for party_is_on, size, races in ((True, "21x15", 5), (False, "9x9", 3)):
        host.configure(party=party_is_on)
        lobby = host.last(m.Lobby)
        assert (lobby.settings["size"], lobby.match.of) == (size, races)


@pytest.mark.parametrize(("skills", "rows"), [((AVERAGE,), 3), ((FAST, AVERAGE, CHILD), 3)])
def test_modelled_players_get_through_a_whole_party_and_one_alone_gets_house_bots(skills, rows):
    evening = Evening(skills, room={"party": True}, time_limit=20)
    evening.play(5)
    match = evening.tables[-1]
    assert (match.race, match.of, len(match.table)) == (5, 5, rows)
    assert sum(row.award is not None for row in match.table) == len(skills)
