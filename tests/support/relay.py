"""A loopback relay that stands for a bad network: it delays, stalls and cuts."""

import asyncio
import threading
from contextlib import suppress


class Relay:
    """It runs on a thread of its own, so that tests with a loop and without can use it."""

    def __init__(self, port, delay=0.0):
        self.delay = delay  # seconds, each way
        self.refusing = False
        self.links = 0
        self.target = port
        self._writers = []
        self._stalled = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        listening = asyncio.start_server(self._relay, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.url = f"ws://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def stall(self):
        """Lose all that the present links carry from now on, and tell neither end."""
        self._stalled.update(self._writers)

    def cut(self):
        for writer in self._writers:
            self._loop.call_soon_threadsafe(writer.transport.abort)

    async def _relay(self, reader, writer):
        self.links += 1
        with suppress(OSError, asyncio.CancelledError):
            if not self.refusing:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
                self._writers += writer, far_writer
                await asyncio.gather(
                    self._carry(reader, far_writer), self._carry(far_reader, writer)
                )
        writer.close()

    async def _carry(self, reader, writer):
        def deliver(data):
            if writer in self._stalled or writer.is_closing():
                return
            if data:
                writer.write(data)
            else:
                writer.close()

        data = True
        while data:
            try:
                data = await reader.read(65536)
            except OSError:
                data = b""
            self._loop.call_later(self.delay, deliver, data)

    async def _close(self):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
