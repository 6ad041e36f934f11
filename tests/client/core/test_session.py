"""Being ready, and the host's commands."""

import pytest

from maze_client.core.session import Session
from maze_client.core.state import State
from maze_shared.protocol import messages as m
from tests.support.mazes import maze
from tests.support.states import course_message, player, racing

HALL = maze("S  E")
READY = [m.Ready(True)]


def lobby(id=1):
    state = State()
    state.receive(m.Welcome(1, [], "main", 0, id), 0)
    state.receive(m.Players([player(1, "Ada"), player(2, "Bob"), player(3, "Cy")], []), 0)
    state.receive(m.Phase("lobby", 0, 0), 0)
    return state


def end_the_race(state, now_ms):
    state.receive(m.Players([player(1, "Ada")], []), now_ms)
    state.receive(m.Phase("lobby", state.race.number, 0), now_ms)


def said(session, *times_ms):
    return [message for now_ms in times_ms for message in session.advance(now_ms, online=True)]


def test_ready_is_said_at_once_and_only_once():
    session = Session(lobby(), always_ready=False)
    assert said(session, 50) == []
    session.ready(100)
    assert said(session, 100) == READY
    session.ready(200)
    assert (said(session, 200, 9000), session.wants_race) == ([], False)


def test_ready_waits_for_the_link_to_come_back():
    session = Session(lobby(), always_ready=True)
    assert session.advance(100, online=False) == []
    assert said(session, 200) == READY
    assert said(session, 300, 400) == []


def test_a_watcher_is_never_ready():
    assert said(Session(lobby(id=None), always_ready=True), 100, 9000) == []


def test_a_racer_who_is_always_ready_sees_each_result_for_three_seconds():
    state = racing(HALL)
    session = Session(state, always_ready=True)
    for number, end_ms in ((2, 10_000), (3, 20_000)):
        assert said(session, end_ms - 5000, end_ms - 1) == []
        end_the_race(state, end_ms)
        assert (said(session, end_ms, end_ms + 2999), session.wake_ms) == ([], end_ms + 3000)
        assert said(session, end_ms + 3000) == READY
        state.receive(course_message(HALL, race=number), end_ms + 4000)
        state.receive(m.Phase("countdown", number, -1000), end_ms + 4000)


def test_enter_cuts_the_results_short():
    state = racing(HALL)
    session = Session(state, always_ready=True)
    end_the_race(state, 1000)
    assert said(session, 1000) == []
    session.ready(1500)
    assert said(session, 1500) == READY


@pytest.mark.parametrize(("steps", "answer"), [("EE", []), ("EEE", READY)])
def test_only_a_racer_who_is_home_can_ask_for_the_next_race(steps, answer):
    state = racing(HALL)
    state.own.ready = True  # as it still is from the lobby
    session = Session(state, always_ready=False)
    state.step(steps, 500)
    session.ready(600)
    assert said(session, 600) == []
    end_the_race(state, 1000)
    assert said(session, 1000, 4000) == answer


def test_a_wish_to_race_is_used_up_by_a_race_that_starts_without_it():
    state = lobby()
    session = Session(state, always_ready=False)
    session.ready(100)
    state.receive(course_message(HALL), 100)
    state.receive(m.Phase("countdown", 1, -1000), 100)
    assert said(session, 100) == []
    end_the_race(state, 5000)
    assert said(session, 5000, 9000) == []


def test_not_ready_also_ends_being_always_ready():
    state = lobby()
    session = Session(state, always_ready=True)
    assert said(session, 100) == READY
    session.not_ready()
    assert said(session, 200) == [m.Ready(False)]
    state.receive(m.Players([player(1, "Ada", ready=False)], []), 300)
    assert said(session, 300, 9000) == []


def test_the_host_asks_for_a_start():
    session = Session(lobby(), always_ready=False)
    session.start()
    assert said(session, 100, 200) == [m.Start()]


@pytest.mark.parametrize(("step", "chosen"), [(1, [2, 3, None]), (-1, [3, 2, None])])
def test_tab_goes_round_the_other_racers(step, chosen):
    session = Session(lobby(), always_ready=False)
    for id in chosen:
        session.choose_next(step)
        assert session.chosen == id


def test_a_kick_needs_a_chosen_racer_and_a_second_press():
    state = lobby()
    session = Session(state, always_ready=False)
    session.kick(100)
    assert state.notice == ("Choose a racer with Tab first.", 100)
    session.choose_next(1)
    session.kick(200)
    assert (said(session, 200), state.notice) == ([], ("Press x again to kick Bob.", 200))
    session.kick(300)
    assert (said(session, 300), state.notice, session.chosen) == ([m.Kick(2)], None, None)


@pytest.mark.parametrize(
    "meanwhile",
    [Session.cancel_question, lambda session: session.choose_next(1), lambda s: said(s, 5100)],
    ids=["another key", "another racer", "five seconds"],
)
def test_a_kick_that_was_interrupted_asks_again(meanwhile):
    session = Session(lobby(), always_ready=False)
    session.choose_next(1)
    session.kick(100)
    meanwhile(session)
    session.kick(5100)
    assert said(session, 5100) == []


def test_a_notice_shows_for_five_seconds():
    state = lobby()
    session = Session(state, always_ready=False)
    state.receive(m.Error("not_allowed", "Only the host can do that."), 100)
    said(session, 5099)
    assert (state.notice[0], session.wake_ms) == ("Only the host can do that.", 5100)
    said(session, 5100)
    assert (state.notice, session.wake_ms) == (None, None)


def race_alone(state, number, *, fixed_seed, **settings):
    state.receive(m.Lobby(1, None, {"algorithm": "prim"} | settings, fixed_seed=fixed_seed), 0)
    state.receive(course_message(HALL, race=number), 0)
    state.receive(m.Phase("racing", number, 0), 0)
    state.receive(m.Results(number, [], 3, 77), 0)
    end_the_race(state, 0)


@pytest.mark.parametrize(
    ("fixed_seed", "chosen", "seed_after"),
    [(None, {}, ""), (True, {}, None), (True, {"seed": 7}, 7)],
)
def test_a_retry_is_undone_with_its_results_and_can_be_repeated(fixed_seed, chosen, seed_after):
    state = lobby()
    state.welcome.features.append("ghost")
    session = Session(state, always_ready=False)
    session.configure(chosen)
    race_alone(state, 1, fixed_seed=fixed_seed)
    said(session, 0)
    for number in (2, 3):
        session.retry(0)
        assert said(session, 0, 0) == [m.Configure({"ghost": "best", "seed": 77}), *READY]
        race_alone(state, number, fixed_seed=True, ghost=True)
        assert said(session, 0, 0) == [m.Configure({"ghost": "", "seed": seed_after})]
