"""The views, drawn on a canvas with no terminal."""

import re
import unicodedata
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_client.core.ranking import ranking
from maze_client.core.state import State
from maze_client.net.memory import Memory
from maze_client.terminal.drawing import style, zoom
from maze_client.terminal.drawing.board import Board
from maze_client.terminal.drawing.camera import Camera
from maze_client.terminal.drawing.canvas import Area, Canvas, Capabilities
from maze_client.terminal.drawing.invitation import Invitation
from maze_client.terminal.drawing.minimap import pointer
from maze_client.terminal.screens.home import HomeScreen, ServerRow
from maze_client.terminal.screens.leaderboard import _page_lines
from maze_client.terminal.screens.play import PlayScreen
from maze_client.terminal.screens.profile import draw_own_player
from maze_client.terminal.screens.room_keys import Visit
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


LINK = "http://192.0.2.7:8765/room/ACDEFH"
COMMAND = "maze-client --host 192.0.2.7 --room ACDEFH --password …"
SSH = "ssh -t -p 2222 192.0.2.7 ACDEFH"
INVITATION = Invitation("ACDEFH", COMMAND, SSH, LINK, f"{LINK}#password=sesame")


def game(state, invitation=INVITATION):
    sent = []
    link = SimpleNamespace(state=state, online=True, send=sent.append, secret=None, rejoin=print)
    screen = PlayScreen(Visit(link, SimpleNamespace(refresh=None), Memory(), invitation))
    screen.sent = sent
    return screen


def home():
    screen = HomeScreen(SimpleNamespace(refresh=str, close=str, quit=str), Memory())
    screen.offer([ServerRow(f"10.0.0.{n}", "小明" * 4, f"10.0.0.{n}, password") for n in range(12)])
    return screen


def after_a_race(state, *, last=False, teams=None):
    """Bob has won, in a match in which Ada has more points than fit a small column."""
    standings = [m.Standing(2, "Bob", 90, 1, 12_450), m.Standing(1, "Ada", 90, 2, 13_000)]
    award = m.Award("Pathfinder", "Found the way.")
    table = [m.Score("Bob", 158, 90, 1, 2, award=award), m.Score("Ada", 120, 1, 2, 1, award=award)]
    match = m.MatchTable(5 if last else 2, 5, table)
    state.receive(m.Summary(1, ["Your rating is 1658 (+158)"], text="You made it! 2nd"), 0)
    results = m.Results(1, standings, 5, 2**53, "r" * 20, match=match, text="Bob wins", teams=teams)
    state.receive(results, 0)
    state.receive(m.Phase("lobby", 1, 0), 0)
    return state


def text_of(screen, *size, **more):
    return "\n".join(lines(screen, *size, **more))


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
    st.sampled_from(["countdown", "racing", "results", "podium", "lobby", "search", "home"]),
    st.sampled_from([1, None]),
    st.sampled_from([0, 2]),
    st.lists(st.sampled_from(["tab", "?", "f", "z", "m"]), max_size=2),
)
def test_every_view_fills_any_window_exactly(
    course, width, height, capabilities, moment, id, fog, keys
):
    state = racing(course, id=id, fog=fog, clock_ms=-4000 if moment == "countdown" else 0)
    state.receive(m.Players([player(2, "小明e\u0301" * 4, bot=True), player(3, "🙂")], []), 0)
    if moment == "results":
        state.receive(m.Results(1, [m.Standing(2, "小明" * 4, 9, 1, 450)], 5, 2**53, "r" * 20), 0)
    if moment == "podium":
        after_a_race(state, last=True)
    if moment == "countdown":
        state.race.round = m.Round("Sprint", "Reach the star first.")
    if moment in ("results", "lobby"):
        state.receive(m.Phase("lobby", 1, 0), 0)
    screen = (
        SearchScreen(course, ["bfs", "astar"][: 1 + fog % 2], print)
        if moment == "search"
        else home()
        if moment == "home"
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
    assert drawn[22].split() == ["1", "@", "Ada", "0%", "1", "Bo", "Bob", "0%"]
    assert drawn[23].rstrip().endswith("u undo  ? help  q quit")


def test_a_wide_window_gets_progress_bars():
    state = racing(HALL)
    state.step("EE", 0)
    text = "\n".join(lines(game(state), 120, 30))
    assert "40%" in text
    done, left = map(len, re.search("(━+)(─+)", text).groups())
    assert round(done / (done + left), 1) == 0.4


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
    assert drawn[1:3] == ["▒▒▒▒██████░░░░░░", "▒▒Bo· @   ░░* ░░"]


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
        draw=lambda canvas, _: draw_own_player("Ada", link, "a" * 32, canvas, 0)
    )
    text = "".join(lines(screen, 100, height))
    assert ("Scan this" in text, "--player" in text) == (scan, True)
    assert (f"{link}#player={'a' * 32}" in text) == bool(link)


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
    drawn = lines(game(state), 20, 6, Capabilities(colour=False), now_ms=5000)
    assert any(re.search(r"@.*\}\{.*\*", line) for line in drawn)


@pytest.mark.parametrize(
    ("window", "maze_cells"), [((80, 24), (78, 21)), ((120, 40), (117, 32)), ((200, 55), (156, 42))]
)
def test_the_maze_fills_the_window(window, maze_cells):
    rows = [
        line
        for line in lines(game(racing(generated("39x21"))), *window)
        if "█" in line or "▀" in line
    ]
    assert (rows[0].count("█"), len(rows)) == maze_cells


@pytest.mark.parametrize("size", ["39x21", "75x21"])
def test_racers_with_one_initial_have_different_marks_with_no_colour(size):
    course = generated(size)
    state = racing(course, id=None)
    state.receive(m.Players([player(2, "Alan"), player(3, "Amir")], []), 0)
    corners = [(1, 1), (37, 1), (1, 19)]
    state.receive(m.Tick([m.Row(id, *at, 1) for id, at in enumerate(corners, 1)]), 0)
    drawn = lines(game(state), capabilities=Capabilities(ascii=True, colour=False))
    wide = 80 // course.width
    left = drawn[1].index("#")
    marks = [drawn[1 + y][left + wide * x :][:wide] for x, y in corners]
    assert marks == (["Ad", "Al", "Am"] if wide == 2 else ["A", "L", "M"])


def contrast(one, other):
    def luminance(colour):
        parts = [part / 255 for part in bytes.fromhex(colour[1:])]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


def test_every_style_reads_on_a_light_theme_and_on_a_dark_one():
    named = [value for name, value in vars(style).items() if name.isupper() and name[0] != "_"]
    looks = [look for each in named for look in ([each] if isinstance(each, str) else each)]
    coloured = [re.findall("#[0-9a-f]{6}", look) for look in looks if "fg:" in str(look)]
    assert len(coloured) > 40
    for ink, *paper in coloured:
        assert min(contrast(ink, each) for each in paper or ("#000000", "#ffffff")) >= 3, ink


@pytest.mark.parametrize("seed", range(12))
def test_a_card_covers_neither_the_start_nor_the_goal(seed):
    options = parse_options({"size": "21x15", "start": "random", "goal": "random"})
    state = racing(CourseFactory.of(options).maze(seed), clock_ms=-4000)
    state.race.round = m.Round("Minotaur", "Take gems, and keep away from the Minotaur. " * 2)
    state.receive(m.Players([player(1, "Ada", head_start=30)], []), 0)
    top, *rest = lines(game(state))
    assert "Head start 30%" in top
    assert all(part in "".join(rest[:-1]) for part in ("Take gems", "You are @", "@+", "*"))


def test_results_lead_with_how_i_did_and_keep_the_seed_one_key_away():
    screen = game(after_a_race(racing(generated("39x21"))))
    text = text_of(screen)
    assert text.index("You made it! 2nd") < text.index("Bob wins")
    assert re.search(r"1 Bo Bob +12.450 +\+90 +158", text)
    assert str(2**53) not in text
    screen.press("f", 0)
    assert re.search(f"(?s)Seed +{2**53}.*Replay +r{{20}}", text_of(screen))


def test_the_podium_is_the_teams_where_there_are_teams():
    state = racing(HALL)
    teams = [m.TeamScore(1, "Squares", 3, 12, 1), m.TeamScore(0, "Circles", 1, 9, 2)]
    after_a_race(state, last=True, teams=teams).race.results.match.table[1].team = 0
    text = text_of(game(state))
    assert "Your team came 2nd, with 9 points" in text
    assert re.search("(?s)■  Squares.*1st · 12 points", text)
    assert text.count("Pathfinder") == 3


@pytest.mark.parametrize("racers", [2, 7, 60])
def test_no_name_in_the_standings_is_cut_by_the_edge(racers):
    state = racing(generated("39x21"))
    state.receive(m.Players([player(id, f"Wilhelmina{id}x") for id in range(2, racers + 1)], []), 0)
    line = lines(game(state))[22]
    shown = len(re.findall(r"Wilhelmina\d+x", line))
    more = re.search(r"\+(\d+) more", line)
    assert line.count("Wilhelmina") == shown
    assert 1 + shown + int(more[1] if more else 0) == racers


def test_a_watcher_with_no_maze_gets_lanes_across_the_window():
    state = racing(HALL, id=None, fog=1)
    state.receive(m.Progress([m.ProgressRow(1, 5), m.ProgressRow(2, 0)]), 0)
    ada, bob = (line for line in lines(game(state), 200, 55) if "*" in line)
    assert bob.count("░") > 150
    assert abs(2 * ada.count("░") - bob.count("░")) < 5


def test_a_watcher_sees_each_trail_in_its_racers_colour():
    state = racing(HALL, id=None)
    screen = game(state)
    lines(screen)
    state.receive(m.Tick([m.Row(2, 4, 1, 3)]), 0)
    canvas = Canvas(20, 6, LOOKS[0])
    state.receive(m.Players([], [1]), 0)
    screen.draw(canvas, 0)
    assert {cell.style for row in canvas.rows for cell in row if cell.char == "·"} == {
        style.RACERS[2]
    }


def test_the_lobby_shows_every_way_in_beside_the_qr_code_at_80_by_24():
    state = racing(HALL)
    state.receive(m.Phase("lobby", 1, 0), 0)
    text = text_of(game(state, INVITATION._replace(scanned=LINK)))
    assert all(way in text for way in (LINK, COMMAND, SSH, "█▀▀▀▀▀█"))
    assert all(way in text_of(game(state)) for way in (LINK, COMMAND, SSH))


def test_a_game_alone_shows_no_host_ping_or_kick():
    state = racing(HALL)
    state.round_trips.append(1)
    state.receive(m.Players([player(1, "Ada", host=True), player(2, "dfs", bot=True)], []), 0)
    screen = game(state, None)
    seen = ""
    for _ in range(2):
        for key in ("tab", "?"):
            screen.press(key, 0)
            seen += text_of(screen)
        after_a_race(state)
    assert "undo a step" in seen
    assert not re.search(r"\bhost|ping|kick", seen)


def test_enter_at_home_goes_on_with_a_party_that_was_left():
    memory = Memory()
    memory.keep_party("teams")
    screen = HomeScreen(SimpleNamespace(refresh=str, close=str, quit=str), memory)
    screen.offer([ServerRow("10.0.0.1", "Elsewhere", "joined before")])
    screen.come_back()
    assert "Go on with your party" in text_of(screen)
    screen.press("enter", 0)
    assert screen.choice.errand == "teams"


def test_a_host_is_told_that_a_kick_takes_all_on_a_device():
    state = racing(HALL)
    state.receive(m.Players([player(1, "Ada", host=True), player(3, "Kit", twin=2)], []), 0)
    screen = game(after_a_race(state))
    for key in ("tab", "tab", "x"):
        screen.press(key, 0)
    assert "and all on their device" in text_of(screen)


def test_the_help_has_one_whole_line_for_each_key_of_the_busiest_screen():
    state = after_a_race(racing(HALL))
    state.receive(m.Players([player(1, "Ada", host=True, team=0)], []), 0)
    teams = [m.TeamScore(0, "Circles", 0, 0, 1)]
    settings = {"chat": True, "head_starts": True, "teams": 2}
    offers = dict.fromkeys(["again", "can_wait", "can_restart", "can_change_team"], True)
    state.receive(m.Lobby(1, settings=settings, teams=teams, **offers), 0)
    screen = game(state)
    screen.press("?", 0)
    text = text_of(screen)
    assert [key.does for key in screen.keys() if f" {key.does} " not in text] == []  # noqa: SIM118
    assert "undo" not in text
    for key in "vV":
        screen.press(key, 0)
    assert screen.sent == [m.Team(1), m.Shuffle()]


def test_an_expedition_says_who_took_what_and_when_the_goal_opens():
    course = maze("#######", "#S   E#", "#######")
    course = replace(course, gems=(course.tile_at(2, 1), course.tile_at(3, 1)))
    state = racing(course, clock_ms=5000)
    state.race.together = True
    state.race.words = m.Words(goal_open="The star is open!")
    screen = game(state)
    state.receive(m.Players([player(2, "Bob", took=1)], []), 0)
    state.receive(m.Gems([], [m.GemTaken(0, [2], 4900)]), 0)
    assert re.search("(?s)◆◇.*Bob took a ◆ · 1 to go.*Bob +◆1", text_of(screen))
    state.receive(m.Gems([], [m.GemTaken(1, [2], 4950)]), 0)
    assert re.search("◆◆.*The star is open!", text_of(screen))


def test_a_server_that_appears_does_not_take_the_place_of_the_chosen_one():
    screen = home()
    screen.press("down", 0)
    screen.offer([ServerRow(host, host, "") for host in ("new", "10.0.0.0", "10.0.0.1")])
    screen.press("enter", 0)
    assert (screen.choice.errand, screen.choice.server.host) == ("join", "10.0.0.1")
