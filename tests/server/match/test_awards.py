"""Each person gets an award that is true of their own races."""

from hypothesis import given
from hypothesis import strategies as st

from maze_server.match.awards import _GEM, _STEP, _WIN, Doings, awards
from maze_shared.protocol import messages as m
from tests.server.match.test_match import run
from tests.support.simulated_room import SimulatedRoom


def test_the_last_results_of_a_match_have_awards_for_people_alone():
    sim = SimulatedRoom(match=2, grace=2, bots="dfs@1")
    a, b, c, d = map(sim.join, "ABCD")
    run(sim, {a: "EEE", b: "EWEWEWEWEEE", c: "N", d: ""})
    assert not any(row.award for row in a.last(m.Results).match.table)
    run(sim, {a: "NEEE", b: "NNNNNNNNNNEEE", c: "EEE", d: ""})
    assert {row.name: row.award for row in a.last(m.Results).match.table} == {
        "A": m.Award("Front runner", "Won 1 round."),
        "B": m.Award("Longest detour", "Went exploring for 10 steps in one race."),
        "C": m.Award("Most improved", "Came 4th in their first race, and 1st in their last."),
        "dfs": None,
    }


def test_someone_who_won_every_race_is_told_so_however_far_they_wandered():
    sim = SimulatedRoom(match=2, grace=2)
    a, b = map(sim.join, "AB")
    for _ in range(2):
        run(sim, {a: "EWEWEEE", b: "E"})
    assert a.last(m.Results).match.table[0].award == m.Award("Front runner", "Won 2 rounds.")


FEATS = st.builds(
    Doings,
    st.dictionaries(st.sampled_from([_STEP, _WIN, _GEM]), st.integers(1, 2)).map(
        lambda feats: list(feats.items())
    ),
    st.lists(st.integers(1, 3), min_size=1, max_size=2),
    st.integers(0, 2),
    st.none(),
)


@given(st.lists(FEATS, max_size=40))
def test_everyone_has_one_and_up_to_eight_have_different_ones(everyone):
    people = {str(number): feats for number, feats in enumerate(everyone)}
    given_out = awards(people)
    assert given_out.keys() == people.keys()
    assert len(people) > 8 or len({award.title for award in given_out.values()}) == len(people)
    for who, award in given_out.items():
        if award.title == "Longest detour":
            assert people[who].longest_detour == max(each.longest_detour for each in everyone) > 0
