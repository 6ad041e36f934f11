"""Opening the port. Every name is looked up in a stub, and leads to loopback."""

import errno
import socket
from contextlib import ExitStack

import pytest

from maze_server.net.sockets import listen
from maze_shared.errors import CommandError

LOOPBACK = [(socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"), (socket.AF_INET, "127.0.0.1")]


def failing(error):
    def fail(*args, **options):
        raise error

    return fail


def test_every_address_of_a_name_gets_the_same_port(monkeypatch):
    found = [(family, 0, 0, "", (address, 0)) for family, address in LOOPBACK]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: found)
    with ExitStack() as stack:
        names = [stack.enter_context(opened).getsockname() for opened in listen("both", 0)]
    assert [name[0] for name in names] in (["127.0.0.1", "::1"], ["127.0.0.1"])
    assert len({name[1] for name in names}) == 1


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("getaddrinfo", socket.gaierror(), "cannot find the host"),
        ("create_server", OSError(errno.EADDRNOTAVAIL, ""), "not an address of this machine"),
        ("create_server", OSError(errno.EACCES, "Permission denied"), "Permission denied"),
    ],
)
def test_a_failure_names_its_cause(monkeypatch, call, error, words):
    monkeypatch.setattr(socket, call, failing(error))
    with pytest.raises(CommandError, match=words):
        listen("127.0.0.1", 0)
