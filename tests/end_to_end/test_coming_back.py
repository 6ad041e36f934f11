"""In a terminal: a closed window, a second one, a change of role, and slips in a form."""

import pytest

from tests.support.browser import CLASSIC, ROUTE
from tests.support.redis import reserved_port
from tests.support.terminal import DOWN, KEYS, RIGHT

WAY = ROUTE.translate(KEYS)


def test_a_closed_window_comes_back_and_a_second_one_can_take_the_seat_over(serve, client):
    server = serve(*CLASSIC)
    first = client("--host", server.url, "--name", "Ada", "--ready")
    first.wait_for("Moves: 0 ")
    first.type(WAY[:5])
    server.wait_for_steps(5)
    first.process.kill()
    server.wait_for("Ada (is away|lost)")
    again = client("--host", server.url, computer="Ada")
    again.wait_for("Moves: 5 ")
    second = client("--host", server.url, computer="Ada")
    second.wait_for("c take over Ada")
    second.type("c")
    second.wait_for("Press c again")
    second.type("c")
    assert again.wait_for_exit() == 1
    second.wait_for("Moves: 5 ")
    second.type(WAY[5:])
    assert "Ada 2" not in second.wait_for("Ada wins in").string


def test_with_no_name_the_login_name_is_not_sent_and_a_watcher_can_join(serve, client):
    server = serve(*CLASSIC)
    someone = client("--host", server.url, "--watch", env={"USER": "zed", "LOGNAME": "zed"})
    someone.wait_for("j join")
    someone.type("j")
    someone.wait_for("1 racer here")
    assert "zed" not in server.log


def test_options_keep_their_edits_after_a_refusal(serve, client):
    host = client("--host", serve().url, "--new", "--name", "Ada")
    host.wait_for("o options")
    host.type("o" + DOWN * 3 + RIGHT + "\x1b[A" + "999x5\r")
    host.wait_for("most 201x201")
    host.type("11x11\r")
    host.wait_for("Next: 11.11 maze")
    host.type("o")
    host.click("Backtracker")
    host.wait_for("← Backtracker")
    host.click("Backtracker")
    host.wait_for("← Kruskal")


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_terminal_outlasts_its_server_and_keeps_its_points(serve, client, stack, ending):
    options = "--port", stack.enter_context(reserved_port()), "--match", 3, *CLASSIC
    server = serve(*options)
    ada = client("--host", server.url, "--name", "Ada")
    ada.wait_for("1 racer here")
    ada.type("\r")
    ada.wait_for("Moves: 0 ")
    ada.type(WAY)
    ada.wait_for("Round 1 of 3 is over")
    getattr(server.process, ending)()
    server.process.wait()
    ada.wait_for("Connection lost" if ending == "kill" else "The server has stopped. This waits")
    serve(*options)
    assert ada.wait_for(
        "(?s)round 2 of 3.*Ada +1 point.*Your room and your points are as they were"
    )


def test_a_host_whose_key_has_changed_comes_back_without_it_and_is_told(serve, client, stack):
    port = stack.enter_context(reserved_port())
    server = serve("--port", port, "--host-key", "old")
    ada = client("--host", server.url, "--name", "Ada", "--host-key", "old")
    ada.wait_for("Ada, host")
    server.process.terminate()
    server.process.wait()
    serve("--port", port, "--host-key", "new")
    assert "Ada, host" not in ada.wait_for("you are back without one").string
