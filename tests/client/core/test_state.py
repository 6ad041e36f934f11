import pytest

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


def test_steps_that_the_end_cut_off_are_taken_back():
    state = racing(HALL)
    state.step("EE", 500)
    state.receive(m.Results(1, [m.Standing(1, "Ada", 0)], 5), 600)
    assert (state.me, state.race.me.racer.moves) == (None, 0)


def test_the_clock_runs_ahead_by_the_round_trip_and_ignores_a_late_message():
    state = racing(HALL, clock_ms=-3000, now_ms=100)
    state.round_trips.extend([300, 450])
    state.receive(m.Phase("racing", 1, 0), 3400)
    assert state.clock_ms(3400) == 600


def test_fog_fills_in_and_lifts_without_losing_the_trail():
    state = racing(HALL, fog=1)
    state.receive(m.Reveal([9, 10], [1]), 0)
    assert [state.race.maze.tiles[tile] for tile in (10, 1, 11)] == [FLOOR, WALL, UNSEEN]
    state.step("E", 100)
    state.receive(course_message(HALL), 200)
    assert (bytes(state.race.maze.tiles), state.me.racer.moves) == (HALL.tiles, 1)


def test_a_winner_who_has_left_is_still_named():
    state = racing(HALL)
    state.receive(m.Players([player(2, "Bob", place=1, time_ms=250)], [2]), 0)
    state.receive(m.Win(1, [2], 250), 0)
    assert state.race.winners == ["Bob"]


def test_no_text_from_a_server_keeps_a_control_character():
    state = racing(HALL)
    standings, best = [m.Standing(2, HOSTILE, 5, 1, 250)], m.Best(HOSTILE, 1)
    state.receive(m.Players([player(2, HOSTILE)], []), 0)
    state.receive(m.Results(1, standings, 5, 0, HOSTILE, best), 0)
    state.receive(m.Error(HOSTILE, HOSTILE), 0)
    texts = [state.players[2].name, *state.race.winners, best.name, state.race.results.replay]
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
        (course_message(maze("SE")), "changes its size"),
        (m.Course(2, 8, 3, m.Spot(1, 1), [m.Spot(6, 1)], 20, 0, b"x"), "do not match"),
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
