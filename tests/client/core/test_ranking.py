from maze_client.core.ranking import ranking
from maze_shared.protocol import messages as m
from tests.support.mazes import maze
from tests.support.states import player, racing

HALL = maze("S    E")


def places(state):
    return [(rank.player.name, rank.place) for rank in ranking(state)]


def test_fog_hides_every_place_but_a_finishers():
    state = racing(HALL, fog=1)
    state.receive(m.Players([player(3, "Cy", place=1, time_ms=250)], []), 300)
    assert places(state) == [("Cy", 1), ("Ada", None), ("Bob", None)]


def test_someone_who_is_too_late_for_the_race_is_not_ranked():
    state = racing(HALL)
    state.receive(m.Players([player(3, "Cy", late=True)], []), 300)
    assert places(state) == [("Ada", 1), ("Bob", 1)]


def test_a_finisher_keeps_its_place_when_the_winner_has_left():
    state = racing(HALL)
    state.receive(m.Tick([m.Row(2, 5, 0, 5)]), 300)
    state.receive(m.Players([player(2, "Bob", place=2, time_ms=250)], []), 300)
    assert places(state)[0] == ("Bob", 2)


def test_the_order_and_the_progress_count_the_gems_that_are_left():
    state = racing(maze("$ S   E"))
    state.step("EEE", 0)
    state.receive(m.Tick([m.Row(2, 2, 0, 4)], held=[1]), 0)
    assert [(rank.player.name, rank.progress) for rank in ranking(state)] == [
        ("Bob", 0.5),
        ("Ada", 0),
    ]
