"""Starting child Pythons, and doing jobs in them. None imports from the current folder.

That folder may be a class's, where a student's `signal.py` would run with the teacher's rights.
`multiprocessing` starts its children with the folder on their path, so nothing here uses it.
"""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, TypeVar

T = TypeVar("T")

# For any thread that may call the sandbox. Windows' main thread has too little.
THREAD_STACK_BYTES = 2**24
_LOW_PRIORITY = 5  # enough for ticks to come first, and not so much that a busy machine starves it
# A URL can hold a password.
_SECRETS = {"MAZE_HOST_KEY", "MAZE_PASSWORD", "MAZE_PLAYER", "MAZE_CLUSTER", "MAZE_STORE"}


def child_environment() -> dict[str, str]:
    """For any child process: this one's variables, without the server's secrets."""
    return {name: value for name, value in os.environ.items() if name not in _SECRETS}


def python_environment() -> dict[str, str]:
    """For a child Python that runs our code. It keeps the current folder off that one's path."""
    return child_environment() | {"PYTHONSAFEPATH": "1"}


def kill_with_children(pid: int) -> None:
    import psutil  # it is slow to import

    with suppress(psutil.Error, OSError):
        parent = psutil.Process(pid)
        parent.suspend()  # or it could start another child meanwhile
        for child in parent.children(recursive=True):
            with suppress(psutil.Error, OSError):
                child.kill()
    with suppress(psutil.Error, OSError):
        psutil.Process(pid).kill()


class WorkerDied(Exception):
    """A worker's process ended in the middle of a job. The message says how."""


class ProcessPool:
    """Worker processes, each started when a job needs it and then kept for the next.

    They share nothing, so one that dies or is killed holds up no other. The caller limits how
    many jobs run at once.
    """

    def __init__(self, *, low_priority: bool = False) -> None:
        self._low_priority = low_priority
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []

    async def run(self, job: Callable[[], T], seconds: float | None = None) -> T:
        """The job, and what it returns or raises, must be able to be pickled.

        After `seconds` this raises TimeoutError. A job that times out, by that limit or by one of
        its own, or is cancelled, has its process killed.
        """
        request = pickle.dumps(job)
        worker = self._idle.pop() if self._idle else _Worker(self._low_priority)
        self._workers.add(worker)
        try:
            async with asyncio.timeout(seconds):
                result, error = await worker.ask(request)
        except BaseException:
            await self._stop(worker)
            raise
        if isinstance(error, TimeoutError):
            await self._stop(worker)
        elif worker in self._workers:
            self._idle.append(worker)
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def close(self) -> Awaitable[object]:
        """Kill every worker, whether or not this is awaited. A later job starts a new one."""
        self._idle = []
        return asyncio.gather(*map(self._stop, list(self._workers)))

    def _stop(self, worker: "_Worker") -> "asyncio.Future[None]":
        """It stops even if whoever waits for that is cancelled."""
        self._workers.discard(worker)
        return asyncio.shield(asyncio.get_running_loop().run_in_executor(None, worker.stop))


class _Worker:
    """One process, and the thread that talks to it."""

    def __init__(self, low_priority: bool) -> None:
        self._low_priority = low_priority
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()  # between starting the process and stopping it
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    async def ask(self, request: bytes) -> tuple[Any, Exception | None]:
        """What a pickled job returned, and what it raised."""
        return await asyncio.wrap_future(self._thread.submit(self._ask, request))

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._process and self._process.poll() is None:
                kill_with_children(self._process.pid)
        self._thread.shutdown()
        self._close_pipes()

    def _ask(self, request: bytes) -> tuple[Any, Exception | None]:
        if self._process:
            with suppress(WorkerDied):  # while it was idle, which is no fault of this job
                self._exchange(b"")
        if not self._process or self._process.returncode is not None:
            self._start()
        return pickle.loads(self._exchange(request))  # type: ignore[no-any-return]

    def _exchange(self, request: bytes) -> bytes:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            _send(process.stdin, request)
            return _receive(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = process.wait()
        if status < 0:
            raise WorkerDied(f"its process was ended by signal {-status}")
        raise WorkerDied(f"its process ended with status {status}")

    def _start(self) -> None:
        self._close_pipes()
        with self._lock:
            if self._stopped:
                raise WorkerDied("its process was stopped")
            niceness = _LOW_PRIORITY if self._low_priority else 0
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(niceness)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=python_environment(),
                # Ctrl-C is for the command alone, which then stops its workers.
                process_group=0,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    def _close_pipes(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                pass


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    return bytes(pickle.load(pipe))


def _serve(niceness: int) -> None:
    """The main thread of a worker. It only listens, so that it always hears its parent go."""
    if sys.platform != "win32":
        os.nice(niceness)
    del os.environ["PYTHONSAFEPATH"]  # a micromouse that a job starts may import its neighbours
    # The pipes move out of the way of anything that a job prints, reads or starts.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.stack_size(THREAD_STACK_BYTES)
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            if request := _receive(requests):
                threading.Thread(target=_do_job, args=[request, answers]).start()
            else:
                _send(answers, b"")  # it was only asked whether it is alive
    import psutil

    for child in psutil.Process().children():
        kill_with_children(child.pid)
    os._exit(0)


def _do_job(request: bytes, answers: IO[bytes]) -> None:
    try:
        try:
            answer = pickle.dumps((pickle.loads(request)(), None))
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            answer = pickle.dumps((None, error))
    except BaseException:  # with no answer to give, only dying frees the parent
        traceback.print_exc()
        os._exit(1)
    with suppress(OSError):
        _send(answers, answer)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
