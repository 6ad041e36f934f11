import asyncio

from maze_server.net import tasks
from maze_server.net.tasks import BackgroundTasks
from tests.support.servers import eventually


async def test_a_fault_in_a_task_is_logged_and_a_needed_loop_starts_again(monkeypatch, caplog):
    monkeypatch.setattr(tasks, "_RESTART_SECONDS", 0)
    background, starts = BackgroundTasks(), []

    async def fails_twice():
        starts.append(len(starts))
        await (asyncio.Event().wait() if len(starts) > 2 else 1 / 0)

    background.start(fails_twice())
    background.keep_running("the job", fails_twice)
    await eventually(lambda: len(starts) == 3)
    background.cancel()
    assert caplog.text.count("ZeroDivisionError") == 2
    assert "interrupted the job, which starts again" in caplog.text
    caplog.clear()
