import logging

import pytest

from tests.support.wire import Wire


@pytest.fixture
async def wire(caplog):
    """Peers on real sockets. The test fails if a server in this process logs a fault."""
    caplog.set_level(logging.INFO)
    async with Wire() as wire:
        yield wire
    faults = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not faults, caplog.handler.format(faults[0])
