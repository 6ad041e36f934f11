"""Each person gets an award that is true of their own races."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from maze_server.game.awards import Feats, awards
from maze_shared.protocol import messages as m
from tests.server.game.test_match import run
from tests.support.simulated_room import SimulatedRoom


def test_the_last_results_of_a_match_have_awards_for_people_alone():
    sim = SimulatedRoom(match=2, grace=2, bots="dfs@1")
    a, b, c, d = map(sim.join, "ABCD")
    run(sim, {a: "EEE", b: "EWEWEWEWEEE", c: "N", d: ""})
    assert not any(row.award for row in a.last(m.Results).match.table)
    run(sim, {a: "NEEE", b: "NNNNNNNNNNEEE", c: "EEE", d: ""})
    assert {row.name: row.award for row in a.last(m.Results).match.table} == {
        "A": m.Award("Photo finish", "Crossed the line 0.10 s from a rival."),
        "B": m.Award("Longest detour", "Went exploring for 10 steps in one race."),
        "C": m.Award("Most improved", "Came 4th in their first race, and 1st in their last."),
        "D": m.Award("Good sport", "Lined up for 2 races."),
        "dfs": None,
    }


FEATS = st.builds(
    Feats,
    st.dictionaries(st.sampled_from(["steps", "wins", "gems"]), st.integers(0, 2)).map(Counter),
    st.lists(st.integers(1, 3), max_size=2),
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
