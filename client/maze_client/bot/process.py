"""Starting a bot's process, talking to it, and ending it with its children."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from maze_shared.bots.failure import BotFailure, flooded
from maze_shared.processes import child_environment, kill_with_children

MAX_OUTPUT_A_STEP = 2**20
_ERRORS_KEPT = 4000
_MOST_UNREAD_INPUT = 4 * MAX_OUTPUT_A_STEP


class ProcessEnded(BotFailure):
    """A bot's process has ended by itself."""

    def __init__(self, status: int) -> None:
        self.status = status
        self.verb = "crashed" if status else "stopped"
        super().__init__(f"{self.verb} before the goal, with exit status {status}")


class BotProcess(asyncio.SubprocessProtocol):
    """A process that answers in lines, and whose output is kept within limits."""

    def __init__(self) -> None:
        self.output = 0  # bytes since the bot's last step
        self._transport: asyncio.SubprocessTransport | None = None
        self._unread = bytearray()
        self._errors = bytearray()  # the end of its standard error
        self._news = asyncio.Event()
        self._exited = asyncio.Event()
        self._open_pipes = {1}  # it has ended only once all that it wrote has been read

    async def start(
        self,
        command: Sequence[str],
        *,
        quiet: bool,
        env: Mapping[str, str] | None = None,
        folder: Path | None = None,
    ) -> None:
        """`quiet` counts and keeps back its standard error, which is otherwise this process's."""
        if quiet:
            self._open_pipes.add(2)
        try:
            await asyncio.get_running_loop().subprocess_exec(
                lambda: self,
                *command,
                stderr=subprocess.PIPE if quiet else None,
                env=env or child_environment(),
                cwd=folder,
                start_new_session=True,
            )
        except OSError as error:
            raise BotFailure(f"could not be started: {error.strerror}") from None

    def write(self, data: bytes) -> None:
        assert self._transport
        pipe = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        if pipe.get_write_buffer_size() > _MOST_UNREAD_INPUT:
            raise BotFailure("does not read its input")
        if not pipe.is_closing():
            pipe.write(data)

    async def line(self) -> str:
        while (end := self._unread.find(b"\n")) < 0 or self.output > MAX_OUTPUT_A_STEP:
            if max(self.output, len(self._unread)) > MAX_OUTPUT_A_STEP:
                raise flooded()
            self._output_pipe().resume_reading()
            if not self._open_pipes:
                await self._exited.wait()
                assert self._transport
                raise ProcessEnded(self._transport.get_returncode() or 0)
            self._news.clear()
            await self._news.wait()
        line = self._unread[:end].decode(errors="replace")
        del self._unread[: end + 1]
        self.output += end + 1
        return line

    @property
    def has_a_line(self) -> bool:
        return b"\n" in self._unread

    def work_done(self) -> tuple[float, bool]:
        """The processor time of it and its children, and whether any is waiting for more."""
        import psutil  # only `mouse` needs it

        seconds = 0.0
        wants_to_run = False
        with suppress(psutil.Error):
            assert self._transport
            own = psutil.Process(self._transport.get_pid())
            for process in (own, *own.children(recursive=True)):
                seconds += sum(process.cpu_times()[:2])
                wants_to_run |= process.status() in (
                    psutil.STATUS_RUNNING,
                    psutil.STATUS_DISK_SLEEP,
                )
        return seconds, wants_to_run

    def take_errors(self) -> str:
        errors = self._errors.decode(errors="replace")
        self._errors.clear()
        return errors

    def _output_pipe(self) -> asyncio.ReadTransport:
        assert self._transport
        return cast(asyncio.ReadTransport, self._transport.get_pipe_transport(1))

    async def stop(self) -> None:
        if not (transport := self._transport):
            return
        self._output_pipe().close()  # a pipe that is paused would never see its end
        self._transport = None
        if sys.platform == "win32":
            kill_with_children(transport.get_pid())
            with suppress(OSError):
                transport.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(transport.get_pid(), signal.SIGKILL)
        try:
            await self._exited.wait()
        finally:
            transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._unread += data
            if len(self._unread) > MAX_OUTPUT_A_STEP and self._transport:
                self._output_pipe().pause_reading()
        else:
            self.output += len(data)
            self._errors = (self._errors + data)[-_ERRORS_KEPT:]
        self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_pipes.discard(fd)
        self._news.set()

    def process_exited(self) -> None:
        self._exited.set()
