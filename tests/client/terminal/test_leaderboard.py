"""The daily table and a player's page, on a real pty."""

from base64 import b64encode
from pathlib import Path

from maze_client.net.identity import player_secret
from maze_server.people.seats import player_id
from maze_shared.options.daily import today
from maze_shared.replays.replay import parse_replay
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.store import Store
from tests.support.terminal import DOWN, Terminal

REPLAY = Path(__file__).parents[2] / "fixtures" / "v1" / "race.mazereplay"


def test_ones_own_daily_can_be_copied_and_played_later_and_practice_is_marked(tmp_path):
    day = today()
    ann = PlayerResult(player_id(player_secret("solo")), "Ann", False, 1, 1, 400, 4, 0, False)
    for id, zero_ms in (("rfirst", 1000), ("ragain", 2000)):
        who_raced = WhoRaced([ann], day, zero_ms=zero_ms)
        replay = parse_replay(REPLAY.read_bytes())
        Store(tmp_path).save(id, "main", {"daily": True}, replay, who_raced=who_raced)
    line = f"Maze Race daily {day}: 0.4 s, 100% efficient"
    with Terminal(
        "maze-client", "--solo", "--daily", "--countdown", 0, "--data", tmp_path
    ) as screen:
        screen.wait_for("◇◇◇◇◇")
        screen.type("ee")
        screen.wait_for("Nobody finished")
        screen.type("b")
        screen.wait_for(f"(?s)1 +Ann +0.400 +4.*{line}.*p replay.*c copy.*q back")
        screen.type("\r")
        screen.wait_for("(?s)Daily maze, practice .*ragain.*Daily maze  .*rfirst")
        screen.type(f"{DOWN}c")
        screen.wait_for("Copied")
        assert b64encode(line.encode()) in screen.raw
        screen.type(" p")
        screen.wait_for("Ann wins")
        screen.type("q")
        screen.wait_for("Daily maze, practice")
