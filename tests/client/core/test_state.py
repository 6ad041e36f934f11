import pytest

from maze_client.core.gems_out import GemsOut
from maze_client.core.state import State
from maze_shared.mazes.grid import FLOOR, UNSEEN, WALL
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from tests.support.mazes import maze
from tests.support.states import course_message, join, player, racing

HALL = maze("########", "#S    E#", "########")
HOSTILE = "\x1b[2J\x9b0m\n\u202eEve"


def test_a_step_shows_before_the_server_answers():
    state = racing(HALL)
    assert state.step("EE", 500) == m.Move(1, 1, "EE")
    assert state.step("U", 600) == m.Move(1, 3, "U")
    assert (state.me.racer.position, state.me.confirmed.position) == ((2, 1), (1, 1))


def test_an_acknowledgement_does_not_pull_the_racer_back():
    state = racing(HALL)
    state.step("EEE", 500)
    state.receive(m.Tick([m.Row(1, 2, 1, 1)]), 600)
    assert (state.me.racer.position, "".join(state.me.pending)) == ((4, 1), "EE")


def test_after_a_refusal_later_steps_go_on_from_the_true_position():
    state = racing(HALL)
    state.step("EEE", 500)
    state.receive(m.Refused(1, 1, "a reason from a later version"), 600)
    state.receive(m.Tick([m.Row(1, 1, 1, 1)]), 600)
    assert (state.me.racer.position, state.me.racer.moves) == ((3, 1), 2)


def test_a_refusal_that_comes_ahead_of_its_tick_is_left_out_of_the_prediction():
    state = racing(HALL)
    state.step("EEU", 500)
    for seq in (1, 3):
        state.receive(m.Refused(1, seq, "a reason from a later version"), 600)
    state.receive(m.Tick([m.Row(1, 1, 1, 1)]), 600)
    assert state.me.racer.position == (2, 1)


def test_a_late_acknowledgement_changes_nothing():
    state = racing(HALL)
    state.step("EE", 500)
    state.receive(m.Tick([m.Row(1, 3, 1, 2), m.Row(1, 2, 1, 1)]), 600)
    assert (state.me.seq, state.me.confirmed.position) == (2, (3, 1))


def test_steps_that_came_when_no_race_was_on_are_taken_back():
    state = racing(HALL)
    state.step("EU", 500)
    state.receive(m.Refused(1, 1, "not_racing"), 600)
    assert state.step("E", 700) == m.Move(1, 1, "E")


def test_steps_past_the_goal_are_taken_back():
    state = racing(HALL)
    state.step("EEEEEW", 500)
    state.receive(m.Tick([m.Row(1, 6, 1, 5)]), 600)
    assert (state.me.racer.position, state.me.can_step) == ((6, 1), False)


def test_a_racer_who_is_hidden_or_has_left_is_no_longer_drawn():
    for message in (m.Tick([], [2]), m.Players([], [2])):
        state = racing(HALL)
        assert list(state.race.tiles) == [2, 1]
        state.receive(message, 500)
        assert list(state.race.tiles) == [1]


def test_the_trail_keeps_a_tile_until_its_first_visit_is_undone():
    state = racing(HALL)
    state.step("EWEU", 500)
    assert list(state.race.trail[9:12]) == [1, 1, 0]
    state.step("UU", 600)
    assert not any(state.race.trail)


def test_a_resume_sends_again_only_the_steps_that_were_not_applied():
    state = racing(HALL)
    state.step("EEE", 500)
    assert join(state, HALL, seq=1, trail="E", clock_ms=900, now_ms=900) == [m.Move(1, 2, "EE")]
    assert (state.me.racer.position, state.me.racer.moves) == ((4, 1), 3)


@pytest.mark.parametrize(
    ("trail", "answer"), [("E", [m.Move(1, 2, "EE")]), ("EE", [m.Move(1, 3, "E")]), ("EEE", [])]
)
def test_a_resume_counts_on_from_the_last_acknowledgement(trail, answer):
    state = racing(HALL)
    state.step("EEE", 500)
    state.receive(m.Tick([m.Row(1, 2, 1, 1)]), 600)
    assert join(state, HALL, seq=len(trail), trail=trail) == answer


def test_lost_steps_outlast_a_resume_that_is_itself_cut_short():
    state = racing(HALL)
    state.step("EE", 500)
    state.receive(m.Welcome(1, [], "main", 1, 1, "Ada", "token", 0, ""), 600)
    assert join(state, HALL) == [m.Move(1, 1, "EE")]


@pytest.mark.parametrize(("token", "race"), [("another seat's", 1), ("token", 2)])
def test_lost_steps_are_not_sent_from_another_seat_or_in_another_race(token, race):
    state = racing(HALL)
    state.step("EE", 500)
    state.receive(m.Welcome(1, [], "main", race, 1, "Ada", token, 0, ""), 600)
    state.receive(course_message(HALL, race=race), 600)
    assert state.receive(m.Phase("racing", race, 0), 600) == []


def test_a_resumed_trail_may_not_go_through_a_wall():
    with pytest.raises(ProtocolError, match="through a wall"):
        join(State(), HALL, seq=1, trail="N")


def test_a_resume_in_fog_is_still_in_fog():
    state, explored = racing(HALL), course_message(HALL, race=2)
    explored.fog, explored.known = 1, bytes([0b11100000] * 3)
    state.receive(explored, 0)
    assert (state.race.fog, state.race.routes) == (1, None)


def test_steps_that_the_end_cut_off_are_taken_back():
    state = racing(HALL)
    state.step("EE", 500)
    state.receive(m.Results(1, [m.Standing(1, "Ada", 0)], 5), 600)
    assert (state.me, state.race.me.racer.moves) == (None, 0)


def test_the_clock_is_set_only_by_the_phase_of_its_own_race():
    state = racing(HALL)
    state.receive(course_message(HALL, race=2), 1000)
    state.receive(m.Phase("racing", 1, 1000), 1000)
    assert state.clock_ms(1500) == 0


def test_no_step_can_be_taken_in_the_lobby():
    state = racing(HALL)
    state.receive(m.Phase("lobby", 1, 0), 500)
    assert state.me is None


def test_a_win_is_known_with_its_time():
    state = racing(HALL)
    state.receive(m.Win(1, [2], 250, "Bob wins"), 300)
    assert (state.race.win.text, state.race.win.time_ms) == ("Bob wins", 250)


def test_only_a_whole_maze_lifts_the_fog():
    state, explored = racing(HALL, fog=1), course_message(HALL)
    explored.known = bytes(3)
    for course in (explored, course_message(HALL, fog=1)):
        state.receive(course, 500)
        assert state.race.fog == 1


def test_the_clock_runs_ahead_by_the_round_trip_and_ignores_a_late_message():
    state = racing(HALL, clock_ms=-3000, now_ms=100)
    state.round_trips.extend([300, 450])
    state.receive(m.Phase("racing", 1, 0), 3400)
    assert state.clock_ms(3400) == 600


def test_the_lobbys_wait_is_kept_on_the_local_clock_until_it_is_called_off_or_over():
    state = racing(HALL)
    state.receive(m.Lobby(3, 15_000), 1000)
    assert (state.lobby.min_players, state.starts_ms) == (3, 16_000)
    state.receive(m.Lobby(3, None), 2000)
    assert state.starts_ms is None
    state.receive(m.Lobby(3, 15_000), 3000)
    state.receive(course_message(HALL, race=2), 4000)
    state.receive(m.Phase("countdown", 2, -3000, 60_000), 4000)
    assert (state.starts_ms, state.race.ends_ms, state.previous.number) == (None, 60_000, 1)


def test_fog_fills_in_and_lifts_without_losing_the_trail():
    state = racing(HALL, fog=1)
    state.receive(m.Reveal([9, 10], [1]), 0)
    assert [state.race.maze.tiles[tile] for tile in (10, 1, 11)] == [FLOOR, WALL, UNSEEN]
    state.step("E", 100)
    state.receive(course_message(HALL), 200)
    assert (bytes(state.race.maze.tiles), state.me.racer.moves) == (HALL.tiles, 1)


def test_once_the_fog_lifts_the_shortest_route_can_be_shown():
    state = racing(HALL, fog=1)
    state.receive(course_message(HALL), 200)
    state.race.measure_more()
    assert (state.race.fog, state.race.routes.route(9)) == (0, [9, 10, 11, 12, 13, 14])


def test_no_text_from_a_server_keeps_a_control_character():
    state = racing(HALL)
    standings, best = [m.Standing(2, HOSTILE, 5, 1, 250)], m.Best(HOSTILE, 1)
    state.receive(m.Players([player(2, HOSTILE)], []), 0)
    state.receive(m.Results(1, standings, 5, 0, HOSTILE, best, text=HOSTILE), 0)
    state.receive(m.Win(1, [2], 250, HOSTILE), 0)
    state.receive(m.Summary(1, [HOSTILE], HOSTILE), 0)
    state.receive(m.Lobby(1, next=HOSTILE, waiting=HOSTILE), 0)
    state.receive(m.Watchers([m.Watcher(9, HOSTILE)]), 0)
    state.receive(m.Error(HOSTILE, HOSTILE), 0)
    race, lobby = state.race, state.lobby
    texts = [state.players[2].name, standings[0].name, best.name, race.results.replay]
    texts += race.results.text, race.win.text, *race.summary.lines, race.summary.share
    texts += lobby.next, lobby.waiting, state.watchers[9]
    state.receive(m.Welcome(1, [], HOSTILE, 1, 1, HOSTILE, host_key=HOSTILE), 0)
    texts += state.notice[0], state.welcome.room, state.welcome.name, state.welcome.host_key
    assert set(texts) == {"[2J0m Eve"}


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (m.Tick([m.Row(2, 8, 1, 0)]), "outside the maze"),
        (m.Tick([m.Row(1, 1, 1, 9)]), "never sent"),
        (m.Tick([m.Row(1, 5, 1, 0)]), "do not lead"),
        (m.Reveal([24], []), "outside the maze"),
        (m.Reveal([], [0, 24]), "outside the maze"),
        (course_message(maze("SE")), "changes its size"),
        (m.CourseShown(2, 8, 3, m.Spot(1, 1), [m.Spot(6, 1)], 20, 0, b"x"), "do not match"),
        (m.Players([player(id, "x") for id in range(10_001)], []), "more racers"),
        (m.Welcome(2, [], "main", 0), "protocol 2"),
    ],
)
def test_nonsense_from_a_server_is_a_protocol_error(message, cause):
    with pytest.raises(ProtocolError, match=cause):
        racing(HALL, fog=1).receive(message, 0)


def test_nothing_but_an_error_may_come_before_welcome():
    with pytest.raises(ProtocolError, match="welcome"):
        State().receive(m.Phase("lobby", 0, 0), 0)


def test_a_live_gem_goes_as_it_is_reached_and_comes_back_if_that_is_not_confirmed():
    gems = GemsOut(maze("#####", "#S E#", "#####"))
    gems.hear(m.Gems([m.GemAdded(0, 2, 1, 500)], []))
    gems.reach(7, 499)
    assert len(gems.shown(600)) == 1
    gems.reach(7, 600)
    assert [len(gems.shown(clock_ms)) for clock_ms in (600, 1599, 1600)] == [0, 0, 1]
