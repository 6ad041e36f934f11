"""The row that looks for a leak: race after race in one room, with racers coming and going."""

import asyncio
from statistics import median

import uvloop
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import encode, from_server
from maze_shared.protocol.courses import known_maze
from maze_shared.protocol.limits import VERSION
from tests.benchmarks.ours import maze_server, metric
from tests.benchmarks.processes import HOST, megabytes
from tests.benchmarks.report import Line, Spoiled
from tests.support.mazes import shortest_route

# A short grace ends the race although the seats of those who dropped out are still held.
_OPTIONS = {"size": "7x7", "countdown": 0, "speed": 1000, "grace": 0.02, "max_players": 8}
_VISITORS = 3
_MOST_GROWTH = 1.05
_PATIENCE_SECONDS = 10


def races_in_a_row(effort):
    with maze_server(_OPTIONS) as server:
        try:
            sizes = uvloop.run(_race_on(server, effort.races))
        except (TimeoutError, ConnectionClosed) as fault:
            raise Spoiled(f"a race did not get to its results: {fault!r}") from None
    tenth = len(sizes) // 10
    early, late = median(sizes[tenth : 2 * tenth]), median(sizes[-tenth:])
    return [
        Line(
            f"{effort.races:,} races in a row",
            "memory, last tenth against second tenth",
            f"flat: at most {_MOST_GROWTH} ×",
            f"{late / early:.3f} ×: {early:.1f} to {late:.1f} MB",
            late / early <= _MOST_GROWTH,
        )
    ]


async def _race_on(server, races):
    """The server's size after each race. One racer stays throughout, and the others are new."""
    regular = await _join(server.port, "regular")
    sizes = []
    for race in range(races):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            names = [f"visitor {race}.{number}" for number in range(_VISITORS)]
            visitors = await asyncio.gather(*(_join(server.port, name) for name in names))
            await asyncio.gather(*map(_race, [regular, *visitors]))
            visitors.pop().transport.abort()
            await asyncio.gather(*(visitor.close() for visitor in visitors))
        sizes.append(megabytes(server.process))
    await regular.close()
    if (ended := await metric(server.port, "maze_races_total")) != races:
        raise Spoiled(f"the server counted {ended:.0f} races of {races}")
    return sizes


async def _join(port, name):
    socket = await connect(f"ws://{HOST}:{port}", proxy=None, compression=None, max_queue=None)
    await socket.send(encode(m.Hello(VERSION, "racer", name)))
    await _next(socket, m.Phase)
    return socket


async def _race(socket):
    await socket.send(encode(m.Ready(True)))
    course = await _next(socket, m.CourseShown)
    maze = known_maze(course.width, course.height, course.start, course.goals, course.walls)
    route = shortest_route(maze)
    await socket.send(encode(m.Move(course.race, 1, route)))
    results = await _next(socket, m.Results)
    if not results.replay or not any(standing.place for standing in results.standings):
        raise Spoiled(f"race {course.race} was not won and stored")


async def _next(socket, kind):
    while not isinstance(message := from_server(await socket.recv()), kind):
        if isinstance(message, m.Error):
            raise Spoiled(message.message)
    return message
