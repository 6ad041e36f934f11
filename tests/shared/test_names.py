import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.names import clean_name, clip, columns, plain, unique_name


@pytest.mark.parametrize(
    ("given_name", "name"),
    [
        ("Ann", "Ann"),
        (None, "Racer"),
        (" \u200b\u3164\u2800", "Racer"),
        ("  Ann \t\r\n Lee ", "Ann Lee"),
        ("\x1b[31mAnn\x07\x9b", "[31mAnn"),
        ("\u202eAnn\u200d\udc80", "Ann"),
        ("Zoe\u0308", "Zoë"),
        ("Zoe\u200b\u0308", "Zoë"),
        ("\u0301Ann", "Ann"),
        ("x" + "\u0301" * 50, "x" + "\u0301" * 3),
        ("👍🏽\ufe0f", "👍"),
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
    assert name.isprintable() and unicodedata.is_normalized("NFC", name)
    assert 1 <= columns(name) <= 16
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("name", "taken", "unique"),
    [
        ("Ann", {"bob"}, "Ann"),
        ("ANN", {"ann"}, "ANN 2"),
        ("Ann\u200b", {"ann", "ann 2"}, "Ann 3"),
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
