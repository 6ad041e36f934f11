"""The views, drawn on a canvas with no terminal."""

import re
import unicodedata
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_client.core.ranking import ranking
from maze_client.core.state import State
from maze_client.terminal.drawing import zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas, Capabilities
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.drawing.minimap import pointer
from maze_client.terminal.screens.leaderboard import _page_lines, draw_own_player
from maze_client.terminal.screens.play import PlayScreen
from maze_client.terminal.screens.search import SearchScreen
from maze_shared.formatting import ordinal, who_wins
from maze_shared.names import columns
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.protocol import messages as m
from maze_shared.protocol.api import PlayerPage
from tests.support.mazes import maze
from tests.support.states import player, racing

HALL = maze("########", "#S    E#", "########")
LOOKS = [
    Capabilities(),
    Capabilities(colour=False),
    Capabilities(ascii=True, encoding="ascii"),
    Capabilities(encoding="cp437"),
]


def generated(size):
    return CourseFactory.of(parse_options({"size": size})).maze(1)


MAZES = [
    HALL,
    maze("SE"),
    *map(generated, ("39x21", "75x41", "121x61", "201x5", "5x201", "201x201")),
]


def game(state):
    link = SimpleNamespace(state=state, online=True, send=lambda message: None)
    return PlayScreen(
        link,
        SimpleNamespace(refresh=None, layout="qwerty"),
        Invitation(
            "ACDEFH",
            "maze-client --room ACDEFH",
            "http://192.0.2.7:8765/room/ACDEFH",
            "http://192.0.2.7:8765/room/ACDEFH",
        ),
    )


def lines(screen, width=80, height=24, capabilities=LOOKS[0], now_ms=0):
    canvas = Canvas(width, height, capabilities)
    screen.draw(canvas, now_ms)
    return ["".join(cell.char for cell in row) for row in canvas.rows]


@settings(max_examples=300)
@given(
    st.sampled_from(MAZES),
    st.integers(1, 130),
    st.integers(1, 45),
    st.sampled_from(LOOKS),
    st.sampled_from(["countdown", "racing", "results", "lobby", "search"]),
    st.sampled_from([1, None]),
    st.sampled_from([0, 2]),
    st.lists(st.sampled_from(["tab", "?", "f", "z"]), max_size=2),
)
def test_every_view_fills_any_window_exactly(
    course, width, height, capabilities, moment, id, fog, keys
):
    state = racing(course, id=id, fog=fog, clock_ms=-2000 if moment == "countdown" else 0)
    state.receive(m.Players([player(2, "小明e\u0301" * 4, bot=True), player(3, "🙂")], []), 0)
    if moment == "results":
        state.receive(m.Results(1, [m.Standing(2, "小明" * 4, 9, 1, 450)], 5, 2**53, "r" * 20), 0)
    if moment in ("results", "lobby"):
        state.receive(m.Phase("lobby", 1, 0), 0)
    screen = (
        SearchScreen(course, ["bfs", "astar"][: 1 + fog % 2], print)
        if moment == "search"
        else game(state)
    )
    for key in keys:
        screen.press(key, 0)
    drawn = lines(screen, width, height, capabilities)
    assert [columns(line) for line in drawn] == [width] * height
    assert capabilities.can_encode("".join(drawn))


def test_the_default_maze_fits_80_by_24_with_all_around_it():
    drawn = lines(game(racing(generated("39x21"))))
    assert drawn[0].split()[:6] == ["Moves:", "0", "0:00", "1st", "of", "2"]
    assert drawn[1] == drawn[21] == " " + "█" * 78 + " "
    assert drawn[22].split() == ["1", "Ada", "0%", "1", "Bob", "0%"]
    assert drawn[23].rstrip().endswith("u undo  z zoom  ? help  q quit")


def test_a_wide_window_gets_progress_bars():
    state = racing(HALL)
    state.step("EE", 0)
    text = "\n".join(lines(game(state), 120, 30))
    assert "40%" in text
    assert "━" * 9 + "─" * 13 in text


@pytest.mark.parametrize("fog", [0, 2])
def test_z_shows_a_racer_the_whole_maze_and_then_its_own_part_again(fog):
    screen = game(racing(generated("75x41"), fog=fog))
    near = lines(screen)
    screen.press("z", 0)
    whole = lines(screen)
    assert [len(line.strip()) for line in whole[1:21]] == [75] * 20
    assert ["".join(whole[1:22]).count(glyph) for glyph in "@*"] == [1, 1]
    assert ("░" in "".join(whole)) == bool(fog)
    screen.press("z", 0)
    assert lines(screen) == near != whole


def test_a_maze_too_large_for_half_blocks_has_every_wall_as_a_braille_dot():
    course, area = generated("121x61"), Area(0, 0, 61, 16)
    canvas = Canvas(61, 16, LOOKS[0])
    Board(canvas, area, course, zoom.whole(course, area, LOOKS[0])).ground(None)
    names = [[unicodedata.name(cell.char) for cell in row] for row in canvas.rows]
    numbers = ("14", "25", "36", "78")  # as Unicode names the dots, row by row
    drawn = [numbers[y % 4][x % 2] in names[y // 4][x // 2] for y in range(61) for x in range(121)]
    assert bytes(drawn) == course.tiles


def test_choosing_another_racer_zooms_in_again():
    screen = game(racing(generated("121x61"), id=None))
    whole = lines(screen)[1:23]
    screen.press("z", 0)
    screen.press("tab", 0)
    assert lines(screen)[1:23] != whole
    assert "goal" in "".join(lines(screen))


def test_a_name_that_is_cut_says_so():
    state = racing(generated("201x201"))
    state.receive(m.Players([player(2, "wall-follower", bot=True)], []), 0)
    assert re.search(r" wall-\w*… bot", "\n".join(lines(game(state))))


def test_fog_tells_seen_from_remembered_from_unseen_with_no_colour():
    state = racing(HALL, fog=1)
    state.receive(m.Reveal([9, 10, 11, 12], [*range(5), 8, *range(16, 21)]), 0)
    state.step("EE", 0)
    drawn = [line.strip() for line in lines(game(state), 20, 6, Capabilities(colour=False))]
    assert drawn[1:3] == ["▒▒▒▒██████░░░░░░", "▒▒B · @   ░░* ░░"]


def test_the_lobby_draws_before_the_server_has_spoken_even_in_one_cell():
    assert "0 racers here" in lines(game(State()))[0]
    assert lines(game(State()), 1, 1) == [" "]


def test_equal_distances_and_equal_times_share_a_place():
    state = racing(HALL)
    done = [player(id, "x", place=1, time_ms=250) for id in (3, 4)]
    state.receive(m.Players(done, []), 0)
    assert [(rank.player.id, rank.place) for rank in ranking(state)] == [
        (3, 1),
        (4, 1),
        (1, 3),
        (2, 3),
    ]


def test_the_camera_jumps_and_keeps_the_racer_in_view():
    camera, long = Camera(), generated("201x5")
    lefts = [camera.follow(long, x, Area(0, 0, 60, 20))[0] for x in range(201)]
    assert all(left <= x < left + 30 for x, left in enumerate(lefts))
    assert len(set(lefts)) < 25


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["S  E"], "goal → 3E"),
        (["E ", " S"], "goal ↖ 1W 1N"),
        ([" S", *["  "] * 4, "E "], "goal ↓ 1W 5S"),
    ],
)
def test_the_pointer_shows_the_way(rows, said):
    drawn = maze(*rows)
    assert pointer(drawn, drawn.start, drawn.targets(0)) == said


def test_places_and_winners_in_words():
    assert [ordinal(n) for n in (1, 2, 11, 23, 112)] == ["1st", "2nd", "11th", "23rd", "112th"]
    said = [who_wins(list("ABC"[:n])) for n in range(4)]
    assert said == ["Nobody finished", "A wins", "A and B win", "A and 2 others win"]


@pytest.mark.parametrize(
    ("link", "height", "scan"),
    [
        ("http://127.0.0.1:8765/", 40, True),
        ("http://127.0.0.1:8765/", 14, False),
        (None, 40, False),
    ],
)
def test_a_player_is_told_to_scan_only_beside_a_code(link, height, scan):
    screen = SimpleNamespace(
        draw=lambda canvas, _: draw_own_player(canvas, State(), link, "a" * 32)
    )
    text = "".join(lines(screen, 100, height))
    assert ("Scan this" in text, "--player" in text) == (scan, True)


@pytest.mark.parametrize(("races", "chart"), [(1, "▁█  1500 to 1658"), (2, "▁  1658 to 1658")])
def test_the_chart_of_a_whole_history_starts_at_the_first_rating(races, chart):
    page = PlayerPage(
        "a", "Ada", False, 1658, True, races, 1, [SimpleNamespace(rating=1658)], [], 0
    )
    assert "".join(text for _, text in list(_page_lines(page, True))[1]) == chart


@pytest.mark.parametrize(
    ("chooser", "words"),
    [(1, "Pick the finale in {} s"), (2, "Bob picks the finale. {} s left.")],
)
def test_the_time_to_pick_a_finale_counts_down(chooser, words):
    state = racing(HALL)
    state.receive(m.Phase("lobby", 1, 0), 0)
    pick = {"chooser": chooser, "choices": [m.Round("Big", "Run.")], "choose_in_ms": 10_000}
    state.receive(m.Lobby(1, waiting="Bob picks the finale.", **pick), 0)
    for now_ms, seconds in (0, 10), (7000, 3):
        assert words.format(seconds) in "".join(lines(game(state), now_ms=now_ms))


def test_the_minotaur_is_not_drawn_as_a_letter_that_a_racer_could_have():
    state = racing(HALL)
    state.receive(m.Players([player(2, "Max", minotaur=True)], []), 0)
    state.receive(m.Tick([m.Row(2, 4, 1, 3)]), 0)
    drawn = lines(game(state), capabilities=Capabilities(colour=False), now_ms=5000)
    assert any(re.search(r"@.*\}\{.*\*", line) for line in drawn)
