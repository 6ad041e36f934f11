"""A bot on a server, race after race: the readiness, the pacing and the waiting for fog."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from maze_client.bot.bots import Bot
from maze_client.bot.brain import Brain
from maze_client.connection import Link
from maze_client.state import Track
from maze_shared.bots.view import glimpse
from maze_shared.clock import now_ms
from maze_shared.mazes.grid import UNSEEN
from maze_shared.protocol.messages import Ready, Results
from maze_shared.rules.pace import LAG_MADE_GOOD_MS


class Racing:
    def __init__(self, bot: Bot, link: Link) -> None:
        self._bot, self._link, self._state = bot, link, link.state
        self._news = asyncio.Event()
        self._race: tuple[str | None, int] | None = None  # the seat's token, and its number
        self._results: Results | None = None
        self._over: asyncio.Future[None] | None = None
        self._wants_race = True
        link.on_change = self._notice

    async def race(self) -> Results | None:
        """Run the next race. There are no results if the link was down when they came."""
        self._wants_race = True
        self._notice()
        await self._until(lambda: bool(self._link.online and self._state.me))
        self._wants_race = False
        self._race, self._results = self._present_race(), None
        self._over = over = asyncio.get_running_loop().create_future()
        brain = self._bot.new_brain()
        driving = asyncio.create_task(self._drive(brain))
        try:
            await asyncio.wait([driving, over], return_when=asyncio.FIRST_COMPLETED)
            if driving.done():
                driving.result()
        finally:
            driving.cancel()
            await asyncio.gather(driving, return_exceptions=True)
            await brain.stop()
        return self._results

    def _present_race(self) -> tuple[str | None, int] | None:
        state = self._state
        return (state.welcome.token, state.track.number) if state.welcome and state.track else None

    def _notice(self) -> None:
        state = self._state
        self._news.set()
        if not self._link.online:
            return
        same = self._present_race() == self._race
        if self._over and not self._over.done() and not (same and state.me):
            self._results = state.track.results if same and state.track else None
            self._over.set_result(None)
        own = state.players.get(state.id or -1)
        if self._wants_race and own and not own.ready and not state.racing:
            own.ready = True
            self._link.send(Ready(True))

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._news.clear()
            await self._news.wait()

    async def _drive(self, brain: Brain) -> None:
        state, track = self._state, self._state.track
        assert track
        self._bot.check_course(track.maze)
        await brain.start(track.maze, track.fog, track.number)
        while True:
            await self._until(lambda: bool(self._link.online and state.me and state.me.can_step))
            track = state.track  # a resume makes a new one
            assert track and track.me
            if wait_ms := self._wait_ms(track):
                self._news.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), wait_ms / 1000)
                continue
            tile = track.me.racer.tile
            step = await brain.step(tile, glimpse(track.maze, tile, track.fog))
            await self._until(lambda: self._link.online)
            if step and state.me and state.me.racer.tile == tile:
                self._link.send(state.step(step, now_ms()))
            await asyncio.sleep(0)

    def _wait_ms(self, track: Track) -> int:
        """How long to wait before asking the bot, unless news comes first."""
        assert track.me
        maze, tile = track.maze, track.me.racer.tile
        due_in_ms = track.me.due_ms - self._state.clock_ms(now_ms())
        if not any(UNSEEN in run for _, run in glimpse(maze, tile, track.fog)):
            return max(due_in_ms - LAG_MADE_GOOD_MS, 0)  # early steps wait at the server
        # Over a slow link it goes on with part of its view, rather than lose pace.
        if any(maze.tiles[beside] == UNSEEN for beside in maze.exits(tile)):
            return 1000
        return max(due_in_ms, 0)
