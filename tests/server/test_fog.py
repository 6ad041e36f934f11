"""What each audience is told of a race in fog."""

from hypothesis import given
from hypothesis import strategies as st

from maze_shared.mazes.grid import UNSEEN, Course, pack_bits
from maze_shared.mazes.plan import Plan
from maze_shared.options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import chart
from maze_shared.rules.step import Racer
from tests.rig.mazes import course
from tests.server.stage import Stage

TUNNEL = course("########", "#S    E#", "########", seed=7)
WALLS = pack_bits(TUNNEL.maze.tiles)


def revealed(visitor):
    return {tile for reveal in visitor.all(m.Reveal) for tile in reveal.floor + reveal.wall}


def test_tiles_are_revealed_once_and_as_the_step_is_applied():
    stage = Stage(TUNNEL, fog=1, speed=7)
    (ann,) = stage.race()
    assert ann.last(m.Course).walls is None
    ann.move("EUE")
    stage.wait(142)
    assert ann.all(m.Reveal) == [m.Reveal([9, 10], [0, 1, 2, 8, 16, 17, 18])]
    stage.wait(1)
    assert ann.all(m.Reveal)[1:] == [m.Reveal([11], [3, 19])]
    stage.wait(1000)
    assert len(ann.all(m.Reveal)) == 2


def test_a_peer_is_seen_only_while_it_is_near_even_by_a_finisher_or_the_host():
    stage = Stage(TUNNEL, fog=1)
    host = stage.join(host=True)
    host.ready()
    (bob,) = stage.race()
    host.move("EEEEE")
    stage.wait(100)
    assert bob.rows == host.rows == {1: (2, 1, 1), 2: (1, 1, 0)}
    stage.wait(1000)
    bob.move("E")
    stage.wait(100)
    assert (host.rows, bob.rows) == ({1: (6, 1, 5)}, {2: (2, 1, 1)})
    assert host.last(m.Course).walls is None


def test_a_racer_in_a_crowd_sees_itself_and_sixteen_peers():
    racers = Stage(TUNNEL, fog=2).race(30)
    assert all(len(racer.rows) == 17 and racer.id in racer.rows for racer in racers)


def test_a_peer_who_leaves_is_hidden():
    stage = Stage(TUNNEL, fog=1)
    ann, bob = stage.race(2)
    bob.drop(for_good=True)
    stage.wait(50)
    assert ann.last(m.Tick) == m.Tick([], [2])


def test_a_resume_restores_what_was_explored_even_while_away():
    stage = Stage(TUNNEL, fog=1)
    (ann,) = stage.race()
    ann.move("EEU")
    ann.drop()
    stage.wait(1000)
    back = ann.resume()
    told = back.last(m.Course)
    tiles = chart(8, 3, told.start, told.goals, told.walls, told.known).tiles
    assert list(tiles) == [k if n % 8 < 5 else UNSEEN for n, k in enumerate(TUNNEL.maze.tiles)]
    assert back.rows == {1: (2, 1, 3)}


def test_a_watcher_sees_through_fog_only_with_the_key():
    stage = Stage(TUNNEL, fog=1)
    watchers = [(stage.watch(), stage.watch(host=True))]
    ann, _ = stage.race(2)
    watchers.append((stage.watch(), stage.watch(host=True)))
    ann.move("EEEEE")
    stage.wait(1000)
    for keyless, host in watchers:
        assert (keyless.last(m.Course).walls, keyless.rows, revealed(keyless)) == (None, {}, set())
        assert (keyless.last(m.Error).code, keyless.players[1].place) == ("not_allowed", 1)
        assert (host.last(m.Course).walls, host.all(m.Error)) == (WALLS, [])
        assert host.rows == {1: (6, 1, 5), 2: (1, 1, 0)}


def test_the_end_lifts_the_fog_and_the_next_race_brings_it_back():
    stage = Stage(TUNNEL, fog=1, grace=0)
    watcher = stage.watch()
    ann, bob = stage.race(2)
    ann.move("EEEEE")
    stage.until("lobby")
    for visitor in (ann, bob, watcher):
        assert visitor.kinds()[-4:] == [m.Course, m.Tick, m.Results, m.Phase]
        assert visitor.last(m.Course).walls == WALLS
        assert visitor.rows == {1: (6, 1, 5), 2: (1, 1, 0)}
    ann.ready()
    stage.until("racing")
    assert (ann.last(m.Course).race, ann.last(m.Course).walls) == (2, None)


def explore(course, fog, script):
    """Follow a script in fog. Return all that was sent meanwhile, and the tiles looked at."""
    stage = Stage(course, fog=fog, speed=50, time_limit=3)
    visitors = [stage.watch()]
    racer, idler = stage.race(2)
    visitors += idler, racer
    seq, looked = 1, set()
    for steps, wait_ms, resumes in script:
        racer.move(steps, seq)
        seq += len(steps)
        stage.wait(wait_ms)
        if resumes:
            racer = racer.resume()
            visitors += racer, stage.watch()
            seq = racer.welcome.seq + 1
    # Where it looked comes from its own steps, so that a reveal too many cannot excuse itself.
    heard = [list(visitor.heard) for visitor in visitors]
    racer.resume()
    stage.until("lobby")
    for tile in trodden(course.maze, stage.ended[0].race.entries[1].steps.decode()):
        x, y = course.maze.point(tile)
        near = range(-fog, fog + 1)
        looked |= {course.maze.tile_at(x + dx, y + dy) for dx in near for dy in near}
    return heard, looked


def trodden(maze, steps):
    racer = Racer(maze)
    yield racer.tile
    for step in steps:
        racer.take(step)
        yield racer.tile


@given(
    seed=st.integers(0, 1000),
    fog=st.integers(1, 3),
    script=st.lists(
        st.tuples(st.text("NESWU", max_size=20), st.integers(0, 400), st.booleans()), max_size=6
    ),
)
def test_nothing_sent_depends_on_tiles_that_the_racer_has_not_looked_at(seed, fog, script):
    one = Plan.of(RaceOptions(size=(15, 15), loops=1, start="centre")).course(seed)
    heard, looked = explore(one, fog, script)
    tiles = bytes(kind ^ (tile not in looked) for tile, kind in enumerate(one.maze.tiles))
    other = Course(one.maze.with_tiles(tiles), one.shortest + 1, seed + 1)
    assert tiles != one.maze.tiles
    assert explore(other, fog, script)[0] == heard
