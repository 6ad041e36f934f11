"""The home screen, on a real pty. It looks for nothing nearby, so that it stays on loopback."""

import socket

import pytest

from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from tests.support.mazes import shortest_route
from tests.support.servers import UNHURRIED
from tests.support.terminal import KEYS, Terminal

AT_HOME = "Host a party"
ON_LOOPBACK = {"maze_client.home._FIRST_FRAME_SECONDS": 3600, "maze_client.home.DEFAULT_PORT": 1}


@pytest.fixture
def home(stack, tmp_path):
    def start(**env):
        env |= {"XDG_STATE_HOME": tmp_path / "state", "XDG_DATA_HOME": tmp_path / "own"}
        terminal = Terminal("maze-client", env=env, limits=ON_LOOPBACK | UNHURRIED)
        stack.enter_context(terminal).wait_for(AT_HOME)
        return terminal

    return start


def join(terminal, address):
    terminal.type("a")
    terminal.wait_for("address, or a link:")
    terminal.type(f"{address}\r")


def test_a_game_alone_leads_back_home_where_its_replay_waits(home):
    ada = home()
    ada.click("Play alone")
    ada.wait_for("Moves: 0 .*GO!|Moves: 0 +0:0[1-9]")
    ada.type("ee")
    ada.wait_for("is over")
    ada.type("q")
    ada.wait_for("r +Race: Nobody finished +here, 20")
    ada.type("r")
    ada.wait_for("Replay +[0-9.]+ of")
    ada.type("q")
    ada.wait_for(AT_HOME)
    ada.type("q")
    assert (ada.wait_for_exit(), ada.raw.count(b"\x1b[?1049h")) == (0, 1)


def test_a_password_is_asked_for_once_and_the_server_is_offered_another_day(serve, home):
    server = serve("--password", "open sesame")
    ada = home(MAZE_PASSWORD="open sesame")  # it is only for this machine's usual port
    join(ada, server.url)
    ada.wait_for("What is the password")
    ada.type("wrong\r")
    ada.wait_for("That password is wrong")
    ada.type("open sesame")
    ada.wait_for(r"\*{11}")
    ada.type("\r")
    ada.wait_for("1 racer here")
    ada.type("q")
    ada.wait_for(f"1 +127.0.0.1:{server.port} +joined before")
    ada.type("b")
    ada.wait_for("Nobody is here yet")
    ada.type("\x03")
    assert ada.wait_for_exit() == 0
    assert b"sesame" not in ada.raw

    again = home()
    again.type("\r")
    again.wait_for("What is the password")
    again.type("\x1b")
    again.wait_for(AT_HOME)


def test_a_server_that_cannot_be_reached_leads_back_home_with_the_cause(home):
    ada = home()
    join(ada, "not an address")
    ada.wait_for("That is not an address")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ada.type(f"\x15127.0.0.1:{closed.getsockname()[1]}\r")
        assert ada.wait_for(f"(?s){AT_HOME}.*no server answers at ws://127.0.0.1")


def test_a_room_that_was_left_is_one_key_away(serve, home):
    ada = home()
    join(ada, serve().url)
    ada.wait_for("1 racer here")
    ada.type("q")
    ada.click("New room on")
    code = ada.wait_for(r"here +room (\w+)")[1]
    ada.type("qq")
    ada.click(f"Go back to room {code}")
    assert ada.wait_for(f"room {code} .*host")


def test_the_daily_counts_on_the_chosen_server(serve, home):
    ada = home()
    ada.type("m")
    ada.wait_for("call you")
    ada.type("Ada\r")
    ada.wait_for("Change your name")
    join(ada, serve().url)
    ada.wait_for("1 racer here")
    ada.type("q")
    ada.wait_for("Daily maze on 127")
    ada.type("d")
    ada.wait_for("your one try")
    ada.type("\r")
    ada.wait_for("Moves: 0 .*GO!|Moves: 0 +0:0[1-9]")
    factory = CourseFactory.of(parse_options({"daily": True}))
    ada.type(shortest_route(factory.maze(factory.next_seed()))[:2].translate(KEYS))
    ada.wait_for("Moves: 2 ")
    ada.type("ee")
    ada.wait_for("That was your try")
    ada.type("qq")
    ada.wait_for(AT_HOME)
    ada.type("b")
    ada.wait_for("Nobody is here yet")
    ada.click("Daily")
    ada.wait_for("1 +Ada +– +2")


def test_an_address_alone_or_in_the_environment_joins_with_no_home_screen(serve, client):
    server = serve()
    link = server.url.replace("ws:", "http:") + "/"
    assert client(link, "--name", "Ada").wait_for("1 racer here")
    assert client(env={"MAZE_HOST": server.url}).wait_for("2 racers here")
