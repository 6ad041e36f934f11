"""Teams: who is in which, what they score, and what they see."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.errors import BadOption
from maze_shared.options.settings import command_options
from maze_shared.protocol import messages as m
from maze_shared.rules.sight import window
from tests.server.match.test_match import run
from tests.server.programmes.test_party import party, refused
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

FIELD = course("S" + " " * 12, *[" " * 13] * 5, " " * 12 + "E", seed=3)


def in_teams(names="ABCD", course=None, **options):
    sim = SimulatedRoom(*filter(None, [course]), teams=2, grace=1, **options)
    racers = [sim.join(name, secret=name * 22) for name in names]
    sim.wait(50)
    return sim, *racers


def teams(member):
    return {row.name: row.team for row in member.players.values()}


def table(member):
    return [(row.name, row.gained, row.points, row.place) for row in member.last(m.Results).teams]


def test_a_newcomer_joins_the_smallest_team_and_may_change():
    sim, a, b, c = in_teams("ABC", bots="dfs")
    assert teams(a) == {"dfs": 0, "A": 1, "B": 0, "C": 1}
    c.send(m.Team(0))
    assert refused(b, m.Team(2))
    assert teams(sim.join("D"))["D"] == 1


def test_a_team_gains_the_rounded_mean_of_those_who_stepped_and_takes_the_podium():
    sim, a, b, c, d, e = in_teams("ABCDE", match=2)
    run(sim, {a: "EEE", b: "NEEE", c: "EE", d: "E", e: ""})
    assert table(a) == [("Circles", 3, 3, 1), ("Squares", 2, 2, 2)]
    assert [row.team for row in a.last(m.Results).standings] == [0, 1, 0, 1, 0]
    run(sim, {b: "EEE", d: "NEEE", a: "E", c: ""})
    assert table(a) == [("Squares", 3, 5, 1), ("Circles", 1, 4, 2)]
    assert a.last(m.Results).text == "Squares win the match"
    assert not any(ended.who_raced.match_end or ended.plan.stakes.timed for ended in sim.ended)
    assert not any(player.rated for ended in sim.ended for player in ended.who_raced.players)


def test_members_keep_their_teams_through_leaving_a_restart_and_a_shuffle():
    sim, a, b, c = in_teams("ABC", match=3)
    run(sim, {a: "EEE", b: "E", c: "EE"})
    host = sim.watch(host=True)
    assert refused(b, m.Team(0)) and refused(host, m.Shuffle())
    host.configure(teams=3)
    assert "start over first" in host.last(m.Error).message
    a.drop(for_good=True)
    sim.restart()
    back = sim.join("A", secret="A" * 22)
    assert teams(back) == {"A": 0, "B": 1, "C": 0}
    assert back.last(m.Lobby).teams[0] == m.TeamScore(0, "Circles", 3, 3, 1)


def test_a_shuffle_evens_the_teams_by_speed_and_twice_changes_nothing():
    sim, a, b, c, d = in_teams(match=1)
    run(sim, {a: "EEE", c: "NEEE", b: "NNNNNNEEE", d: "NNNNNNNEEE"})
    host = sim.watch(host=True)
    for _ in range(2):
        host.send(m.Shuffle())
        sim.wait(50)
        assert teams(a) == {"A": 0, "B": 1, "C": 1, "D": 0}


def test_starting_over_takes_the_teams_points_away_too():
    sim, a, b = in_teams("AB", match=3)
    run(sim, {a: "EEE", b: "NEEE"})
    sim.watch(host=True).send(m.NewMatch())
    assert a.resume().last(m.Results).teams is None


def test_every_card_says_that_the_minotaur_spares_its_team():
    _, a, _ = in_teams("AB", mode="minotaur")
    assert a.last(m.Lobby).round.text.endswith("The Minotaur cannot catch its own team.")


def test_someone_who_comes_in_mid_race_waits_for_the_next():
    sim, a, b = in_teams("AB")
    a.ready(), b.ready()
    sim.until("racing")
    late = sim.join("Late")
    late.send(m.Ready(True))
    sim.wait(20_000)
    assert late.all(m.CourseShown) == []
    assert late.last(m.Lobby).next == "A race is under way"
    assert late.last(m.Lobby).waiting == "The teams have set off. You are in the next race."
    assert a.players[late.id].late
    sim.watch(host=True).send(m.Stop())
    sim.until("lobby")
    sim.wait(100)
    assert (a.players[late.id].ready, a.players[late.id].late) == (True, None)


@pytest.mark.parametrize("race", [{"daily": True}, {"ghost": "best"}])
def test_teams_refuse_the_daily_and_ghosts(race):
    with pytest.raises(BadOption, match="--teams and"):
        command_options(race, {"teams": "2"})
    command_options(race, {"teams": "0"})
    with pytest.raises(BadOption, match="--mode"):
        command_options({"mode": "expedition"} | race, {})
    host = SimulatedRoom(teams=2).watch(host=True)
    assert refused(host, m.Configure(race))


def test_in_a_party_with_teams_the_expedition_takes_the_fog_races_place():
    _, a, _ = party(rounds=1, teams=2)
    assert a.last(m.Lobby).round.name == "Expedition"


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 3), st.text("NEESSW", max_size=4)), min_size=8))
def test_a_team_is_told_all_that_any_member_has_seen_and_nothing_else(script):
    sim, *racers = in_teams(course=FIELD, fog=1)
    for racer in racers:
        racer.ready()
    sim.until("racing")
    entries = sim.room.races.running.race.entries
    sent = [0] * 4
    seen = {0: set(), 1: set()}

    def in_sight(team):
        eyes = [entry.racer.tile for entry in entries.values() if entry.team == team]
        spans = [span for eye in eyes for span in window(FIELD.maze, eye, 1)]
        return {tile for span in spans for tile in range(span.start, span.stop)}

    for who, step in ((who, step) for who, steps in script for step in steps):
        for team in seen:
            seen[team] |= in_sight(team)
        racers[who].move(step, seq=sent[who] + 1)
        sent[who] += 1
        sim.wait(150)
        if not sim.room.races.running:
            return
        for racer in racers:
            team = entries[racer.id].team
            told = {tile for each in racer.all(m.Reveal) for tile in each.floor + each.wall}
            assert told == seen[team] | in_sight(team)
            visible = [entry for entry in entries.values() if entry.racer.tile in in_sight(team)]
            assert racer.rows == {each.id: (*each.racer.position, each.seq) for each in visible}


def test_a_hunter_gives_its_team_no_sight_and_is_not_feared_by_it():
    sim, *racers = in_teams(course=FIELD, mode="minotaur")
    for racer in racers:
        racer.ready()
    sim.until("racing")
    sim.wait(100)
    hunter = racers[0]
    x, y, _ = hunter.rows[hunter.id]
    assert all(abs(a - x) <= 2 and abs(b - y) <= 2 for a, b, _ in hunter.rows.values())
