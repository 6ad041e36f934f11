"""A client's state, brought to the start of a race by the messages that a server would send."""

from maze_client.core.state import State
from maze_shared.mazes.grid import pack_bits
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_spots, spots


def player(id, name, **fields):
    usual = {"bot": False, "ready": False, "connected": True, "wins": 0}
    return m.Player(id, name, **usual | fields)


def course_message(maze, race=1, speed=20, fog=0):
    walls = None if fog else pack_bits(maze.tiles)
    return m.CourseShown(
        race, maze.width, maze.height, *spots(maze), speed, fog, walls, None, gem_spots(maze)
    )


def join(state, maze, *, id=1, clock_ms=0, now_ms=0, seq=0, trail="", **course):
    """Ada has id 1 and Bob id 2. Returns what the client sends in answer."""
    start = maze.point(maze.start)
    messages = [
        m.Welcome(1, [], "main", 1, id, "Ada", "token", seq, trail),
        m.Players([player(1, "Ada"), player(2, "Bob")], []),
        course_message(maze, **course),
        m.Tick([m.Row(2, *start, 0)] + ([] if seq else [m.Row(1, *start, 0)])),
        m.Phase("countdown" if clock_ms < 0 else "racing", 1, clock_ms, 600_000),
    ]
    return [answer for message in messages for answer in state.receive(message, now_ms)]


def racing(maze, **settings):
    state = State()
    join(state, maze, **settings)
    while state.race.measure_more():
        pass
    return state
