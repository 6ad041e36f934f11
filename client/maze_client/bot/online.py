"""A bot on a server, race after race: the readiness, the pacing and the waiting for fog."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from maze_client.bot.adapter import Adapter
from maze_client.bot.loader import Bot
from maze_client.core.hunt import bot_targets
from maze_client.core.race_state import RaceState
from maze_client.net.connection import Connection
from maze_shared.bots.view import Position, visible_tiles
from maze_shared.clock import now_ms
from maze_shared.mazes.grid import UNSEEN
from maze_shared.protocol.messages import Ready, Results
from maze_shared.rules.pace import LAG_MADE_GOOD_MS


class OnlineBot:
    """One bot in one room, race after race."""

    def __init__(self, bot: Bot, connection: Connection) -> None:
        self._bot = bot
        self._connection = connection
        self._state = connection.state
        self._news = asyncio.Event()
        self._race: tuple[str | None, int] | None = None  # the seat's token, and its number
        self._results: Results | None = None
        self._over: asyncio.Future[None] | None = None
        self._wants_race = True
        connection.on_change = self._notice

    async def race(self) -> Results | None:
        """Run the next race. There are no results if the link was down when they came."""
        self._wants_race = True
        self._notice()
        await self._until(lambda: bool(self._connection.online and self._state.me))
        self._wants_race = False
        self._race = self._present_race()
        self._results = None
        self._over = over = asyncio.get_running_loop().create_future()
        adapter = self._bot.new_adapter()
        driving = asyncio.create_task(self._drive(adapter))
        try:
            await asyncio.wait([driving, over], return_when=asyncio.FIRST_COMPLETED)
            if driving.done():
                driving.result()
        finally:
            driving.cancel()
            await asyncio.gather(driving, return_exceptions=True)
            await adapter.stop()
        return self._results

    def _present_race(self) -> tuple[str | None, int] | None:
        state = self._state
        return (state.welcome.token, state.race.number) if state.welcome and state.race else None

    def _notice(self) -> None:
        state = self._state
        self._news.set()
        if not self._connection.online:
            return
        same = self._present_race() == self._race
        if self._over and not self._over.done() and not (same and state.me):
            self._results = state.race.results if same and state.race else None
            self._over.set_result(None)
        own = state.own
        if self._wants_race and own and not own.ready and not state.racing:
            own.ready = True
            self._connection.send(Ready(True))

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._news.clear()
            await self._news.wait()

    async def _drive(self, adapter: Adapter) -> None:
        state = self._state
        race = self._state.race
        assert race
        self._bot.check_course(race.maze)
        await adapter.start(race.maze, race.fog, race.number)
        while True:
            await self._until(
                lambda: bool(self._connection.online and state.me and state.me.can_step)
            )
            race = state.race  # a resume makes a new one
            assert race and race.me
            tile = race.me.racer.tile
            targets = bot_targets(state, race, tile, state.clock_ms(now_ms()))
            if wait_ms := 1000 if tile in targets else self._wait_ms(race):
                self._news.clear()
                with suppress(TimeoutError):
                    # Not `wait_for`, which on Python 3.11 loses a cancel that comes with the news.
                    async with asyncio.timeout(wait_ms / 1000):
                        await self._news.wait()
                continue
            seen = visible_tiles(race.maze, tile, race.fog)
            step = await adapter.step(Position(tile, seen, race.me.racer.held, targets))
            await self._until(lambda: self._connection.online)
            if step and state.me and state.me.racer.tile == tile:
                self._connection.send(state.step(step, now_ms()))
            await asyncio.sleep(0)

    def _wait_ms(self, race: RaceState) -> int:
        """How long to wait before asking the bot, unless news comes first."""
        assert race.me
        maze = race.maze
        tile = race.me.racer.tile
        due_in_ms = race.me.due_ms - self._state.clock_ms(now_ms())
        if maze.goals and not any(UNSEEN in run for _, run in visible_tiles(maze, tile, race.fog)):
            return max(due_in_ms - LAG_MADE_GOOD_MS, 0)  # early steps wait at the server
        # Over a slow link it goes on with part of its view, rather than lose pace.
        if any(maze.tiles[beside] == UNSEEN for beside in maze.exits(tile)):
            return 1000
        return max(due_in_ms, 0)
