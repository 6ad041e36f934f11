"""Slower racers start further along, and such races stay out of ratings and best times."""

from datetime import UTC, datetime

import pytest

from maze_server.hosting.unsaved import Unsaved
from maze_shared.errors import BadInput
from maze_shared.protocol import messages as m
from maze_shared.replays.ghosts import ghost_course
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay, record, replay_bytes
from maze_shared.store.store import Store
from tests.support.mazes import course
from tests.support.modelled import Evening
from tests.support.simulated_room import SimulatedRoom

HALL = course("#" * 23, "#S" + " " * 19 + "E#", "#" * 23)
GEM_HALL = course("#" * 23, "#S  $      $   $     E#", "#" * 23)


def race(sim, steps):
    """Each racer takes its steps, after waiting so many ms."""
    for racer in steps:
        racer.ready()
    sim.until("racing")
    began = sim.now
    for racer, (wait_ms, route) in steps.items():
        sim.wait(began + wait_ms - sim.now)
        racer.move(route)
    sim.until("lobby")
    sim.wait(100)


def head_starts(member):
    return {row.name: row.head_start for row in member.players.values()}


def uneven(room_course=HALL, **options):
    sim = SimulatedRoom(room_course, head_starts=True, **options)
    fast, slow = sim.join("Fast", host=True, secret="f" * 22), sim.join("Slow", secret="s" * 22)
    race(sim, {fast: (0, "E" * 20), slow: (2350, "E" * 20)})  # 2 s, and 4 s
    return sim, fast, slow


def test_the_first_race_is_level_and_then_half_the_speed_runs_half_the_route():
    sim, fast, slow = uneven()
    assert (slow.last(m.CourseShown).start, slow.last(m.CourseShown).starts) == (m.Spot(1, 1), None)
    assert head_starts(fast) == {"Fast": None, "Slow": 50}
    race(sim, {fast: (0, "E" * 20), slow: (0, "U" + "E" * 10)})
    assert [racer.last(m.CourseShown).start.x for racer in (fast, slow)] == [1, 11]
    assert fast.last(m.CourseShown).starts == [m.StartRow(1, 1, 1), m.StartRow(2, 11, 1)]
    assert slow.last(m.Refused).reason == "no_trail"
    assert fast.wins()[-1] == ([slow.id], 1100)


def test_the_best_of_three_races_counts_and_a_newcomer_has_the_median():
    sim, fast, slow = uneven(grace=1)
    for _ in range(2):
        race(sim, {fast: (0, "E"), slow: (0, "E" * 11)})
        assert head_starts(fast)["Fast"] is None
    race(sim, {fast: (0, "E"), slow: (0, "E" * 11)})
    sim.join("New")
    sim.wait(100)
    assert head_starts(fast) == {"Fast": 75, "Slow": None, "New": 47}


def test_a_racer_holds_the_gems_before_its_start_and_comes_back_to_it():
    sim, fast, slow = uneven(GEM_HALL)
    fast.send(m.Start())
    sim.until("racing")
    assert (slow.last(m.CourseShown).held, fast.last(m.CourseShown).held) == ([0], None)
    slow.move("EE")
    sim.wait(300)
    slow = slow.resume()
    assert (slow.last(m.CourseShown).start.x, slow.welcome.trail) == (10, "EE")
    assert (slow.welcome.gems, slow.players[slow.id].head_start) == ([0, 1], 45)


def test_under_fog_nobody_is_shown_where_the_others_start():
    sim, fast, slow = uneven(fog=1)
    watcher = sim.watch()
    fast.send(m.Start())
    sim.until("racing")
    for member in (fast, slow, watcher):
        assert member.last(m.CourseShown).starts is member.last(m.CourseShown).shortest is None
    assert [each.last(m.CourseShown).start.x for each in (fast, slow, watcher)] == [1, 11, 1]


def test_the_host_can_assist_someone_who_has_no_speed_yet():
    sim = SimulatedRoom(HALL, head_starts=True, bots="dfs")
    host, child = sim.join("Host", host=True), sim.join("Child")
    for sender, id, why in ((child, child.id, "Only"), (host, 99, "Nobody"), (host, 1, "bots")):
        sender.send(m.Assist(id, True))
        assert why in sender.last(m.Error).message
    host.send(m.Assist(child.id, True))
    sim.wait(100)
    assert head_starts(host) == {"dfs": None, "Host": None, "Child": 50}
    race(sim, {host: (0, "E" * 20), child: (0, "E" * 10)})
    assert child.last(m.CourseShown).start.x == 11
    assert head_starts(host) == {"dfs": None, "Host": None, "Child": None}


def test_such_races_are_unrated_and_set_no_best_time_and_their_replays_are_checked(tmp_path):
    sim, fast, slow = uneven()
    race(sim, {fast: (0, "E" * 20), slow: (0, "E" * 11)})
    store = Store(tmp_path)
    for number, ended in enumerate(sim.ended):
        assert not Unsaved.of(f"r{number}", "main", ended, solo=False).save(store).ratings
    assert (store.wins(9), fast.last(m.Lobby).rated) == ([], False)
    assert fast.players[fast.id].provisional is None
    level, file = store.replay("r0"), store.replay("r1")
    assert (level[10], file[10], find_fault(parse_replay(file))) == (1, 3, None)
    with pytest.raises(BadInput, match="only a level race"):
        ghost_course(file)
    replay = record(sim.ended[1].race, HALL, datetime.now(UTC))
    replay.racers[1].start = m.Spot(19, 1)
    assert (
        find_fault(parse_replay(replay_bytes(replay))) == "Slow starts where the rules put nobody"
    )


@pytest.mark.parametrize(("options", "rated"), [({}, True), ({"rated": False}, False)])
def test_the_host_can_make_level_races_unrated(options, rated):
    sim = SimulatedRoom(HALL, **options)
    racers = [sim.join(secret=letter * 22) for letter in "ab"]
    race(sim, dict.fromkeys(racers, (0, "E" * 20)))
    assert [player.rated for player in sim.ended[0].who_raced.players] == [rated, rated]


def test_the_daily_is_always_level():
    sim, fast, _ = uneven()
    fast.configure(daily=True)
    sim.wait(100)
    assert head_starts(fast) == {"Fast": None, "Slow": None}


def test_modelled_players_of_mixed_skill_all_finish_and_several_win():
    evening = Evening(room={"head_starts": True})
    races = evening.play(12)[2:]
    assert sum(race.entries[6].time_ms is not None for race in races) >= 8
    assert len({race.winners()[0].id for race in races}) >= 3
