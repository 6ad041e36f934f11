"""Random evenings of matches and parties, and what must not change their tables."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.protocol import messages as m
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

YARD = course("#######", "#S    #", "# # # #", "#    E#", "#######", seed=5)
# The last two are two people on one device.
PEOPLE = [("Ann", "a" * 22), ("Bob", "b" * 22), ("Cy", "c" * 22), ("Kit", "c" * 22)]
RUNS = ["EEEESS", "SSEEEE", "NEEEESS", "NNNNSSEEEE", "EEW", "N", ""]
TURNS = st.sampled_from([*RUNS, *RUNS[:4], "absent", "quits"])
RACES = st.lists(st.tuples(st.tuples(*[TURNS] * 4), st.integers(0, 2)), min_size=3, max_size=7)
ROOMS = st.sampled_from(
    [{"party": True}, {"match": 3}, {"match": 2, "head_starts": True, "bots": "dfs@3"}]
)


class Evening:
    """Ann is always there. `tables` has the match's table after each race."""

    def __init__(self, options, races, *, watched=False, twice=False, restarts=()):
        self.sim = SimulatedRoom(YARD, time_limit=4, grace=2, **options)
        self.twice = twice
        self.here = {}
        self.tables = []
        for number, (turns, finale) in enumerate(races):
            turns = ["EEEESS" if turns[0] in ("absent", "quits") else turns[0], *turns[1:]]
            if number in restarts:
                self.sim.restart()
                self.here = {who: self.join(who) for who in reversed(self.here)}
            if watched:
                self.sim.join("TV", role="watcher", secret=PEOPLE[number % 4][1])
            self.race(dict(enumerate(turns)), finale)

    def join(self, who):
        name, secret = PEOPLE[who]
        return self.sim.join(name, secret=secret)

    def send(self, member, message):
        for _ in range(2 if self.twice else 1):
            member.send(message)

    def race(self, turns, finale):
        sim = self.sim
        if turns[2] == "absent" and 3 not in self.here:  # or Kit would be the device's first
            turns[3] = "absent"
        sim.wait(50)
        for member in self.here.values():
            if member.last(m.Lobby).chooser == member.id:
                self.send(member, m.Choose(finale))
        for who, turn in turns.items():
            if turn == "absent" and who in self.here:
                self.here.pop(who).drop(for_good=True)
            elif turn != "absent" and who not in self.here:
                self.here[who] = self.join(who)
        for member in self.here.values():
            self.send(member, m.Ready(True))
        sim.until("racing")
        race = self.here[0].last(m.Phase).race
        for who, member in self.here.items():
            self.send(member, m.Move(race, 1, "EE" if turns[who] == "quits" else turns[who]))
        sim.wait(300)
        for who in [who for who in self.here if turns[who] == "quits"]:
            self.here.pop(who).drop(for_good=True)
        sim.until("lobby")
        self.tables.append(self.here[0].last(m.Results).match)


@settings(max_examples=25)
@given(ROOMS, RACES, st.sets(st.integers(1, 6), min_size=1))
@pytest.mark.slow
def test_watching_repeating_and_restarting_change_no_table(options, races, restarts):
    tables = Evening(options, races).tables
    assert Evening(options, races, watched=True).tables == tables
    assert Evening(options, races, twice=True).tables == tables
    assert Evening(options, races, restarts=restarts).tables == tables


@settings(max_examples=30)
@given(ROOMS, RACES)
def test_a_total_is_its_entry_and_its_gains_and_everyone_in_a_table_has_stepped(options, races):
    evening = Evening(options, races)
    before, stepped = {}, set()
    for table, ended in zip(evening.tables, evening.sim.ended, strict=True):
        if ended.match:
            stepped |= {entry.name for entry in ended.race.everyone() if entry.seq}
        entry = min(before.values(), default=0) if "party" in options else 0
        for row in table.table:
            assert row.points == before.get(row.name, entry) + row.gained
        before = {row.name: row.points for row in table.table}
        assert before.keys() <= stepped
        if table.race == table.of:
            before, stepped = {}, set()
