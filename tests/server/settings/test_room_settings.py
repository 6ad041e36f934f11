"""The host runs the room: settings, hold, lock, stop, kick, and passing the role on."""

import pytest

from maze_shared.errors import BadOption, CommandError
from maze_shared.protocol import messages as m
from tests.support.simulated_room import CORRIDOR, SimulatedRoom


def hosted(**options):
    sim = SimulatedRoom(**options)
    return sim, sim.join("Host", host=True)


def settings(member):
    return member.last(m.Lobby).settings


def test_a_change_is_shown_to_everyone_and_applies_from_the_next_race():
    sim, host = hosted(time_limit=1)
    (ann,) = sim.race()
    host.configure(speed=30, bots="dfs@2")
    assert (settings(ann)["speed"], len(ann.players), sim.room.speed) == (30, 2, 30)
    sim.until("lobby")
    ann.ready()
    sim.until("racing")
    assert [course.speed for course in ann.all(m.CourseShown)] == [10, 30]
    assert [row.name for row in ann.players.values()] == ["Host", "Racer", "dfs"]


@pytest.mark.parametrize(
    "change",
    [
        {"size": "203x5"},
        {"maze": "/etc/passwd"},
        {"bots": "mms:sh"},
        {"wall": "#"},
        {"hold": 1},
        {"match": 100},
        {"maze": "classic", "size": "9x9"},
        {"nonsense": True},
    ],
)
def test_a_bad_change_changes_nothing(change):
    sim, host = hosted()
    before = sim.room.settings.public
    host.configure(fog=2, locked=True, **change)
    assert (host.last(m.Error).code, host.dismissed) == ("not_allowed", None)
    assert sim.room.settings.public == before


def test_only_the_given_values_are_limited_and_nil_restores_what_the_room_opened_with():
    _, host = hosted(size="301x301", seed=5, match=3)
    host.configure(fog=2, match=0)
    host.configure(maze="classic")
    assert ("size" in settings(host), settings(host)["maze"]) == (False, "classic")
    host.configure(size=None, match=None)
    wanted = {"size": "301x301", "fog": 2, "match": 3}
    assert wanted.items() <= settings(host).items()
    assert not {"maze", "seed"} & settings(host).keys()


def test_solo_has_no_limits_but_names_no_file():
    _, host = hosted(solo=True)
    host.configure(size="999x999")
    host.configure(maze="notes.txt")
    assert (settings(host)["size"], len(host.all(m.Error))) == ("999x999", 1)


def test_changes_are_tried_in_order_and_the_start_waits_for_them():
    sim, host = hosted()
    sim.making = True
    host.configure(fog=1, hold=True)
    host.configure(speed=5)
    host.send(m.Start())
    sim.wait(1000)
    sim.make(CommandError("it has no route"))
    assert (sim.phase, host.last(m.Error).message) == (
        "lobby",
        "Nothing was changed: it has no route.",
    )
    sim.make(CORRIDOR)
    sim.until("racing")
    assert (
        host.last(m.CourseShown).speed,
        host.last(m.CourseShown).fog,
        settings(host)["hold"],
    ) == (
        5,
        0,
        False,
    )


def test_the_host_stops_a_race_with_results():
    sim, host = hosted()
    host.send(m.Stop())
    (ann,) = sim.race()
    ann.send(m.Stop())
    assert [len(each.all(m.Error)) for each in (host, ann)] == [1, 1]
    ann.move("EEE")
    sim.wait(500)
    host.send(m.Stop())
    assert (sim.phase, ann.last(m.Results).standings[0].time_ms) == ("lobby", 300)


def test_a_locked_room_still_admits_tokens_the_key_and_watchers():
    sim, host = hosted()
    ann = sim.join()
    host.configure(locked=True)
    arrivals = sim.join(), ann.resume(), sim.join(host=True), sim.watch()
    assert [member.dismissed for member in arrivals] == ["full", None, None, None]


def test_a_kicked_name_stays_out_for_ten_minutes():
    sim, host = hosted()
    host.send(m.Kick(sim.join("Eve").id))
    sim.wait(599_000)
    assert [sim.join(" eve", role=role).dismissed for role in ("racer", "watcher")] == [
        "kicked"
    ] * 2
    sim.wait(1000)
    assert not sim.join("Eve").dismissed


@pytest.mark.parametrize(("for_good", "wait_ms"), [(True, 100), (False, 61_100)])
def test_the_role_passes_to_the_longest_seated_person_who_can_take_it(for_good, wait_ms):
    sim, host = hosted(code="ACDEFH", time_limit=1, fog=1)
    sim.join("Bot", bot=True)
    _, heir, other = (sim.join(name) for name in ("Idle", "Heir", "Other"))
    host.send(m.Start())
    sim.until("racing")
    for racer in (heir, other):
        racer.move("E")
    sim.until("lobby")
    host.drop(for_good)
    if not for_good:
        sim.wait(58_000)
        assert not heir.notices()
    sim.wait(wait_ms)
    assert [row.name for row in other.players.values() if row.host] == ["Heir"]
    assert (heir.notices()[-1], other.notices()) == ("The host has gone. You are now the host.", [])
    back = heir.resume()
    back.send(m.Start())
    sim.until("racing")
    assert (back.welcome.host_key, back.last(m.CourseShown).walls) == (None, None)


@pytest.mark.parametrize(
    ("code", "opened_held", "still_held"),
    [("main", True, True), ("main", False, False), ("ACDEFH", True, False)],
)
def test_a_hosts_hold_and_lock_lapse_and_the_servers_hold_does_not(code, opened_held, still_held):
    sim, host = hosted(code=code, hold=opened_held)
    ann = sim.join(bot=True)
    host.configure(hold=True, locked=True)
    host.drop(for_good=True)
    sim.wait(59_000)
    assert settings(ann)["locked"]
    sim.wait(2100)
    assert (settings(ann)["hold"], settings(ann)["locked"], ann.players[ann.id].host) == (
        still_held,
        False,
        None,
    )
    (notice,) = ann.notices()
    assert ("unlocked" in notice, "races start" in notice) == (True, not still_held)
    assert bool(ann.last(m.Lobby).server_hold) == still_held


def test_the_empty_string_turns_off_the_seed_that_the_room_opened_with():
    sim, host = hosted(seed=5)
    for sent, seed in [("", None), (None, 5)]:
        host.configure(seed=sent)
        assert (sim.room.settings.race.seed, host.all(m.Error)) == (seed, [])


def test_a_lock_does_not_wait_for_courses_and_no_earlier_change_undoes_it():
    sim, host = hosted()
    sim.making = True
    host.configure(speed=5, locked=False, chat=False)
    host.configure(locked=True)
    assert (settings(host)["locked"], sim.join().dismissed) == (True, "full")
    sim.make(CORRIDOR)
    assert [settings(host)[name] for name in ("speed", "locked", "chat")] == [5, True, False]


def test_the_host_hears_that_a_change_was_made_or_which_option_was_wrong():
    _, host = hosted()
    host.configure(fog="2", hold=True)
    host.configure(chat=False)
    host.configure(fog=3, speed="fast")
    assert (len(host.all(m.Configured)), settings(host)["fog"]) == (2, 2)
    why = "Nothing was changed: Pace takes a whole number from 1 to 1000."
    assert host.all(m.Error) == [m.Error("not_allowed", why, None, "configure", "speed")]


def test_settings_for_one_race_lapse_whoever_is_still_there():
    sim, host = hosted(time_limit=1)
    ann = sim.join()
    host.send(m.Configure({"seed": 5, "fog": 1, "chat": False}, once=True))
    host.configure(speed=5)
    host.drop(for_good=True)
    ann.ready()
    sim.until("racing")
    assert not settings(ann)["chat"]
    sim.until("lobby")
    raced, after = sim.ended[0].plan.options, sim.room.settings.race
    assert [(each.seed, each.fog, each.speed) for each in (raced, after)] == [
        (5, 1, 5),
        (None, 0, 5),
    ]
    assert settings(ann)["chat"]


def test_options_that_stop_working_give_way_to_those_that_the_room_opened_with():
    sim, host = hosted(time_limit=1)
    host.configure(size="9x9", countdown=2)
    sim.making = True
    host.ready()
    sim.until("racing")
    sim.make(BadOption("there is no replay with that id for --ghost", "ghost"))
    assert host.notices() == [
        "The room's first maze is back: there is no replay with that id for Ghost."
    ]
    assert (settings(host)["size"], settings(host)["countdown"]) == ("39x21", 2)
