"""A real `redis-server` on loopback, which a test can stop and start again empty."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support.programs import skip_or_fail
from tests.support.servers import PATIENCE

# With these limits, a server that is only slow is not taken for dead.
NO_LAPSES = {
    "maze_server.hosting.cluster._ALIVE_MS": PATIENCE * 1000,
    "maze_server.hosting.cluster._TIMEOUT_SECONDS": 5,  # a paused server is waited for this long
}


@contextmanager
def reserved_port():
    """A port for a program that must be told its number beforehand."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        # Linux lets a listener share the port with this socket, and offers it to nobody else.
        if sys.platform != "linux":
            holder.close()
        yield port


class RedisServer:
    def __init__(self, program, folder, port):
        self.url = f"redis://127.0.0.1:{port}"
        self.port = port
        self._command = [program, "--bind", "127.0.0.1", "--port", str(port)]
        self._command += ["--save", "", "--dir", str(folder)]
        self._process = None

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + PATIENCE
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            assert self._process.poll() is None, "redis-server did not start"
            assert time.monotonic() < deadline, "redis-server does not listen"
            time.sleep(0.01)

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def client(self):
        from redis import Redis

        return Redis.from_url(self.url, decode_responses=True)


@contextmanager
def redis_server(folder):
    if not (program := shutil.which("redis-server")):
        skip_or_fail("redis-server is not installed, so the cluster is not tested")
    with reserved_port() as port:
        server = RedisServer(program, folder, port)
        try:
            server.start()
            yield server
        finally:
            server.stop()
