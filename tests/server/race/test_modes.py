"""Rush and Minotaur in a room: what each member is told."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_client.core.state import State
from maze_shared.protocol import messages as m
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

YARD = course(*("S        ", " # # # # ", "         ", " # # # # ", "        E"), seed=5)


def state_of(member):
    state = State()
    for message in member.heard:
        state.receive(message, 0)
        state.id = None  # it predicts nothing, since the test sends the steps
    return state


def scores(member):
    return {row.name: row.score for row in member.players.values()}


@pytest.mark.parametrize("bot", ["astar", "dfs", "floodfill", "planner"])
def test_house_bots_take_gems_that_were_shown_a_second_before(bot):
    sim = SimulatedRoom(YARD, mode="rush", time_limit=10, bots=f"{bot}@9")
    (ann,) = sim.race()
    zero, told = sim.now, len(ann.all(m.Gems))
    while sim.phase == "racing":
        sim.wait(50)
        for message in ann.all(m.Gems)[told:]:
            assert all(gem.live_ms - (sim.now - zero) >= 1000 for gem in message.added)
        told = len(ann.all(m.Gems))
    shown, (first, _) = ann.last(m.CourseShown), ann.last(m.Results).standings
    assert (shown.mode, shown.goals, first.name, first.place) == ("rush", [], bot, 1)
    assert first.score == sum(1 in row.ids for each in ann.all(m.Gems) for row in each.taken) > 3
    assert ann.last(m.Results).text == f"{bot} wins with a score of {first.score}"
    assert ann.wins() == [([1], 10_000)]


def test_a_resume_and_a_late_join_show_the_same_gems_and_scores():
    sim = SimulatedRoom(YARD, mode="rush", bots="astar@9")
    ann, bob = sim.race(2)
    sim.wait(6025)
    for member in (bob.resume(), sim.join("Late"), sim.watch()):
        assert state_of(member).race.gems.out == state_of(ann).race.gems.out != {}
        assert scores(member)["astar"] == scores(ann)["astar"] > 0


def hunter_of(member):
    return next(row.name for row in member.players.values() if row.minotaur)


def test_with_under_three_people_the_house_hunts_and_is_in_no_match():
    sim = SimulatedRoom(YARD, mode="minotaur", match=2, time_limit=30)
    ann, _ = sim.race(2)
    assert (hunter_of(ann), ann.last(m.CourseShown).fog) == ("Minotaur", 0)
    sim.until("lobby")
    assert {catch.id for catch in ann.all(m.Caught)} == {1, 2}
    assert "Minotaur" not in [row.name for row in ann.last(m.Results).match.table]


def test_people_take_turns_to_hunt_and_the_round_goes_on_if_the_hunter_leaves():
    sim = SimulatedRoom(YARD, mode="minotaur", time_limit=5)
    racers, hunters = [sim.join(name) for name in "ABC"], []
    for _ in range(4):
        for racer in racers:
            racer.ready()
        sim.until("racing")
        hunters.append(hunter_of(racers[1]))
        if len(hunters) == 4:
            racers[0].drop(for_good=True)
        assert sim.until("lobby") > 5000
    assert hunters == [*"ABCA"]
    assert "The Minotaur has left" in racers[1].notices()[-1]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.text("NESW", max_size=6), st.booleans()), max_size=12)
)
def test_the_hunter_is_sent_nothing_that_it_has_not_seen_and_a_watcher_no_place_at_all(script):
    sim = SimulatedRoom(YARD, mode="minotaur", bots="astar@9", fog=1)
    watcher, racers = sim.watch(), sim.race(3)
    race, seqs = sim.room.races.running.race, [1, 1, 1]
    hunter, stood = race.entries[racers[0].id].racer, set()
    assert hunter_of(watcher) == "Racer"
    for who, steps, resumes in script:
        racers[who].move(steps, seqs[who])
        seqs[who] += len(steps)
        for _ in range(14):
            stood.add(hunter.position)
            sim.wait(50)
        stood.add(hunter.position)
        racers[0] = racers[0].resume() if resumes else racers[0]
        known, (x, y) = state_of(racers[0]).race, hunter.position
        for tile in (*known.tiles.values(), *known.gems.tiles):
            a, b = race.maze.point(tile)
            assert max(abs(a - x), abs(b - y)) <= 1
        assert not known.starts
        assert not any(message.taken for message in racers[0].all(m.Gems))
    assert not {m.Tick, m.Gems, m.Reveal, m.Progress}.intersection(watcher.kinds())
    assert watcher.last(m.CourseShown).walls is watcher.last(m.CourseShown).starts is None
    assert watcher.all(m.Caught) == racers[1].all(m.Caught)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from("NESW")), min_size=30, max_size=80))
def test_in_a_rush_under_fog_nobody_learns_of_a_gem_or_a_taker_out_of_sight(script):
    field = course("S" + " " * 10, *[" " * 11] * 3, " " * 10 + "E", seed=3)
    sim = SimulatedRoom(field, mode="rush", fog=1, gems=8, time_limit=20, bots="astar@10")
    watcher, racers = sim.watch(), sim.race(3)
    entries = sim.room.races.running.race.entries
    sent = [0, 0, 0]
    tiles = {}  # of the gems, by number

    def check(racer):
        x, y = entries[racer.id].racer.position
        for message in racer.all(m.Gems):
            tiles.update((gem.gem, (gem.x, gem.y)) for gem in message.added)
            assert all(racer.id in taken.ids for taken in message.taken)
            for number in (*(gem.gem for gem in message.added), *(message.hidden or ())):
                assert max(abs(tiles[number][0] - x), abs(tiles[number][1] - y)) <= 1
        racer.heard = [racer.welcome, racer.last(m.Phase)]

    for who, step in script:
        racers[who].move(step, seq=sent[who] + 1)
        sent[who] += 1
        for racer in racers:
            check(racer)
        for _ in range(4):
            sim.wait(50)
            for racer in racers:
                check(racer)
    assert not watcher.all(m.Gems)
    assert "Minotaur" not in watcher.last(m.CourseShown).words.blind


def test_a_house_bot_finds_gems_in_fog():
    field = course("S" + " " * 10, *[" " * 11] * 3, " " * 10 + "E", seed=3)
    sim = SimulatedRoom(field, mode="rush", fog=1, gems=4, time_limit=30, bots="astar@10")
    (racer,) = sim.race()
    sim.until("lobby")
    assert racer.last(m.Results).standings[0].score >= 8


def test_each_role_has_its_own_card_and_words_even_with_no_fog():
    sim = SimulatedRoom(mode="minotaur", fog=0)
    watcher, (hunter, prey, _) = sim.watch(), sim.race(3)
    assert "keep away" not in hunter.last(m.Lobby).round.text
    cards = [member.last(m.CourseShown).round for member in (hunter, prey, watcher)]
    assert cards[0] == m.Round("You are the Minotaur", "Run into the others to steal their gems.")
    assert ("keep away" in cards[1].text, cards[2].text) == (True, hunter.last(m.Lobby).round.text)
    words = [member.last(m.CourseShown).words for member in (hunter, prey)]
    assert [each.hunter_near for each in words] == ["", "The Minotaur is near!"]


def test_a_hunter_who_quits_comes_back_as_prey_and_nobody_has_escaped_it():
    sim = SimulatedRoom(mode="minotaur", match=1, time_limit=5)
    hunter = sim.join("A", secret="a" * 22)
    hunter.ready()
    others = sim.race(2)
    for racer in (hunter, *others):
        racer.move("N")
    sim.wait(200)
    hunter.drop(for_good=True)
    back = sim.join("A", secret="a" * 22)
    sim.until("lobby")
    assert not back.players[back.id].minotaur
    assert "Escape artist" not in {row.award.title for row in back.last(m.Results).match.table}


def test_in_an_expedition_a_team_is_told_of_its_own_gems_alone_and_again_on_a_resume():
    sim = SimulatedRoom(course("$ S E $"), mode="expedition", teams=2)
    watcher, host = sim.watch(), sim.watch(host=True)
    taker, rival, mate, _ = sim.race(4)
    taker.move("WW")
    sim.wait(500)
    told = [m.Gems([], [m.GemTaken(0, [taker.id], 200)])]
    heard = [member.all(m.Gems) for member in (mate, mate.resume(), host, rival, watcher)]
    assert heard == [told, told, told, [], []]
    assert (watcher.players[taker.id].took, watcher.players[mate.id].gems) == (1, 1)


def test_house_bots_finish_an_expedition_beside_someone_who_stops():
    field = course("$     $", "   S   ", "$  E  $")
    sim = SimulatedRoom(field, mode="expedition", bots="astar@10,floodfill@10")
    (racer,) = sim.race()
    racer.move("N")
    assert sim.until("lobby") < 10_000
    assert racer.last(m.Results).text.startswith("Everyone is home in ")
    assert racer.last(m.Summary).text.startswith("You took 0 gems, and your team was home in ")
