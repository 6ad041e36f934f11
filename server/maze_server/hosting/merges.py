"""The player that a secret leads to, now that some players have been merged."""

import asyncio
from contextlib import suppress

from maze_server.hosting.recorder import Recorder
from maze_server.net.tasks import BackgroundTasks
from maze_shared.errors import CommandError

_PATIENCE_SECONDS = 0.25  # after this, a slow store's last answer will do


class Merges:
    """Another program may merge players at any time, so the store is asked for each newcomer."""

    def __init__(self, recorder: Recorder, background: BackgroundTasks) -> None:
        self._recorder = recorder
        self._background = background
        self._kept: dict[str, str] = {}
        self._reading: asyncio.Task[None] | None = None  # one read serves all who come during it

    async def kept(self, player: str) -> str:
        if not self._reading or self._reading.done():
            self._reading = self._background.start(self._read())
        await asyncio.wait([self._reading], timeout=_PATIENCE_SECONDS)
        return self._kept.get(player, player)

    def others(self, kept: str) -> list[str]:
        """The players that had been merged into this one when `kept` last asked."""
        return [other for other, player in self._kept.items() if player == kept]

    async def _read(self) -> None:
        with suppress(CommandError):
            self._kept = await self._recorder.read(lambda store: store.leaderboards.merged())
