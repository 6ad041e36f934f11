"""One server, put together: started, drained and stopped."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Self

from maze_server.classroom.routes import Lab
from maze_server.config import Config
from maze_server.hosting.admission import AdmissionRules
from maze_server.hosting.door import DoorProcess
from maze_server.hosting.merges import Merges
from maze_server.hosting.recorder import Recorder
from maze_server.hosting.rooms import Rooms
from maze_server.net.gateway import Gateway
from maze_server.net.metrics import Metrics
from maze_server.net.slots import Slots
from maze_server.net.sockets import listen
from maze_server.net.tasks import BackgroundTasks, in_thread
from maze_server.net.throttle import Throttle
from maze_server.web.addresses import Addresses
from maze_server.web.announcing import Announcement, is_announced
from maze_server.web.api import Api
from maze_server.web.app import make_app
from maze_server.web.guard import Guard
from maze_server.web.handshakes import Handshakes
from maze_server.web.page import Page
from maze_server.web.players_api import PlayersApi
from maze_server.web.proxies import ProxyFaults
from maze_server.web.replays import Replays
from maze_shared.errors import BadInput, CommandError
from maze_shared.protocol.links import http_url

if TYPE_CHECKING:
    from maze_server.hosting.cluster import Cluster

_LAST_RESULTS_SECONDS = 1.5
_RESULTS_SHOWN_SECONDS = 3.0  # before a drained server closes the screens that show them


class Server:
    """Use it with `async with`: it listens inside, and has told everyone goodbye after."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._background = BackgroundTasks()
        self._recorder = recorder = Recorder(config.data, config.unsaved_folder, solo=config.solo)
        self._cluster = cluster = self._make_cluster() if config.cluster else None
        self._addresses = addresses = Addresses(config)
        self._replays = Replays(recorder, cluster)
        metrics = Metrics()
        proxy_faults = ProxyFaults(config.public_url)
        self.door = None if config.ssh_port is None else DoorProcess(config, config.ssh_port)
        self._announcement: Announcement | None = None
        self._classroom = None
        if config.class_path and config.sandbox:
            from maze_server.classroom.final_runs import Classroom  # it needs the extra

            self._classroom = Classroom(config.class_path, config.sandbox)
        run_class = self._classroom.run if self._classroom else None
        self.rooms = rooms = Rooms(config, recorder, metrics, self._id, run_class)
        merges = Merges(recorder, self._background)
        admission = AdmissionRules(rooms, config.password, Throttle(), self._background, merges)
        page = Page(
            http_url(config.public_url) if cluster and config.public_url else "",
            "lab" if config.sandbox else "lab/search",
        )
        guard = Guard(config.password, lambda: rooms.host_key, admission.throttle)
        self._lab = lab = Lab(config, guard)
        players = PlayersApi(config.data, rooms, recorder, merges, guard, addresses)
        routes = [*Api(addresses, rooms).routes(guard), *players.routes(), *lab.routes()]
        app = make_app(
            addresses,
            page,
            routes,
            lab.runs_code,
            self._replays,
            proxy_faults,
            metrics,
            lambda: rooms.draining,
        )
        handshakes = Handshakes(addresses, admission, proxy_faults, cluster)
        token = self.door.token if self.door else ""
        slots = Slots(config.max_connections, behind_proxy=config.behind_proxy, door_token=token)
        self.gateway = Gateway(app, handshakes.answer, metrics, slots, config.tls)
        self.port = 0

    async def __aenter__(self) -> Self:
        sockets = listen(self._config.host, self._config.port)
        self.port = sockets[0].getsockname()[1]
        kept = []
        try:
            if not self._config.solo:  # first, since a room's file may hold a race to save
                open_folder = partial(self.rooms.folder.open, self._config.public_url, self.port)
                kept = await in_thread(open_folder)
            await self._recorder.prepare()
            if self.door:
                await self.door.open()
            if self._classroom:
                await self._classroom.open()
            if self._cluster:
                await self._cluster.join()
                self._background.keep_running("the heartbeat", self._cluster.keep_heartbeat)
        except BaseException:
            for opened in sockets:
                opened.close()
            if self.door:
                await self.door.close()
            await self.rooms.folder.close()
            raise
        self.rooms.reopen(kept)
        self._addresses.listening_on(self.port, self.door.port if self.door else None)
        self.gateway.open(sockets, self.door.sockets if self.door else [])
        if self.door:
            self._background.keep_running("the ssh door", self.door.start_again_when_it_ends)
        if is_announced(self._config, sockets):
            self._announcement = Announcement(self._config, sockets)
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._background.cancel()
        self.rooms.drain()
        for runner in self.rooms.all():
            runner.close_race()
        # A race that has just ended still gets its results out.
        await asyncio.gather(
            *(runner.saves.finish(_LAST_RESULTS_SECONDS) for runner in self.rooms.all())
        )
        for runner in self.rooms.all():
            runner.stop()
            if runner.file:
                runner.file.write()
        if self.door:  # first, so that its visitors are told once, and in its own words
            await self.door.close()
        leaving = [self._cluster.leave()] if self._cluster else []
        leaving += [self._announcement.close()] if self._announcement else []
        leaving += [self._classroom.close()] if self._classroom else []
        parts = self.gateway, self._recorder, self.rooms.workers, self._replays.workers, self._lab
        await asyncio.gather(*(part.close() for part in parts), *leaving)
        await self.rooms.folder.close()
        if self._recorder.lost and not any(exception):
            raise CommandError(f"races that could not be saved: {self._recorder.lost}")

    async def drain(self) -> None:
        """Start no race and make no room, and return when the races under way have ended."""
        self.rooms.drain()
        waited = False
        while any(not runner.room.races.in_lobby for runner in self.rooms.all()):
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
            lambda: self.rooms.in_use,
        )
