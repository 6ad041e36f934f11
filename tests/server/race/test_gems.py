"""A race with gems."""

from datetime import UTC, datetime

from maze_shared.protocol import messages as m
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay, record, replay_bytes
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

HALL = course("$ SE $", seed=7)


def test_gems_are_counted_for_everyone_kept_on_a_resume_and_replayed():
    sim = SimulatedRoom(HALL, gems=2, fog=1)
    (ann,) = sim.race()
    bob, blind, seeing = sim.join(), sim.watch(), sim.watch(host=True)
    ann.move("EEEUUU")
    sim.wait(1000)
    assert (blind.players[ann.id].gems, blind.players[bob.id].gems, blind.all(m.Tick)) == (1, 0, [])
    assert (seeing.last(m.Tick).held, bob.last(m.Tick).held, ann.all(m.Win)) == ([2], None, [])
    ann = sim.join(token=ann.welcome.token)
    assert (ann.welcome.trail, ann.welcome.gems) == ("", [1])
    assert ann.last(m.CourseShown).gems == [m.Spot(0, 0), m.Spot(5, 0)]
    ann.move("WWEEE", seq=7)
    sim.until("lobby")
    assert (ann.last(m.Results).standings[0].steps, ann.last(m.Results).shortest) == (11, 9)
    replay = record(sim.ended[0].race, HALL, datetime.now(UTC))
    assert find_fault(parse_replay(replay_bytes(replay))) is None
