import pytest

from maze_client.bot.mms.protocol import UnknownCommand
from maze_client.bot.mms.racing import Mouse, unsuited
from maze_shared.bots.failure import BotFailure
from maze_shared.bots.view import Knowledge, visible_tiles
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.rules.step import Racer
from tests.support.mazes import maze

CELLS = maze("#####", "#  E#", "# ###", "#   #", "# ###", "#S# #", "#####")


def converse(*lines, fog=0):
    """The replies to these commands, and where the mouse ends up."""
    racer, knowledge = Racer(CELLS), Knowledge(CELLS, fog)
    mouse, replies = Mouse(knowledge), []
    knowledge.arrive(racer.tile, visible_tiles(CELLS, racer.tile, fog))
    for line in lines:
        reply = mouse.obey(line)
        while (move := mouse.next_step())[0]:
            assert racer.take(move[0]) is None
            knowledge.arrive(racer.tile, visible_tiles(CELLS, racer.tile, fog))
        replies.append(reply or move[1])
    return " ".join(filter(None, replies)), racer.position


@pytest.mark.parametrize(
    ("lines", "replies", "position"),
    [
        ("mazeWidth,mazeHeight,wasReset", "2 3 false", (1, 5)),
        ("wallFront,wallLeft,wallRight,wallBack\r", "false true true true", (1, 5)),
        ("moveForward,wallRight,turnRight,moveForward", "ack false ack ack", (3, 3)),
        ("moveForward 2", "ack", (1, 1)),
        ("moveForward 3", "crash", (1, 1)),
        ("turnLeft,moveForward,moveForward 0", "ack crash crash", (1, 5)),
        ("moveForwardHalf,wallFront 3,wallFront 4", "ack false true", (1, 4)),
        ("setWall 0 0 n,setText 0 0 a b,clearAllColor", "", (1, 5)),
        ("moveForward,turnRight90,ackReset,wallFront", "ack ack ack false", (1, 5)),
        (
            "moveForward 2,turnLeft,getStat total-turns,getStat total-distance",
            "ack ack 1 4",
            (1, 1),
        ),
        ("getStat best-run-turns,getStat score", "-1 2000", (1, 5)),
    ],
)
def test_commands_and_their_replies(lines, replies, position):
    assert converse(*lines.split(",")) == (replies, position)


def test_a_query_sees_no_farther_than_the_fog_but_a_move_goes_on():
    assert converse("wallFront 1", "wallFront 2", "moveForward 2", fog=1) == (
        "false true ack",
        (1, 1),
    )


@pytest.mark.parametrize("line", ["turnRight45", "wallFrontLeft 2"])
def test_a_diagonal_ends_the_bot(line):
    with pytest.raises(BotFailure, match="no diagonals"):
        converse(line)


@pytest.mark.parametrize(
    "line", ["", "jump", "moveForward 1 2", "turnLeft now", "getStat", "getStat x"]
)
def test_other_lines_are_not_commands(line):
    with pytest.raises(UnknownCommand):
        converse(line)


def test_only_a_contest_course_suits():
    assert unsuited(CourseFactory.of(parse_options({"micromouse": True})).maze(1)) is None
    assert unsuited(CELLS) == "it is not 16 x 16 cells"
