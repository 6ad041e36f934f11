"""Worker processes: what they import, and how they end."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from functools import partial

import psutil
import pytest

from maze_shared.processes import THREAD_STACK_BYTES, ProcessPool, WorkerDied
from tests.support.servers import eventually


@pytest.fixture
async def pool():
    pool = ProcessPool()
    yield pool
    await pool.close()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_worker_has_neither_the_current_folder_nor_secrets(pool, tmp_path, monkeypatch):
    for name in ("signal", "struct", "linecache", "pickle", "threading", "colorsys"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MAZE_HOST_KEY", "sesame")
    await pool.run(partial(exec, "import colorsys"))
    assert not (tmp_path / "ran").exists()
    for name in ("MAZE_HOST_KEY", "PYTHONSAFEPATH"):
        assert await pool.run(partial(os.getenv, name)) is None


async def test_a_job_has_a_large_stack_may_print_and_its_error_has_its_traceback(pool):
    await pool.run(partial(print, "noise", flush=True))
    with pytest.raises(ZeroDivisionError) as raised:
        await pool.run(partial(exec, "def inner(): 1 / 0\ninner()", {}))
    assert "in inner" in "".join(traceback.format_exception(raised.value))
    on_the_main_thread = "(t := __import__('threading')).current_thread() is t.main_thread()"
    assert not await pool.run(partial(eval, on_the_main_thread, {}))
    assert await pool.run(threading.stack_size) == THREAD_STACK_BYTES


async def test_a_death_costs_only_the_job_that_was_running(pool):
    idle = await pool.run(os.getpid)
    os.kill(idle, signal.SIGKILL)
    assert await pool.run(os.getpid) != idle
    with pytest.raises(WorkerDied, match="ended with status 3"):
        await pool.run(partial(os._exit, 3))
    assert await pool.run(partial(abs, -1)) == 1


async def test_a_cancelled_job_is_killed_with_its_children_and_no_other_is_touched(pool):
    pids = await asyncio.gather(pool.run(os.getpid), pool.run(os.getpid))
    workers = [psutil.Process(pid) for pid in pids]
    job = asyncio.create_task(pool.run(partial(subprocess.run, ["sleep", "60"])))
    (busy,) = await eventually(lambda: [each for each in workers if each.children()])
    (child,) = busy.children()
    busy.suspend()  # now it can handle no signal, as when it is inside the sandbox
    job.cancel()
    await asyncio.wait([job])
    assert not is_running(busy)
    await eventually(lambda: not is_running(child))
    assert {await pool.run(os.getpid), busy.pid} == set(pids)


async def test_a_job_past_its_time_is_killed(pool):
    worker = psutil.Process(await pool.run(os.getpid))
    with pytest.raises(TimeoutError):
        await pool.run(partial(time.sleep, 60), seconds=0.01)
    assert not is_running(worker)


async def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = """
import asyncio, functools
from maze_shared.processes import ProcessPool
asyncio.run(ProcessPool().run(functools.partial(exec, "import os; os.system('sleep 60')")))
"""
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        family = partial(psutil.Process(parent.pid).children, recursive=True)
        await eventually(lambda: len(family()) > 1)
        left = family()
        parent.kill()
    await eventually(lambda: not any(map(is_running, left)))
