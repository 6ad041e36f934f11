"""The figures here are worked out by hand from the rules in mms's source."""

import pytest

from maze_client.bot.mms.protocol import Drawing, parse_command
from maze_client.bot.mms.simulator import Simulator
from tests.support.mazes import maze

OPEN = maze("#######", "#     #", "# # # #", "#  E  #", "# # # #", "#S    #", "#######")


@pytest.mark.parametrize(
    ("lines", "replies"),
    [
        (
            "moveForward,turnRight,moveForward,getStat score,getStat best-run-distance",
            "ack ack ack 5.5 4",
        ),
        ("moveForward 9,getStat total-distance,getStat total-effective-distance", "crash 18 10"),
        (
            "moveForward far,getStat total-distance,getStat best-run-turns,getStat score",
            "crash 0 -1 2000",
        ),
        ("turnRight,moveForward,getStat current-run-turns,getStat total-turns", "ack ack 0 1"),
        (
            "wallFrontRight,moveForwardHalf,wallRight,wallFrontRight,wallFrontRight 4",
            "true ack true false true",
        ),
        ("moveForwardHalf,turnRight45,moveForwardHalf,getStat score", "ack ack ack 3.3"),
        (
            "moveForward,ackReset,moveForward,turnRight,moveForward,getStat score",
            "ack ack ack ack ack 22.2",
        ),
        (
            (
                "turnRight,moveForward 2,turnLeft,moveForward,turnLeft,moveForward,moveForward,"
                "turnLeft,moveForward,turnLeft,turnLeft,moveForward,turnRight,moveForward,"
                "getStat best-run-turns,getStat score"
            ),
            "ack " * 14 + "1 7.2",
        ),
    ],
)
def test_runs_resets_half_steps_and_diagonals(lines, replies):
    simulator = Simulator(OPEN)
    assert " ".join(simulator.obey(parse_command(line)) for line in lines.split(",")) == replies


def test_drawings_land_on_their_tiles():
    drawing = Drawing(OPEN)
    lines = (
        "setColor 0 0 G,setText 0 0 a b,setText 1 1 x,clearText"
        " 1 1,setWall 0 0 n,setColor 9 9 r,setWall 0"
    )
    assert all(map(drawing.obey, lines.split(",")))
    assert drawing.marks() == {OPEN.start: ("green", "a b"), OPEN.start - 7: ("red", None)}
