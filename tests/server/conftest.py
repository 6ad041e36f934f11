import logging
import ssl

import pytest
import trustme

from tests.rig.wire import Wire


@pytest.fixture
async def wire(caplog):
    """Peers on real sockets. The test fails if a server in this process logs a fault."""
    caplog.set_level(logging.INFO)
    async with Wire() as wire:
        yield wire
    faults = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not faults, caplog.handler.format(faults[0])


@pytest.fixture
def certificate(tmp_path):
    """A file with a server's key and certificate, and a client context that trusts it."""
    authority, pem = trustme.CA(), tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    return pem, trusting
