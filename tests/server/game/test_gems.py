"""A race with gems, and those whose clients do not know them."""

from datetime import UTC, datetime

from maze_shared.protocol import messages as m
from maze_shared.records.playback import find_fault
from maze_shared.records.replay import parse_replay, record, replay_bytes
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

HALL = course("$ SE $", seed=7)
CAN = {"can": ["gems"]}


def racing(**options):
    sim = SimulatedRoom(HALL, gems=2, **options)
    ann, old = sim.join("Ann", host=True, **CAN), sim.join("Old")
    ann.ready()
    assert sim.until("countdown") == 0
    sim.until("racing")
    return sim, ann, old


def test_gems_are_counted_for_everyone_kept_on_a_resume_and_replayed():
    sim, ann, _ = racing(fog=1)
    bob, blind, seeing = sim.join(**CAN), sim.watch(), sim.watch(host=True)
    ann.move("EEEUUU")
    sim.wait(1000)
    assert (blind.players[ann.id].gems, blind.players[bob.id].gems, blind.all(m.Tick)) == (1, 0, [])
    assert (seeing.last(m.Tick).held, bob.last(m.Tick).held, ann.all(m.Win)) == ([2], None, [])
    ann = sim.join(token=ann.welcome.token, **CAN)
    assert (ann.welcome.trail, ann.welcome.gems) == ("", [1])
    assert ann.last(m.Course).gems == [m.Spot(0, 0), m.Spot(5, 0)]
    ann.move("WWEEE", seq=7)
    sim.until("lobby")
    assert (ann.last(m.Results).standings[0].steps, ann.last(m.Results).shortest) == (11, 9)
    replay = record(sim.ended[0].race, HALL, datetime.now(UTC))
    assert find_fault(parse_replay(replay_bytes(replay))) is None


def test_a_client_that_lacks_gems_sits_out_is_told_once_a_race_and_then_races_again():
    sim, ann, old = racing(match=5)
    late = sim.join("Late")
    old.move("E", race=1)
    for _ in range(2):
        ann.move("WWEEEEEWW")
        assert sim.until("lobby") < 1000
        ann.ready()
        sim.until("racing")
    for member in (old, late):
        assert not {m.Course, m.Tick, m.Reveal, m.Win, m.Results} & set(member.kinds())
        assert {phase.phase for phase in member.all(m.Phase)} == {"lobby"}
        assert ["upgrade" in error.message for error in member.all(m.Error)] == [True] * 3
    assert [score.name for score in ann.last(m.Results).match.table] == ["Ann"]
    sim.course = course("S E")
    ann.configure(gems=0)
    ann.send(m.Stop())
    ann.send(m.Start())
    sim.until("racing")
    old.move("EE")
    sim.wait(500)
    assert (old.last(m.Win).winners, old.players[ann.id].gems) == ([old.id], None)


def test_a_lone_old_client_is_told_why_nothing_starts():
    sim = SimulatedRoom(HALL, gems=2)
    old = sim.join()
    old.ready()
    sim.wait(60_000)
    assert (sim.phase, len(old.all(m.Error))) == ("lobby", 1)
