import pytest

from maze_shared.errors import BadInput
from maze_shared.options.form import FIELDS, PRESETS
from maze_shared.options.race_options import OPTIONS, RaceOptions, parse_options
from maze_shared.options.room_options import RoomOptions
from maze_shared.options.settings import for_players, guest_options, public_settings


def test_a_guests_room_is_the_defaults_plus_its_settings():
    sent = {"size": "11x11", "speed": 30, "time_limit": 60, "fog": None, "match": 3, "chat": None}
    wanted = RaceOptions(size=(11, 11), speed=30, time_limit=60), RoomOptions(match=3)
    assert guest_options(sent) == wanted


@pytest.mark.parametrize(
    "typed",
    [
        {"size": "201x201", "seed": "0", "loops": "0.25", "bots": "dfs@2," * 8},
        {"maze": "classic", "goal": "random", "countdown": "0", "time_limit": "3600"},
        {"micromouse": True, "fog": "1"},
    ],
)
def test_options_mean_the_same_after_travelling_as_settings(typed):
    assert guest_options(typed)[0] == parse_options(typed)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"SECRET": 1}, "settings can only be"),
        ({b"size": "9x9"}, "settings can only be"),
        ({"maze": "classic", "wall": "SECRET"}, "reads no file"),
        ({"maze": "SECRET.txt"}, "not a file"),
        ({"bots": "SECRET.py"}, "--bots takes"),
        ({"bots": "mms:SECRET"}, "--bots takes"),
        ({"bots": "dfs," * 9}, "at most 8"),
        ({"size": "202x5"}, "at most 201x201"),
        ({"size": ["SECRET"]}, "--size takes"),
        ({"speed": True}, "--speed takes"),
        ({"speed": 0}, "--speed takes"),
        ({"loops": float("nan")}, "--loops takes"),
        ({"micromouse": 1}, "takes true or false"),
        ({"countdown": 61}, "at most 60 seconds"),
        ({"grace": 601}, "at most 600 seconds"),
        ({"time_limit": 3601}, "at most 3600 seconds"),
    ],
)
def test_anything_else_is_refused_without_being_repeated(settings, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        guest_options(settings)
    assert "secret" not in str(refusal.value).lower()


def test_a_whole_float_or_the_text_of_a_number_will_do():
    options, _ = guest_options({"speed": 30.0, "seed": float(2**52), "loops": "0,5", "fog": "2"})
    assert (options.speed, options.seed, options.loops, options.fog) == (30, 2**52, 0.5, 2)


@pytest.mark.parametrize(
    ("settings", "words", "option"),
    [
        (
            {"time_limit": 9999},
            "Time limit in a guest's room is at most 3600 seconds",
            "time_limit",
        ),
        ({"daily": True, "fog": 0}, "Daily maze and Fog do not go together: drop one", "fog"),
    ],
)
def test_a_player_is_told_of_a_mistake_by_the_forms_labels(settings, words, option):
    with pytest.raises(BadInput) as refusal:
        guest_options(settings)
    assert for_players(refusal.value) == (words, option)


def test_everything_that_the_form_offers_is_allowed_to_a_guest():
    for field in FIELDS:
        values = [value for value, _ in field.choices] or [False, True]
        assert field.default in values
        for value in values:
            guest_options({field.name: value})
    for preset in PRESETS.values():
        assert preset.items() <= public_settings(*guest_options(preset)).items()


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ({"seed": 5, "start": "1,1"}, "size algorithm loops start"),
        ({"maze": "secret.txt", "wall": "X", "format": "grid"}, "maze"),
        ({"micromouse": True}, "algorithm loops micromouse"),
        ({"daily": True, "ghost": "best"}, "size algorithm loops daily ghost"),
        ({"ghost": "secret"}, "size ghost"),
    ],
)
def test_everyone_is_shown_what_bears_on_the_race_and_no_secret(typed, shown):
    public = public_settings(parse_options(typed), RoomOptions())
    always = "mode gems speed fog countdown grace time_limit bots"
    assert public.keys() & OPTIONS.keys() == set(f"{shown} {always}".split())
    assert "secret" not in str(public)
