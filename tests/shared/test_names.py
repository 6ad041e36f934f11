import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.names import (
    clean_name,
    clean_text,
    clip,
    columns,
    made_up_name,
    plain,
    short_name,
    unique_name,
)


@pytest.mark.parametrize(
    ("given_name", "name"),
    [
        ("Ann", "Ann"),
        (None, "Racer"),
        (" \u200b\u3164\u2800", "Racer"),
        ("  Ann \t\r\n Lee ", "Ann Lee"),
        ("\x1b[31mAnn\x07\x9b", "[31mAnn"),
        ("\u202eAnn\u2067\udc80", "Ann"),
        ("Zoe\u0308", "Zoë"),
        ("\u0301Ann", "Ann"),
        ("x" + "\u0301" * 50, "x" + "\u0301" * 8),
        ("a" * 15 + "👩‍🚀", "a" * 15),
        ("a" * 100, "a" * 16),
        ("a" + "迷" * 9, "a" + "迷" * 7),
        ("a" * 15 + " b", "a" * 15),
    ],
)
def test_a_name_is_cleaned_and_never_refused(given_name, name):
    assert clean_name(given_name) == name


@settings(max_examples=200)
@given(st.text(st.characters() | st.sampled_from("e \u0301\u0323\u200d\u1100\u1161迷")))
def test_any_name_comes_out_printable_and_stays_as_it_is(text):
    name = clean_name(text)
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, name))
    assert not {"LRO", "RLO", "LRE", "RLE", "RLI", "FSI"} & set(
        map(unicodedata.bidirectional, name)
    )
    assert 1 <= columns(name) <= 16
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("name", "taken", "unique"),
    [
        ("Ann", {"bob"}, "Ann"),
        ("ANN", {"ann"}, "ANN 2"),
        ("Ann\u200b", {"ann", "ann 2"}, "Ann\u200b 3"),
        ("", {"racer"}, "Racer 2"),
        ("迷" * 8, {"迷" * 8}, "迷" * 7 + " 2"),
    ],
)
def test_a_name_that_is_taken_gets_a_number(name, taken, unique):
    assert unique_name(name, taken) == unique


@pytest.mark.parametrize(
    ("text", "width", "clipped"), [("Ann", 5, "Ann"), ("Ann", -1, ""), ("迷宫", 3, "迷")]
)
def test_text_is_fitted_by_columns(text, width, clipped):
    assert clip(text, width) == clipped


def test_a_message_becomes_one_line_of_bounded_width():
    assert plain("one\ntwo\u2028three " * 999, 13) == "one two three"


SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("👩\u200d🚀", 2),
        ("👍🏽", 2),
        ("🇺🇦", 2),
        ("❤\ufe0f", 2),
        (SCOTLAND, 2),
        ("می\u200cخواهم", 7),
    ],
)
def test_joiners_flags_and_skin_tones_are_kept_and_measured_as_they_are_drawn(text, width):
    assert (clean_name(text), clean_text(text, 200), columns(text)) == (text, text, width)


def test_chat_is_never_cut_inside_an_emoji():
    assert clean_text("ab👩\u200d🚀", 4) == "ab"


def test_every_made_up_name_fits_and_differs():
    names = [made_up_name(number) for number in range(210)]
    assert (len(set(names)), list(map(clean_name, names))) == (210, names)


def test_two_long_names_that_begin_alike_stay_apart_when_shortened():
    names = ["Alexandria Montgomery-Smith", "Alexandria Montgomery-Jones", "Ada Lovelace"]
    assert list(map(short_name, names)) == ["A. Montgomery-Sm", "A. Montgomery-Jo", "Ada Lovelace"]
