import functools
import os
import signal
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from maze_shared.classroom.build import built_sandbox
from tests.support.sandbox import CACHE
from tests.support.servers import UNHURRIED, server_process

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
SLOW_FIXTURES = {"nginx", "postgres", "redis"}

# Under nohup, or in a shell's background, every command that a test starts would ignore these.
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    """A test that needs another server program is slow, whether or not it says so."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    on_postgres = any(isinstance(value, str) and value == "postgres" for value in parameters)
    if on_postgres or SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test, and no command that one starts, sees the user's data, settings or proxies."""
    for name in list(os.environ):
        ours = name.startswith("MAZE_") and name != "MAZE_CORPUS"
        if ours or name.lower().endswith("_proxy") or name in ("NO_COLOR", "PYTHONSAFEPATH"):
            monkeypatch.delenv(name)
    for name in ("HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(CACHE))


_checked_once = functools.cache(built_sandbox)


@pytest.fixture
def sandbox(own_home):
    return _checked_once(print)


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def serve(stack):
    """Start real servers, which wait for the test however slow it is."""

    def start(*args, limits=None, **options):
        limits = UNHURRIED | (limits or {})
        return stack.enter_context(server_process(*args, limits=limits, **options))

    return start


@pytest.fixture
def certificate(tmp_path):
    """Two files: a server's key and certificate, and the authority that a client must trust."""
    import trustme

    authority, pem, ca_file = trustme.CA(), tmp_path / "server.pem", tmp_path / "ca.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(ca_file)
    return pem, ca_file


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import postgres_server  # the quick tests do without psycopg

    with postgres_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    """Where an empty store is, of each kind."""
    return (
        tmp_path / "store"
        if request.param == "sqlite"
        else request.getfixturevalue("postgres").new_database()
    )
