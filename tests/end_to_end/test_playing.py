"""The real client on a real pty, against the real server."""

import re
import signal
import time
from pathlib import Path

import psutil
import pytest

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.form import FIELDS
from maze_shared.options.race_options import parse_options
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay
from maze_shared.store.store import Store
from tests.support.mazes import shortest_route
from tests.support.relay import Relay
from tests.support.servers import command
from tests.support.terminal import DOWN, KEYS, RIGHT, SHIFT_DOWN, UP, Terminal

CLASSIC = ("--maze", "classic", "--countdown", 0, "--speed", 200)
CLASSIC_ROUTE = "SSSSEENNNEESSSSSSSEEEENNNNNNNN".translate(KEYS)
UNDER_WAY = r"(?!0:00)\d:\d\d"  # the race's clock, once "Go!" has gone


def maze_on(terminal):
    """The walls that a screen of 80 × 24 shows of the default maze."""
    return [[glyph == "█" for glyph in line[1:79:2]] for line in terminal.lines[1:22]]


def route_on(terminal, tmp_path):
    tiles = "\n".join(line[1:79:2] for line in terminal.lines[1:22])
    (tmp_path / "seen.txt").write_text(re.sub("[^█@*\n]", " ", tiles), "utf-8")
    maze = CourseFactory.of(parse_options({"maze": tmp_path / "seen.txt"})).maze(0)
    return shortest_route(maze).translate(KEYS)


def test_a_race_by_keyboard_names_the_winner_everywhere_and_has_a_rematch(serve, client, tmp_path):
    server = serve("--countdown", 0.2, "--speed", 200, "--grace", 0.5, "--min-players", 2)
    ada, bob = (client("--host", server.url, "--name", name) for name in ("Ada", "Bob"))
    watcher = client("--host", server.url, "--watch")
    for screen in (ada, bob, watcher):
        screen.wait_for("2 racers here")
    ada.type("\r")
    bob.type("\r")
    ada.wait_for(rf"Moves: 0 .* {UNDER_WAY} .* 1st of 2 +ping \d+ ms")
    bob.wait_for("Moves: 0 ")
    assert {ada.cell("@").fg, bob.cell("@").fg} == {"ff5f5f", "00afff"}
    assert ada.cell("*").fg == "af00af"
    watcher.wait_for(r"(?s)Watching.*Ada.*\n.*Ada")
    first_maze, route = maze_on(ada), route_on(ada, tmp_path)

    ada.type(route[:5])
    ada.wait_for("Moves: 5 ")
    assert ada.cell("·").fg in ("d70000", "0087ff")
    bob.wait_for("(?s)2nd of 2.*█.*A.*█")
    watcher.type("wasd\r")
    ada.type(route[5:])
    for screen in (ada, bob, watcher):
        screen.wait_for(rf"(?s)Ada wins in .* 1 .. Ada +[\d.]+ +{len(route)} +1 ")
    bob.wait_for(rf"∘ shortest route, {len(route)} moves")

    ada.type("\r")
    bob.type("\r")
    ada.wait_for(f"Moves: 0 .* {UNDER_WAY}")
    assert maze_on(ada) != first_maze
    for screen, key in ((ada, "qq"), (bob, "Q\r"), (watcher, "\x03")):
        screen.type(key)
        assert (screen.wait_for_exit(), screen.last_words) == (0, [])


def test_a_countdown_shows_the_seconds_that_are_left(client):
    assert client("--solo", "--countdown", 3600).wait_for(r"Starting in 3[56]\d\d")


def test_every_set_of_keys_steps_runs_and_undoes(client):
    ada = client("--solo", *CLASSIC)
    ada.wait_for("Moves: 0 ")
    keys = [(DOWN, 1), ("s", 2), ("j", 3), ("u", 2), ("U", 1), (SHIFT_DOWN, 4), (RIGHT, 5)]
    keys += [("L", 6), (UP, 7), ("rk", 9), ("D", 10), ("r" + "u" * 12, 0)]
    for typed, moves in keys:
        ada.type(typed)
        ada.wait_for(f"Moves: {moves} ")
    ada.type("?")
    assert ada.wait_for("run to the next junction")


def test_solo_shows_the_best_time_replays_the_race_and_leaves_nothing_running(client):
    ada = client("--solo", "--name", "Ada", *CLASSIC)
    ada.wait_for("Moves: 0 ")
    process = psutil.Process(ada.process.pid)
    assert {link.laddr.ip for link in process.net_connections()} == {"127.0.0.1"}
    ada.type(CLASSIC_ROUTE)
    ada.wait_for(r"Best +[\d.]+ s by Ada")
    ada.type("p")
    ada.wait_for("Replay .* ended +Ada: 30 moves")
    ada.type("q")
    ada.wait_for("Race 1 is over")
    assert process.children() == []
    ada.type("q")
    assert ada.wait_for_exit() == 0


def test_a_stray_q_asks_first_and_azerty_steers_by_position(client):
    ada, zoe = client("--solo", *CLASSIC), client("--solo", *CLASSIC, "--keys", "azerty")
    ada.wait_for("Moves: 0 ")
    ada.type("q")
    ada.wait_for("Press q again")
    ada.type("sq")
    ada.wait_for("(?s)Moves: 1 .*Press q again")
    zoe.wait_for("(?s)Moves: 0 .*ZQSD.*a quit")
    zoe.type("ssssdqz")
    zoe.wait_for("Moves: 7 ")
    zoe.type("aa")
    assert (zoe.wait_for_exit(), ada.process.poll()) == (0, None)
    assert not re.search(rb"\x1b\[([0-9]+;)*(90|100)(;[0-9]+)*m", ada.raw)  # bright black


@pytest.mark.parametrize("how", ["key", "signal"])
def test_suspending_restores_the_terminal_and_fg_redraws(how):
    with Terminal("/bin/sh", "-i", env={"PS1": "shell> "}) as shell:
        shell.type(f"{command('maze-client')} --solo --maze classic --countdown 0\n")
        shell.wait_for("Moves: 0 ")
        (game,) = psutil.Process(shell.process.pid).children()
        try:
            if how == "key":
                shell.type("\x1a")
            else:
                game.send_signal(signal.SIGTSTP)
            shell.wait_for("Stopped")
            assert shell.is_as_found
            shell.screen.reset()
            shell.type("fg\n")
            shell.wait_for("(?s)Moves: 0 .*█.*q quit")
            shell.type("s")
            shell.wait_for("Moves: 1 ")
        finally:
            game.kill()


def test_a_solo_win_is_stored_though_a_house_bot_was_still_running(client, tmp_path):
    ada = client("--solo", *CLASSIC, "--bots", "dfs@0.2", "--grace", 600, "--data", tmp_path)
    ada.wait_for("Moves: 0 ")
    ada.type(CLASSIC_ROUTE)
    ada.wait_for(" wins in ")
    ada.type("\x03")
    assert ada.wait_for_exit() == 0
    ((race,),) = Store(tmp_path).races()
    assert find_fault(parse_replay(Store(tmp_path).replay(race.replay))) is None


def test_a_key_shows_though_the_server_has_not_heard_of_it(serve, client, stack):
    relay = stack.enter_context(Relay(serve(*CLASSIC).port, delay=0.15))
    ada = client("--host", relay.url, "--ready")
    ada.wait_for(r"Moves: 0 .* ping ([3-9]|\d\d+)\d\d ms")
    relay.stall()
    ada.type("ss")
    ada.wait_for("Moves: 2 ")
    relay.refusing = True
    relay.cut()
    ada.wait_for("reconnecting")
    relay.refusing = False
    ada.wait_for(r"Moves: 2 .* ms +\n")
    ada.type(CLASSIC_ROUTE[2:])
    assert ada.wait_for(" wins in ")


def test_a_killed_client_gets_its_seat_back_and_a_live_one_keeps_its_own(serve, client):
    server = serve(*CLASSIC)
    joining = ("--host", server.url, "--name", "Ada", "--ready")
    first = client(*joining)
    first.wait_for("Moves: 0 ")
    first.type("sss")
    server.wait_for_steps(3)
    twin = client(*joining)
    twin.wait_for("Moves: 0 .* 2nd of 2")
    first.process.kill()
    twin.wait_for("Ada away")
    assert client(*joining).wait_for("Moves: 3 .* 1st of 2")


def test_a_second_person_on_a_computer_does_not_rename_its_player(serve, client):
    url = serve(*CLASSIC).url
    ada = client("--host", url, "--name", "Ada")
    ada.wait_for("1 racer here")
    client("--host", url, "--name", "Bob", computer="Ada").wait_for("2 racers here")
    assert client("--solo", computer="Ada").wait_for("Ada")


def test_a_step_writes_little_and_an_idle_lobby_nothing(serve, client):
    ada = client("--host", serve("--seed", 7, "--countdown", 0).url)
    ada.wait_for("(?s)(?=.*1 racer here)(?=.*Next:).*Press Enter")
    written = len(ada.raw)
    time.sleep(2.2)
    assert len(ada.raw) == written
    ada.type("\r")
    ada.wait_for(f"Moves: 0 .* {UNDER_WAY}")
    written = len(ada.raw)
    ada.type("s")
    ada.wait_for("Moves: 1 ")
    assert len(ada.raw) - written < 400
    assert b"\x1b[2J" not in ada.raw[written:]


def test_any_resize_is_harmless(client):
    ada = client("--solo", "--size", "201x101", "--countdown", 0, "--seed", 3)
    ada.wait_for(r"goal \S \d+[EW]")
    for size in ((1, 1), (3, 2), (200, 3), (2, 60), (200, 60)):
        ada.resize(*size)
        time.sleep(0.1)
    ada.resize(80, 24)
    assert ada.wait_for(r"(?s)\A Moves: 0 .*@.*q quit *\Z")


@pytest.mark.parametrize(
    ("args", "env"), [(["--ascii"], {"NO_COLOR": "1"}), ([], {"PYTHONIOENCODING": "ascii"})]
)
def test_a_plain_terminal_gets_plain_glyphs(client, args, env):
    ada = client("--solo", *CLASSIC, *args, env=env)
    ada.wait_for("Moves: 0 ")
    ada.type("s")
    ada.wait_for(r"(?s)#### O  ####.*#### @  ####")
    ada.type(CLASSIC_ROUTE[1:])
    ada.wait_for(" wins in ")
    assert ada.raw.isascii()
    assert ada.text.count("?") == 1


def test_a_hostile_name_leaves_the_screen_aligned(serve, client):
    server = serve("--seed", 7, "--countdown", 0)
    eve = client("--host", server.url, "--name", "小\x1b[2J明\n\u202e" + "x" * 500, "--ready")
    eve.wait_for("Moves: 0 ")
    watcher = client("--host", server.url, "--watch")
    watcher.wait_for(r"小\[2J明 x+")
    assert {watcher.screen.buffer[y][78].data for y in range(1, 22)} == {"█"}
    assert "\u202e".encode() not in watcher.raw


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_restores_the_terminal(client, name):
    ada = client("--solo")
    ada.wait_for("Moves: 0 ")
    ada.process.send_signal(getattr(signal, name))
    assert ada.wait_for_exit() == 0


def test_an_exception_restores_the_terminal_and_is_one_line(client, tmp_path):
    fault = (
        "from maze_client.core.steering import Steering\nSteering.press = lambda *a, **k: 1 / 0\n"
    )
    (tmp_path / "sitecustomize.py").write_text(fault)
    ada = client("--solo", *CLASSIC, env={"PYTHONPATH": str(tmp_path)})
    ada.wait_for("Moves: 0 ")
    ada.type("s")
    assert ada.wait_for_exit() == 1
    assert ["ZeroDivisionError" in line for line in ada.last_words] == [True]


def test_a_rooms_maker_invites_starts_and_kicks(serve, client):
    server = serve()
    host = client("--host", server.url, "--new", "--size", "11x11", "--fog", 1, "--countdown", 0)
    line = host.wait_for(r"maze-client (--host \S+ --room \w+)")[1]
    bob = client(*line.lower().split(), "--name", "Bob")
    watcher = client(*line.split(), "--watch")
    host.wait_for("Bob")
    watcher.wait_for("Bob")
    host.type("g")
    bob.wait_for("(?s)Moves: 0 .*░░")
    watcher.wait_for("Without the host key")
    assert "█" not in watcher.text
    host.type("\txx")
    assert bob.wait_for_exit() == 1
    assert bob.last_words == ["maze-client: The host removed you from the room."]


def test_house_bots_put_on_a_show_that_a_watcher_can_follow(serve, client):
    server = serve(
        "--bots", "dfs@1,astar@2", "--min-players", 0, "--size", "75x41", "--countdown", 0
    )
    watcher = client("--host", server.url, "--watch")
    watcher.wait_for("(?s)Watching.*▀.*astar bot")
    watcher.type("\t")
    assert watcher.wait_for("(?s)Following dfs.*goal ")


def test_a_host_sets_up_a_match_that_ends_on_a_podium_with_chat(serve, client):
    server = serve(*CLASSIC, "--host-key", "key")
    ada = client("--host", server.url, "--name", "Ada", "--host-key", "key", "--bell")
    bob = client("--host", server.url, "--name", "Bob")
    bob.wait_for("Ada host")
    ada.type("o")
    ada.wait_for("Preset")
    ada.type(DOWN * [field.name for field in FIELDS if field.main].index("match") + DOWN + "2\r")
    bob.wait_for("Next: round 1 of 2")
    bob.type("tquick, ещё \x1b[200~раз\x1b[201~\r")
    ada.wait_for("Bob: quick, ещё раз")
    for table in (r"1 Ad Ada host +[\d.]+ +\+1 +1 ", r"(?s)Ada wins the match.*1st · 2 points"):
        ada.type("g")
        ada.wait_for("Moves: 0 .*ping")
        ada.type(CLASSIC_ROUTE)
        ada.wait_for("Ada wins")
        ada.type("ee")
        bob.wait_for(table)
        ada.wait_for("is over")
    assert (b"\a" in ada.raw, b"\a" in bob.raw) == (True, False)
    assert "quick" not in server.log


def test_alone_one_key_retries_one_takes_a_new_maze_and_one_goes_up_a_size(client, tmp_path):
    ada = client("--solo", "--countdown", 0, "--speed", 1000)
    ada.wait_for("Moves: 0 ")
    first, route = maze_on(ada), route_on(ada, tmp_path)
    for key, same, told in [
        ("r", True, "off a perfect run"),
        ("n", False, "the ghost"),
    ]:
        ada.type(route)
        ada.wait_for(told)
        ada.type(key)
        ada.wait_for("Moves: 0 ")
        assert (maze_on(ada) == first) == same
    ada.type("ee")
    ada.wait_for("Nobody finished")
    ada.type("+")
    ada.wait_for(r"goal \S \d+")


def test_an_attempt_at_the_daily_is_in_its_table_and_leads_to_a_players_page(client):
    ada = client("--solo", "--daily", "--name", "Ada", "--countdown", 0)
    ada.wait_for("(?s)◇◇◇◇◇.*░")
    factory = CourseFactory.of(parse_options({"daily": True}))
    ada.type(shortest_route(factory.maze(factory.next_seed()))[:2].translate(KEYS))
    ada.wait_for("Moves: 2 ")
    time.sleep(0.3)
    ada.type("ee")
    ada.wait_for("Nobody finished")
    ada.type("b")
    ada.wait_for("1 +Ada +– +2")
    ada.type("\r")
    ada.wait_for("Ada +unrated")


def test_a_ghost_comes_from_a_file_or_from_ones_own_best(client):
    file = Path(__file__).parents[1] / "fixtures" / "v1" / "race.mazereplay"
    for ghost, name in [(file, "Ann"), ("best", "Ada")]:
        ada = client("--solo", "--name", "Ada", "--ghost", ghost, "--countdown", 0)
        ada.wait_for(f"{name} ghost")
        ada.type("sddw")
        ada.wait_for("(behind|beat|with) the ghost")
    ada.type("+")
    ada.wait_for("Moves: 0 ")
    ada.type("ee")
    ada.wait_for("Next: 15.11 maze")
