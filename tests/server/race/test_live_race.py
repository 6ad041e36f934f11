"""One race in a room: steps, places, the end, and the order in which they are told."""

from datetime import UTC, datetime

import pytest

from maze_shared.protocol import messages as m
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import record
from tests.support.simulated_room import SimulatedRoom


def places(member):
    return [(row.id, row.place, row.time_ms) for row in member.last(m.Results).standings]


def first_told(member, row):
    """The index of the first tick that held this row."""
    ticks = [(n, tick) for n, tick in enumerate(member.heard) if isinstance(tick, m.Tick)]
    return next(n for n, tick in ticks if row in tick.racers)


@pytest.mark.parametrize(
    ("speed", "sent_ms", "time_ms"),
    [(10, -900, 300), (10, 0, 300), (7, 0, 429), (1000, 0, 3), (10, 280, 300), (10, 1000, 1000)],
)
def test_a_burst_of_steps_buys_no_speed(speed, sent_ms, time_ms):
    sim = SimulatedRoom(speed=speed)
    ann = sim.join()
    ann.ready()
    sim.until("countdown")
    sim.wait(1000 + sent_ms)
    ann.move("EEE")
    sim.until("lobby")
    assert ann.wins() == [([1], time_ms)]


def test_a_refused_step_costs_its_turn_and_is_told_before_its_tick():
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    ann.move("UNEEE")
    sim.wait(600)
    assert ann.all(m.Refused) == [m.Refused(1, 1, "no_trail"), m.Refused(1, 2, "wall")]
    for refused in ann.all(m.Refused):
        assert ann.heard.index(refused) < first_told(ann, m.Row(1, 1, 1, refused.seq))
    assert (ann.last(m.Win).time_ms, bob.all(m.Refused)) == (500, [])


def test_steps_outside_the_present_race_are_dropped_whole():
    sim = SimulatedRoom()
    ann = sim.join()
    ann.move("E", race=0)
    ann.ready()
    sim.until("racing")
    ann.move("EE", race=2)
    sim.wait(500)
    assert ann.all(m.Refused) == [m.Refused(0, 1, "not_racing"), m.Refused(2, 1, "not_racing")]
    assert ann.rows == {1: (1, 1, 0)}


def test_a_step_that_comes_after_the_results_is_refused():
    sim = SimulatedRoom(time_limit=1)
    (ann,) = sim.race()
    sim.until("lobby")
    ann.move("E")
    assert ann.all(m.Refused) == [m.Refused(1, 1, "not_racing")]


def test_one_who_came_while_the_race_was_being_stored_cannot_step_in_it():
    sim = SimulatedRoom(time_limit=1)
    sim.storing = True
    sim.race()
    sim.wait(2000)
    bob = sim.join()
    bob.move("E")
    assert bob.all(m.Refused) == [m.Refused(1, 1, "not_racing")]


def test_resending_is_safe():
    sim = SimulatedRoom()
    (ann,) = sim.race()
    for seq, steps in [(1, "E"), (1, "EU"), (2, "UE"), (1, "E"), (4, "")]:
        ann.move(steps, seq)
        sim.wait(70)
    sim.wait(1000)
    assert ann.rows == {1: (2, 1, 3)}


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ([(2, "E")], "bad_message"),
        ([(1, "U" * 1024)], None),
        ([(1, "U" * 1024), (1, "U" * 1024)], None),
        ([(1, "U" * 1024), (1025, "U")], "flood"),
    ],
)
def test_a_gap_or_too_many_waiting_steps_cost_the_seat(moves, code):
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    for seq, steps in moves:
        ann.move(steps, seq)
    sim.wait(100)
    assert (ann.dismissed, ann.id in bob.players) == (code, not code)


def test_steps_that_are_due_but_wait_for_a_tick_are_no_flood():
    sim = SimulatedRoom(speed=1000)
    (ann,) = sim.race()
    ann.move("U" * 1024)
    sim.wait(30)
    ann.move("U" * 30, seq=1025)
    assert ann.dismissed is None


def test_a_finishers_remaining_steps_are_dropped():
    sim = SimulatedRoom()
    ann, _ = sim.race(2)
    ann.move("EEEWW")
    sim.wait(1000)
    ann.move("W", seq=6)
    sim.wait(1000)
    assert (ann.rows[1], ann.dismissed) == ((4, 1, 3), None)


def test_thirty_racers_who_step_together_share_the_win_on_every_screen():
    sim = SimulatedRoom()
    *level, late = sim.race(31)
    for racer in reversed(level):
        racer.move("EEE")
    late.move("NEEE")
    sim.until("lobby")
    ids = [racer.id for racer in level]
    for racer in (*level, late):
        assert racer.wins() == [(ids, 300)]
        assert places(racer) == [*((id, 1, 300) for id in ids), (31, 31, 400)]
        assert [(row.place, row.wins) for row in racer.players.values()] == [(1, 1)] * 30 + [
            (31, 0)
        ]


@pytest.mark.parametrize(
    ("names", "said"),
    [("A", "A wins"), ("ABCDE", "A, B, C, D, E win"), ("ABCDEF", "E and more win")],
)
def test_the_log_names_the_first_five_winners(names, said):
    sim = SimulatedRoom()
    racers = [sim.join(name) for name in names]
    sim.watch(host=True).send(m.Start())
    sim.until("racing")
    for racer in racers:
        racer.move("EEE")
    sim.until("lobby")
    assert sim.log[-1].endswith(f"{said} race 1 in 0.300 s")


def test_the_win_waits_for_the_rest_of_its_millisecond():
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    ann.move("EEE")
    bob.move("EE")
    sim.wait(300)
    bob.move("E", seq=3)
    sim.until("lobby")
    assert ann.wins() == [([1, 2], 300)]


def test_a_crowd_gets_128_rows_a_tick_and_the_longest_waiting_go_first():
    sim = SimulatedRoom(speed=20)
    watcher = sim.watch()
    racers = sim.race(200)
    watcher.heard.clear()
    for racer in racers:
        racer.move("EU" * 2)
    sim.wait(100)
    first, second = ([row.id for row in tick.racers] for tick in watcher.all(m.Tick))
    assert (first, second) == ([*range(1, 129)], [*range(129, 201), *range(1, 57)])
    sim.wait(400)
    assert watcher.rows == {racer.id: (1, 1, 4) for racer in racers}


def test_even_in_a_crowd_last_rows_come_before_the_win_and_the_results():
    sim = SimulatedRoom(speed=1000, grace=0.06)
    watcher = sim.watch()
    *others, winner = sim.race(200)
    for racer in others:
        racer.move("U" * 70)
    winner.move("EEE")
    sim.until("lobby")
    assert first_told(watcher, m.Row(200, 4, 1, 3)) < watcher.kinds().index(m.Win)
    assert list(map(type, watcher.of_the_race()[-3:])) == [m.Tick, m.Results, m.Phase]
    assert watcher.rows == {racer.id: (1, 1, 63) for racer in others} | {200: (4, 1, 3)}
    assert max(len(tick.racers) for tick in watcher.all(m.Tick)) == 128


def test_no_tick_is_sent_when_nothing_moved():
    sim = SimulatedRoom()
    ann, _ = sim.race(2)
    ann.move("E")
    sim.wait(4000)
    assert ann.all(m.Tick)[1:] == [m.Tick([m.Row(1, 2, 1, 1)])]


def test_the_phase_is_told_again_only_when_the_win_brings_the_end_forward():
    sim = SimulatedRoom(grace=2)
    ann, bob = sim.race(2)
    bob.heard.clear()
    ann.move("EEE")
    sim.wait(2000)
    assert [(phase.phase, phase.ends_ms) for phase in bob.all(m.Phase)] == [("racing", 2300)]


def test_the_others_get_the_grace_period():
    sim = SimulatedRoom(grace=2)
    ann, bob = sim.race(2)
    ann.move("EEE")
    bob.move("E")
    sim.wait(400)
    assert bob.last(m.Phase).ends_ms == 2300
    assert 1900 <= sim.until("lobby") <= 1950
    standings = [
        m.Standing(1, "Racer", 3, 1, 300, progress=100),
        m.Standing(2, "Racer 2", 1, progress=33),
    ]
    results = m.Results(1, standings, 3, 7, "replay-id", text="Racer wins in 0.300 s")
    results.trails = [
        m.TrailShown(1, m.Spot(1, 1), "EEE", [0] * 7 + [1] * 8 + [2] * 8 + [3]),
        m.TrailShown(2, m.Spot(1, 1), "E", [0] * 7 + [1] * 17),
    ]
    assert bob.of_the_race()[-2:] == [results, m.Phase("lobby", 1, 0)]


@pytest.mark.parametrize(("limit", "standing"), [(0.3, (1, 1, 300)), (0.299, (1, None, None))])
def test_the_time_limit_is_exact(limit, standing):
    sim = SimulatedRoom(time_limit=limit)
    (ann,) = sim.race()
    ann.move("EEE")
    sim.until("lobby")
    assert (places(ann), bool(ann.all(m.Win))) == ([standing], bool(standing[1]))


def test_a_late_joiner_starts_at_the_start_on_the_running_clock():
    sim = SimulatedRoom()
    (ann,) = sim.race()
    ann.move("E")
    sim.wait(2000)
    bob = sim.join()
    assert bob.kinds() == [m.Welcome, m.Players, m.Lobby, m.CourseShown, m.Tick, m.Phase]
    assert (bob.rows, bob.last(m.Phase).clock_ms) == ({1: (2, 1, 1), 2: (1, 1, 0)}, 2000)
    bob.move("EEE")
    sim.wait(200)
    assert ann.wins() == [([2], 2000)]


def test_a_step_read_together_with_its_hello_does_not_count_before_the_join():
    sim = SimulatedRoom()
    sim.race()
    sim.wait(2000)
    bob = sim.join()
    sim.dispatch(sim.room.receive(bob, m.Move(1, 1, "EEE"), sim.now - 1))
    sim.until("lobby")
    ended = sim.ended[0]
    assert find_fault(record(ended.race, ended.plan.course, datetime.now(UTC))) is None


def test_one_who_joins_after_the_win_is_told_of_it_and_delays_nothing():
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    ann.move("EEE")
    sim.wait(1000)
    assert sim.join().wins() == [([1], 300)]
    bob.move("EEE")
    assert sim.until("lobby") <= 100


def test_a_finisher_who_leaves_keeps_the_place_and_a_quitter_is_not_waited_for():
    sim = SimulatedRoom()
    watcher = sim.watch()
    ann, bob = sim.race(2)
    ann.move("EEE")
    sim.wait(300)
    ann.drop(for_good=True)
    bob.drop(for_good=True)
    assert sim.until("lobby") <= 100
    assert (places(watcher), watcher.last(m.Win).winners) == ([(1, 1, 300)], [1])


def test_a_newcomer_is_shown_a_finisher_who_left_but_not_a_quitter():
    sim = SimulatedRoom()
    ann, bob, _ = sim.race(3)
    ann.move("EEE")
    sim.wait(400)
    ann.drop(for_good=True)
    bob.drop(for_good=True)
    assert sim.watch().rows == {1: (4, 1, 3), 3: (1, 1, 0)}


def test_a_racer_who_steps_and_leaves_within_a_tick_is_left_out_of_it():
    sim = SimulatedRoom(speed=100)
    ann, bob = sim.race(2)
    bob.heard.clear()
    ann.move("E")
    sim.wait(20)
    ann.drop(for_good=True)
    sim.wait(100)
    assert (bob.of_the_race(), bob.last(m.Players).left) == ([], [1])


@pytest.mark.parametrize("kicked", [False, True])
def test_a_finish_counts_though_its_racer_is_gone_before_the_next_tick(kicked):
    sim = SimulatedRoom(speed=7)
    host = sim.watch(host=True)
    (ann,) = sim.race()
    ann.move("EEE")
    sim.wait(430)
    if kicked:
        host.send(m.Kick(ann.id))
    else:
        ann.drop(for_good=True)
    sim.until("lobby")
    assert places(host) == [(1, 1, 429)]


def test_a_racer_who_leaves_after_the_end_stays_in_the_results():
    sim = SimulatedRoom(time_limit=1)
    sim.storing = True
    ann, bob = sim.race(2)
    sim.wait(2000)
    bob.drop(for_good=True)
    sim.finish_saving()
    assert places(ann) == [(1, None, None), (2, None, None)]


def test_a_countdown_that_everyone_leaves_is_called_off():
    sim = SimulatedRoom(countdown=10)
    watcher, ann = sim.watch(), sim.join()
    ann.ready()
    sim.until("countdown")
    ann.drop(for_good=True)
    assert sim.until("lobby") <= 100
    assert places(watcher) == []


def test_a_racer_who_sits_out_the_lobby_loses_its_old_place_on_every_screen():
    sim = SimulatedRoom()
    host = sim.watch(host=True)
    (ann,) = sim.race()
    ann.move("EEE")
    sim.until("lobby")
    sim.wait(100)
    assert (host.players[1].place, host.players[1].time_ms) == (1, 300)
    host.send(m.Start())
    sim.until("racing")
    assert (host.players[1].place, host.players[1].time_ms) == (None, None)


def test_wins_add_up_and_places_do_not_carry_over():
    sim = SimulatedRoom(grace=0)
    ann, bob = sim.race(2)
    for winner in (ann, bob, ann):
        winner.move("EEE")
        sim.until("lobby")
        ann.ready()
        bob.ready()
        sim.until("racing")
    assert [(row.wins, row.place) for row in bob.players.values()] == [(2, None), (1, None)]
    assert sim.room.races.steps == 9


def test_results_wait_for_the_store_and_reach_those_who_came_meanwhile():
    sim = SimulatedRoom()
    sim.storing = True
    (ann,) = sim.race()
    ann.move("EEE")
    sim.wait(4000)
    bob = sim.join()
    assert (len(sim.ended), ann.all(m.Results)) == (1, [])
    sim.finish_saving()
    assert places(ann) == places(bob) == [(1, 1, 300)]


def verified(ended):
    return find_fault(record(ended.race, ended.plan.course, datetime.now(UTC))) is None


@pytest.mark.parametrize("after_ms", [300, 301, 2000])
def test_closing_the_room_ends_a_race_that_has_a_finisher(after_ms):
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    ann.move("EEE")
    bob.move("EW" * 30)
    sim.now += after_ms
    sim.dispatch(sim.room.close(sim.now))
    assert places(bob) == [(1, 1, 300), (2, None, None)]
    assert (sim.ended[0].race.ended_ms, verified(sim.ended[0])) == (after_ms, True)


def test_closing_the_room_stores_nothing_of_a_race_that_nobody_finished():
    sim = SimulatedRoom()
    sim.race()[0].move("EE")
    sim.wait(1000)
    sim.dispatch(sim.room.close(sim.now))
    assert sim.ended == []


def test_a_room_that_falls_behind_cuts_nobody_off_and_changes_no_time():
    sim = SimulatedRoom(speed=1000, fog=1)
    racers = sim.race(3)
    for batch in range(10):
        for racer in racers:
            racer.move("EW" * 200 + ("EEE" if batch == 9 else ""), seq=400 * batch + 1)
        sim.now += 400  # the room is never woken
    assert sim.room.races.latest.race.behind
    sim.until("lobby")
    assert places(racers[0]) == [(id, 1, 4003) for id in (1, 2, 3)]
    assert verified(sim.ended[0])


def test_steps_ahead_of_the_pace_are_a_flood_even_in_a_room_that_is_behind():
    sim = SimulatedRoom(speed=1000)
    (ann,) = sim.race()
    ann.move("EW" * 500)
    sim.now += 600
    ann.move("EW" * 312, seq=1001)
    assert not ann.dismissed
    ann.move("E", seq=1625)
    assert ann.dismissed == "flood"


def test_moves_that_waited_while_someone_joined_are_no_flood():
    sim = SimulatedRoom(speed=1000)
    (ann,) = sim.race()
    began = sim.now
    sim.now += 2000
    sim.join("Bob")
    for batch in range(4):
        sim.now = began + 450 * batch
        ann.move("EW" * 200, seq=400 * batch + 1)
    assert not ann.dismissed


def test_a_racer_whose_messages_were_left_unread_is_paused_and_not_cut_off():
    sim = SimulatedRoom(speed=1000)
    (ann,) = sim.race()
    ann.late_ms = 36_000
    for batch in range(9):
        assert not ann.paused
        ann.move("EW" * 2000, seq=4000 * batch + 1)
    assert (ann.paused, ann.dismissed) == (True, None)
    sim.wait(19_000)
    assert ann.paused
    sim.wait(1000)
    assert not ann.paused


def test_a_stall_excuses_only_the_steps_that_it_held_up_and_only_in_that_race():
    sim = SimulatedRoom(speed=1000, time_limit=1)
    ann, bob = sim.race(2)
    ann.late_ms = bob.late_ms = 500
    ann.move("U" * 1524)
    assert not ann.dismissed
    ann.move("U", seq=1525)
    sim.until("lobby")
    bob.ready()
    sim.until("racing")
    bob.move("U" * 1025)
    assert (ann.dismissed, bob.dismissed) == ("flood", "flood")


def test_a_winner_who_leaves_is_still_listed_until_the_results():
    sim = SimulatedRoom()
    ann, bob = sim.race(2)
    ann.move("EEE")
    sim.wait(400)
    ann.drop(for_good=True)
    sim.wait(100)
    for players in (bob.players, sim.watch().players):
        assert (len(players), players[1].place, players[1].connected) == (2, 1, False)
    bob.move("EEE")
    sim.until("lobby")
    assert list(bob.players) == [2]
