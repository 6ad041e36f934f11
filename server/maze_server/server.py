"""One server, put together: started, drained and stopped."""

import asyncio
from typing import TYPE_CHECKING, Self

from maze_server.config import Config
from maze_server.hosting.admission import AdmissionRules
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.rooms import Rooms
from maze_server.net.gateway import Gateway
from maze_server.net.metrics import Metrics
from maze_server.net.sockets import listen
from maze_server.net.tasks import BackgroundTasks
from maze_server.net.throttle import Throttle
from maze_server.web.addresses import page_urls
from maze_server.web.api import Api
from maze_server.web.handshakes import Handshakes
from maze_server.web.replays import Replays
from maze_server.web.routes import Router
from maze_shared.errors import BadInput

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

_RESULTS_SHOWN_SECONDS = 3.0  # before a drained server closes the screens that show them


class Server:
    """Use it with `async with`: it listens inside, and has told everyone goodbye after."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._background = BackgroundTasks()
        self._recorder = Recorder(config.data, with_best=config.solo)
        self._cluster = self._make_cluster() if config.cluster else None
        metrics = Metrics()
        self.rooms = Rooms(config, self._recorder, metrics, self._id)
        admission = AdmissionRules(self.rooms, config.password, Throttle(), self._background)
        self._handshakes = Handshakes(config, admission, self._cluster)
        replays = Replays(self._recorder, self._cluster)
        routes = Router(
            config,
            self.rooms,
            metrics,
            self._handshakes,
            replays,
            Api(config, admission, self._recorder),
        )
        self.gateway = Gateway(routes.answer, metrics, config.max_connections, config.tls)
        self.port = 0

    async def __aenter__(self) -> Self:
        sockets = listen(self._config.host, self._config.port)
        try:
            self._recorder.prepare()
            if self._cluster:
                await self._cluster.join()
                self._background.start(self._cluster.keep_heartbeat())
        except BaseException:
            for opened in sockets:
                opened.close()
            raise
        self.port = sockets[0].getsockname()[1]
        self._handshakes.page_url = page_urls(self._config, self.port)[0]
        self.gateway.open(sockets)
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._background.cancel()
        self.rooms.drain()
        for runner in self.rooms.all():
            runner.close_race()
        # A race that has just ended still gets its results out.
        await asyncio.gather(*(runner.saves.finish(1.5) for runner in self.rooms.all()))
        for runner in self.rooms.all():
            runner.stop()
        leaving = [self._cluster.leave()] if self._cluster else []
        await asyncio.gather(self.gateway.close(), self._recorder.close(), *leaving)

    async def drain(self) -> None:
        """Start no race and make no room, and return when the races under way have ended."""
        self.rooms.drain()
        waited = False
        while any(runner.room.phase != "lobby" for runner in self.rooms.all()):
            waited = True
            await asyncio.sleep(0.1)
        if waited:
            await asyncio.sleep(_RESULTS_SHOWN_SECONDS)

    def _id(self) -> str:
        return self._cluster.id if self._cluster else ""

    def _make_cluster(self) -> "Cluster":
        try:
            from maze_server.hosting.cluster import Cluster
        except ImportError:
            raise BadInput("--cluster needs the extra: pip install '.[cluster]'") from None
        assert self._config.cluster and self._config.public_url
        return Cluster(
            self._config.cluster,
            self._config.public_url,
            lambda: len(self.rooms.guests) if self.rooms.open_to_guests else None,
        )
