import pytest

from maze_shared.errors import BadInput
from maze_shared.options.guest_limits import guest_options, guest_settings
from maze_shared.options.race_options import RaceOptions, parse_options


def test_a_guests_room_is_the_defaults_plus_its_settings():
    options = guest_options({"size": "11x11", "speed": 30, "time_limit": 60, "fog": None})
    assert options == RaceOptions(size=(11, 11), speed=30, time_limit=60)


@pytest.mark.parametrize(
    "typed",
    [
        {"size": "201x201", "seed": "0", "loops": "0.25", "bots": "dfs@2," * 8},
        {"maze": "classic", "goal": "random", "countdown": "0", "time_limit": "3600"},
        {"micromouse": True, "fog": "1"},
    ],
)
def test_options_mean_the_same_after_travelling_as_settings(typed):
    assert guest_options(guest_settings(typed)) == parse_options(typed)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"SECRET": 1}, "settings can only be"),
        ({b"size": "9x9"}, "settings can only be"),
        ({"maze": "classic", "wall": "SECRET"}, "settings can only be"),
        ({"maze": "SECRET.txt"}, "not a file"),
        ({"bots": "SECRET.py"}, "--bots takes"),
        ({"bots": "mms:SECRET"}, "--bots takes"),
        ({"bots": "dfs," * 9}, "at most 8"),
        ({"size": "202x5"}, "at most 201x201"),
        ({"size": ["SECRET"]}, "must be of type str"),
        ({"speed": True}, "must be of type int"),
        ({"speed": "20"}, "must be of type int"),
        ({"speed": 0}, "--speed takes"),
        ({"loops": float("nan")}, "--loops takes"),
        ({"micromouse": 1}, "must be of type bool"),
        ({"countdown": 61}, "at most 60 seconds"),
        ({"grace": 601}, "at most 600 seconds"),
        ({"time_limit": 3601}, "at most 3600 seconds"),
    ],
)
def test_anything_else_is_refused_without_being_repeated(settings, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        guest_options(settings)
    assert "secret" not in str(refusal.value).lower()


@pytest.mark.parametrize("typed", [{"speed": "fast"}, {"maze": "mine.txt"}])
def test_a_guest_hears_of_a_mistake_before_connecting(typed):
    with pytest.raises(BadInput, match=f"--{next(iter(typed))}"):
        guest_settings(typed)


def test_a_whole_float_will_do_for_an_integer_setting():
    options = guest_options({"speed": 30.0, "seed": float(2**52), "loops": 1.0})
    assert (options.speed, options.seed, options.loops) == (30, 2**52, 1)
