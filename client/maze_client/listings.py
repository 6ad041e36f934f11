"""What `maze-client` lists in place of playing: a server's rooms, and the servers nearby."""

import asyncio
from contextlib import suppress

from maze_client.net.address import Address
from maze_client.net.api import Api
from maze_client.tools import tables
from maze_shared.cli.run import tell
from maze_shared.protocol.api import ListedRoom

_LOOKING_SECONDS = 2


def print_rooms(address: Address, password: str | None) -> None:
    rooms = Api(address, password).get("/api/rooms", list[ListedRoom])
    rows = ([room.code, room.racers, room.phase, room.description] for room in rooms)
    tables.print_table(["Room", "Racers", "Phase", "Next race"], rows, "<><<")


async def print_nearby() -> None:
    from maze_client.net.nearby import Nearby, nearby_servers

    found: list[Nearby] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(_LOOKING_SECONDS):
            async for servers in nearby_servers():
                found = servers
    if not found:
        tell("No server has announced itself on this network. Ask its host for the address.")
        return
    rows = ([each.name, each.host, "yes" if each.has_password else "no"] for each in found)
    tables.print_table(["Server", "Give --host", "Password"], rows, "<<<")
