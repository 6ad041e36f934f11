"""What each choice on the home screen does."""

import asyncio
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from maze_client.cli_options import Preferences
from maze_client.games import play_alone, replay_folder
from maze_client.net.address import Address
from maze_client.net.api import Api
from maze_client.net.connection import Connection
from maze_client.net.identity import SOLO_KEY, player_secret, server_key
from maze_client.net.memory import Memory, RecentReplay
from maze_client.terminal.screens.home import Choice
from maze_client.terminal.screens.leaderboard import LeaderboardScreen
from maze_client.terminal.screens.prompts import Cancelled, ask, wait_for, with_password
from maze_client.terminal.screens.replay import ReplayScreen
from maze_client.terminal.screens.room_keys import Visit
from maze_client.terminal.terminal import Terminal
from maze_client.terminal.visiting import hello_from, invitation_to, play
from maze_shared.errors import BadInput, CommandError
from maze_shared.options.race_options import RaceOptions
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol.messages import Hello, Settings
from maze_shared.replays.playback import PlayedReplay, played
from maze_shared.replays.replay import parse_replay

_THIS_MACHINE = Address.parse("localhost")
_ALONE = RoomOptions(chat=False)
_NEW_ROOMS: dict[str, Settings] = {"daily": {"daily": True}, "room": {}}


class Errands:
    """A password that was typed is kept for its server until the client ends."""

    def __init__(self, terminal: Terminal, memory: Memory, preferences: Preferences) -> None:
        self._terminal = terminal
        self._memory = memory
        self._preferences = preferences
        self._typed = ""  # an address that has not led anywhere, to be corrected
        # One from the environment is only for the server that it would reach with no home screen.
        self._passwords = {_THIS_MACHINE.url: preferences.password}

    async def run(self, choice: Choice) -> None:
        """It raises whatever has gone wrong, in words for the home screen."""
        with suppress(Cancelled):
            await self._run(choice)

    async def _run(self, choice: Choice) -> None:
        errand = choice.errand
        if isinstance(errand, RecentReplay):
            replay = await wait_for(self._terminal, "Loading the replay", _load(errand))
            await self._terminal.show(ReplayScreen(replay, self._terminal.close))
        elif errand == "name":
            self._memory.keep_name(await ask(self._terminal, "What should the others call you?"))
        elif errand == "back":
            if room := self._memory.room():
                await self._join(Address.parse(room[0]).in_room(room[1]))
        elif errand == "address":
            await self._join(await self._ask_for_address())
        elif errand in ("party", "teams"):
            await self._host(errand)
        elif errand == "alone" or not choice.server:
            await self._with_no_server(errand)
        elif errand == "tables":
            address = Address.parse(choice.server.host)
            secret = player_secret(server_key(address))
            await self._show_tables(address, self._password_for(address), secret)
        else:
            address = Address.parse(choice.server.host)
            await self._join(address, watches=errand == "watch", settings=_NEW_ROOMS.get(errand))

    async def _ask_for_address(self) -> Address:
        problem = ""
        while True:
            question = "The server's address, or a link:"
            self._typed = await ask(self._terminal, question, problem=problem, start=self._typed)
            with suppress(BadInput):
                return Address.parse(self._typed)
            problem = "That is not an address. One looks like 192.168.1.20, or maze.example.org."

    def _password_for(self, address: Address) -> str | None:
        return address.password or self._passwords.get(address.url)

    async def _join(
        self, address: Address, *, watches: bool = False, settings: Settings | None = None
    ) -> None:
        hello = hello_from(self._memory, player_secret(server_key(address)), watches=watches)
        hello.settings = settings
        if address == _THIS_MACHINE and settings is None:
            hello.host_key = self._preferences.host_key
        async with AsyncExitStack() as stack:

            async def connect(password: str | None) -> Connection:
                connection = self._connection(address, structs.replace(hello, password=password))
                return await stack.enter_async_context(connection)

            password = self._password_for(address)
            connection = await with_password(self._terminal, address.typed, password, connect)
            self._passwords[address.url] = connection.password
            self._typed = ""
            self._memory.keep_server(address.typed)
            await play(self._visit(connection), server=address.typed)

    async def _host(self, kind: str) -> None:
        from maze_client.own_server import config_for, server_for_others  # slow to import

        room = RoomOptions(party=True, teams=2 if kind == "teams" else 0)
        data = self._preferences.data
        hello = hello_from(self._memory, None)
        async with server_for_others(config_for(RaceOptions(), room, data), hello) as address:
            hello.secret = player_secret(server_key(address))
            async with self._connection(address, hello) as connection:
                visit = self._visit(connection)._replace(runs_server=True)
                await play(visit, folder=replay_folder(data))
                connection.keep_seat = True  # the party can go on, if it is hosted again soon
                match = connection.state.lobby.match
                self._memory.keep_party(kind if match and match.table else "")

    async def _with_no_server(self, errand: str) -> None:
        from maze_client.own_server import config_for, server_alone  # slow to import

        race = RaceOptions.of({"daily": True} if errand == "daily" else {})
        config = config_for(race, _ALONE, self._preferences.data)
        if errand != "tables":
            await play_alone(self._terminal, self._memory, self._preferences, config, "leave")
            return
        hello = hello_from(self._memory, player_secret(SOLO_KEY))
        async with server_alone(config, hello) as address:
            await self._show_tables(address, hello.password, hello.secret)

    async def _show_tables(
        self, address: Address, password: str | None, secret: str | None
    ) -> None:
        terminal = self._terminal

        async def open_tables(password: str | None) -> LeaderboardScreen:
            api = Api(address, password, secret)
            own = await api.in_thread(api.own_player)
            self._passwords[address.url] = password
            player = own.player if own else None
            return LeaderboardScreen(api, terminal, terminal.close, own_player=player)

        await terminal.show(await with_password(terminal, address.typed, password, open_tables))

    def _connection(self, address: Address, hello: Hello) -> Connection:
        ca_file = self._preferences.ca_file if address.url.startswith("wss:") else None
        connection = Connection(replace(address, ca_file=ca_file), hello)
        connection.outlasts_server = True
        connection.always_ready = self._preferences.always_ready and hello.role == "racer"
        return connection

    def _visit(self, connection: Connection) -> Visit:
        invitation = invitation_to(connection)
        bell = self._preferences.bell
        return Visit(connection, self._terminal, self._memory, invitation, bell, "leave")


async def _load(recent: RecentReplay) -> PlayedReplay:
    if recent.server:
        return await Api(Address.parse(recent.server), None).replay(recent.id)
    from maze_shared.store.store import Store  # slow to import

    file = await asyncio.to_thread(Store(Path(recent.folder)).replay, recent.id)
    if file is None:
        raise CommandError(f"That replay is no longer in {recent.folder}.")
    return await asyncio.to_thread(lambda: played(parse_replay(file)))
