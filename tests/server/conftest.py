import logging

import pytest

from maze_server.hosting import recorder
from maze_server.net.tasks import BackgroundTasks
from tests.support.servers import PATIENCE
from tests.support.wire import Wire


@pytest.fixture
def patient_with_the_disk(monkeypatch):
    """A server in this process waits for its store, both to announce results and to stop."""
    finish = BackgroundTasks.finish
    monkeypatch.setattr(BackgroundTasks, "finish", lambda tasks, _: finish(tasks, PATIENCE))
    for limit in ("_READ_SECONDS", "_RESULTS_WAIT_SECONDS"):
        monkeypatch.setattr(recorder, limit, PATIENCE)


@pytest.fixture
async def wire(caplog):
    """Peers on real sockets. The test fails if a server in this process logs a fault."""
    caplog.set_level(logging.INFO)
    async with Wire() as wire:
        yield wire
    faults = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not faults, caplog.handler.format(faults[0])
