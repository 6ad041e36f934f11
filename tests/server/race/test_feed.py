"""What each audience is told of a race in fog."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_shared.mazes.course import Course
from maze_shared.mazes.grid import UNSEEN, pack_bits
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import RaceOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import known_maze
from maze_shared.rules.step import Racer
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

TUNNEL = course("########", "#S    E#", "########", seed=7)
WALLS = pack_bits(TUNNEL.maze.tiles)


def revealed(member):
    return {tile for reveal in member.all(m.Reveal) for tile in reveal.floor + reveal.wall}


def test_tiles_are_revealed_once_and_as_the_step_is_applied():
    sim = SimulatedRoom(TUNNEL, fog=1, speed=7)
    (ann,) = sim.race()
    assert ann.last(m.CourseShown).walls is None
    ann.move("EUE")
    sim.wait(142)
    assert ann.all(m.Reveal) == [m.Reveal([9, 10], [0, 1, 2, 8, 16, 17, 18])]
    sim.wait(1)
    assert ann.all(m.Reveal)[1:] == [m.Reveal([11], [3, 19])]
    sim.wait(1000)
    assert len(ann.all(m.Reveal)) == 2


def test_a_step_that_is_due_reveals_its_tiles_with_no_wait_for_a_tick():
    sim = SimulatedRoom(TUNNEL, fog=1)
    (ann,) = sim.race()
    sim.wait(510)
    ann.move("E")
    assert ann.last(m.Reveal) == m.Reveal([11], [3, 19])


@pytest.mark.parametrize(
    ("racers", "fog", "speed", "wait_ms"),
    [(31, 2, 20, 0), (32, 2, 20, 15), (32, 1, 20, 0), (32, 2, 50, 0)],
)
def test_a_crowd_that_sees_ahead_is_answered_twice_a_tick(racers, fog, speed, wait_ms):
    sim = SimulatedRoom(TUNNEL, fog=fog, speed=speed)
    ann, *_ = sim.race(racers)
    sim.wait(510)
    ann.move("E")
    moved_ms = sim.now
    while len(ann.all(m.Reveal)) < 2:
        sim.wait(1)
    assert (sim.now - moved_ms, not sim.room.races.running.answers_each_step) == (
        wait_ms,
        wait_ms > 0,
    )


def test_steps_between_ticks_share_one_tick():
    sim = SimulatedRoom(TUNNEL, fog=1, speed=100)
    (ann,) = sim.race()
    ann.move("EEEE")
    ann.heard.clear()
    sim.wait(50)
    assert ann.all(m.Tick) == [m.Tick([m.Row(1, 5, 1, 4)])]


def test_a_peer_is_seen_only_while_it_is_near_even_by_a_finisher_or_the_host():
    sim = SimulatedRoom(TUNNEL, fog=1)
    host = sim.join(host=True)
    host.ready()
    (bob,) = sim.race()
    host.move("EEEEE")
    sim.wait(100)
    assert bob.rows == host.rows == {1: (2, 1, 1), 2: (1, 1, 0)}
    sim.wait(1000)
    bob.move("E")
    sim.wait(100)
    assert (host.rows, bob.rows) == ({1: (6, 1, 5)}, {2: (2, 1, 1)})
    assert host.last(m.CourseShown).walls is None


def test_a_racer_in_a_crowd_sees_itself_and_sixteen_peers():
    racers = SimulatedRoom(TUNNEL, fog=2).race(30)
    assert all(len(racer.rows) == 17 and racer.id in racer.rows for racer in racers)


def test_a_peer_who_leaves_is_hidden():
    sim = SimulatedRoom(TUNNEL, fog=1)
    ann, bob = sim.race(2)
    bob.drop(for_good=True)
    sim.wait(50)
    assert ann.last(m.Tick) == m.Tick([], [2])


def test_a_racer_who_resumes_is_shown_the_peers_that_have_not_moved():
    sim = SimulatedRoom(TUNNEL, fog=1)
    ann, _ = sim.race(2)
    back = ann.resume()
    assert (back.rows, back.all(m.Error)) == ({1: (1, 1, 0), 2: (1, 1, 0)}, [])


def test_a_racer_who_was_away_at_the_end_is_shown_the_whole_maze():
    sim = SimulatedRoom(TUNNEL, fog=1, time_limit=1)
    (ann,) = sim.race()
    ann.drop()
    sim.until("lobby")
    told = ann.resume().last(m.CourseShown)
    assert (told.walls, told.known) == (WALLS, None)


def test_a_resume_restores_what_was_explored_even_while_away():
    sim = SimulatedRoom(TUNNEL, fog=1)
    (ann,) = sim.race()
    ann.move("EEU")
    ann.drop()
    sim.wait(1000)
    back = ann.resume()
    told = back.last(m.CourseShown)
    tiles = known_maze(8, 3, told.start, told.goals, told.walls, told.known).tiles
    assert list(tiles) == [k if n % 8 < 5 else UNSEEN for n, k in enumerate(TUNNEL.maze.tiles)]
    assert back.rows == {1: (2, 1, 3)}


def test_a_watcher_sees_through_fog_only_with_the_key():
    sim = SimulatedRoom(TUNNEL, fog=1)
    watchers = [(sim.watch(), sim.watch(host=True))]
    ann, _ = sim.race(2)
    watchers.append((sim.watch(), sim.watch(host=True)))
    ann.move("EEEEE")
    sim.wait(1000)
    for keyless, host in watchers:
        assert (keyless.last(m.CourseShown).walls, keyless.rows, revealed(keyless)) == (
            None,
            {},
            set(),
        )
        assert (keyless.last(m.Error).code, keyless.players[1].place) == ("not_allowed", 1)
        assert (host.last(m.CourseShown).walls, host.all(m.Error)) == (WALLS, [])
        assert host.rows == {1: (6, 1, 5), 2: (1, 1, 0)}


def test_the_end_lifts_the_fog_and_the_next_race_brings_it_back():
    sim = SimulatedRoom(TUNNEL, fog=1, grace=0)
    watcher = sim.watch()
    ann, bob = sim.race(2)
    ann.move("EEEEE")
    sim.until("lobby")
    for member in (ann, bob, watcher):
        assert list(map(type, member.of_the_race()[-4:])) == [
            m.CourseShown,
            m.Tick,
            m.Results,
            m.Phase,
        ]
        assert member.last(m.CourseShown).walls == WALLS
        assert member.rows == {1: (6, 1, 5), 2: (1, 1, 0)}
    ann.ready()
    sim.until("racing")
    assert (ann.last(m.CourseShown).race, ann.last(m.CourseShown).walls) == (2, None)


def explore(course, fog, script):
    """Follow a script in fog. Return all that was sent meanwhile, and the tiles looked at."""
    sim = SimulatedRoom(course, fog=fog, speed=50, time_limit=3)
    members = [sim.watch()]
    racer, idler = sim.race(2)
    members += idler, racer
    seq, looked = 1, set()
    for steps, wait_ms, resumes in script:
        racer.move(steps, seq)
        seq += len(steps)
        sim.wait(wait_ms)
        if resumes:
            racer = racer.resume()
            members += racer, sim.watch()
            seq = racer.welcome.seq + 1
    # Where it looked comes from its own steps, so that a reveal too many cannot excuse itself.
    heard = [list(member.heard) for member in members]
    racer.resume()
    sim.until("lobby")
    for tile in on_trail(course.maze, sim.ended[0].race.entries[1].steps.decode()):
        x, y = course.maze.point(tile)
        near = range(-fog, fog + 1)
        looked |= {course.maze.tile_at(x + dx, y + dy) for dx in near for dy in near}
    return heard, looked


def on_trail(maze, steps):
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
    one = CourseFactory.of(RaceOptions(size=(15, 15), loops=1, start="centre")).course(seed)
    heard, looked = explore(one, fog, script)
    tiles = bytes(kind ^ (tile not in looked) for tile, kind in enumerate(one.maze.tiles))
    other = Course(one.maze.with_tiles(tiles), seed + 1, one.routes, [*one.route, 0])
    assert tiles != one.maze.tiles
    assert explore(other, fog, script)[0] == heard
