"""Names, colours, characters and reactions."""

import pytest

from maze_shared.protocol import messages as m
from tests.support.simulated_room import SimulatedRoom


def looks(member):
    return [(row.name, row.colour, row.character) for row in member.players.values()]


def test_those_who_choose_nothing_get_looks_that_nobody_has():
    sim = SimulatedRoom()
    ann = sim.join("Ann", colour=1, character=0)
    for number in range(11):
        sim.join(secret=f"{number:022}")
    sim.wait(100)
    _, colours, characters = zip(*looks(ann), strict=True)
    assert (looks(ann)[0], len({*colours}), len({*characters})) == (("Ann", 1, 0), 12, 12)


def test_a_change_is_seen_by_all_and_keeps_the_points_and_outlasts_a_resume():
    sim = SimulatedRoom(match=3)
    ann, bob = sim.race(2)
    ann.send(m.Profile("Zoe"))
    assert "when the race is over" in ann.last(m.Error).message
    ann.move("EEE")
    sim.until("lobby")
    ann.send(m.Profile("Racer 2", 7, 9))
    ann.send(m.Profile("Zoe\n"))
    ann.resume()
    sim.wait(100)
    assert (looks(bob)[0], bob.players[1].points) == (("Zoe", 7, 9), 1)


@pytest.mark.parametrize(
    ("message", "why"),
    [
        (m.Profile("Zoe", 12), "A colour is a number from 0 to 11."),
        (m.Profile("Zoe", 3, -1), "A character is a number from 0 to 11."),
        (m.Profile(" ", 3), "There is nothing in that name to show."),
        (m.React(4), "A reaction is a number from 0 to 3."),
    ],
)
def test_a_value_out_of_range_is_refused_and_changes_nothing(message, why):
    sim = SimulatedRoom()
    ann = sim.join("Ann")
    ann.send(message)
    sim.wait(100)
    assert (ann.last(m.Error).code, ann.last(m.Error).message) == ("not_allowed", why)
    assert (looks(ann), ann.all(m.Reaction), ann.dismissed) == ([("Ann", 0, 0)], [], None)


def test_anyone_who_is_not_running_can_react_once_a_second():
    sim = SimulatedRoom()
    watcher = sim.watch(host=True)
    ann, bob = sim.race(2)
    ann.move("EEE")
    sim.wait(400)
    for n, sender in enumerate((ann, bob, watcher, ann)):
        sender.send(m.React(n))
    sim.wait(1000)
    ann.send(m.React(3))
    watcher.configure(chat=False)
    watcher.send(m.React(0))
    assert bob.all(m.Reaction) == [m.Reaction(0, ann.id), m.Reaction(2), m.Reaction(3, ann.id)]


def test_nobody_has_another_racers_look_while_a_free_one_is_left():
    sim = SimulatedRoom()
    first, second = (sim.join(colour=3, character=4) for _ in range(2))
    assert (second.players[first.id].colour, second.players[first.id].character) == (3, 4)
    assert second.players[second.id].colour != 3 and second.players[second.id].character != 4
    second.send(m.Profile(colour=3, character=4))
    sim.wait(50)
    assert (second.players[second.id].colour, second.players[second.id].character) == (4, 4)
