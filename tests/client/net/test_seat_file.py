import os
import stat
import subprocess
import sys

import pytest

from maze_client.net.seat_file import SeatFile

URL = "ws://127.0.0.1:1"


def die_holding(token, room="main"):
    code = f"SeatFile({URL!r}, 'Ada').keep({room!r}, {token!r})"
    script = f"from maze_client.net.seat_file import SeatFile; {code}"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_dead_clients_token_goes_to_one_successor_only():
    die_holding("secret")
    first, second = SeatFile(URL, "Ada"), SeatFile(URL, "Ada")
    assert (first.claim("main"), second.claim("main")) == ("secret", None)


def test_a_live_clients_token_is_not_taken():
    live = SeatFile(URL, "Ada")
    live.keep("main", "secret")
    assert SeatFile(URL, "Ada").claim("main") is None


def test_a_token_is_only_for_its_own_server_room_and_name():
    die_holding("secret", "ACDEFH")
    assert SeatFile("ws://127.0.0.1:2", "Ada").claim("ACDEFH") is None
    assert SeatFile(URL, "Bob").claim("ACDEFH") is None
    assert SeatFile(URL, "Ada").claim("main") is None
    assert SeatFile(URL, "Ada").claim("acdefh") == "secret"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no file modes")
def test_only_its_user_can_read_it_and_leaving_removes_it(tmp_path):
    seat = SeatFile(URL, "Ada")
    seat.keep("main", "secret")
    (path,) = tmp_path.rglob("*.seat")
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]
    seat.forget()
    assert not list(path.parent.iterdir())


def test_old_tokens_are_cleared_away(tmp_path):
    die_holding("secret")
    (path,) = tmp_path.rglob("*.seat")
    os.utime(path, (0, 0))
    assert SeatFile(URL, "Ada").claim("main") is None
    assert not path.exists()


def test_with_no_usable_folder_nothing_is_kept(tmp_path):
    (tmp_path / "home").write_text("a file in the way")
    seat = SeatFile(URL, "Ada")
    seat.keep("main", "secret")
    assert seat.claim("main") is None
