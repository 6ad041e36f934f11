"""Opening the listening sockets, with their file limit and certificate."""

import errno
import socket
import ssl
import sys
from contextlib import suppress
from pathlib import Path

from maze_server.net.slots import SPARE_CONNECTIONS
from maze_shared.errors import BadInput, CommandError

_FILES_FOR_THE_REST = 64  # the store, Redis, pipes and the loop itself


class PortInUse(CommandError):
    """Another program listens there."""


def listen(
    host: str | None, port: int, port_flag: str = "--port", host_flag: str = "--host"
) -> list[socket.socket]:
    """Sockets on every address of `host`, or on every interface, all with the same port."""
    sockets: list[socket.socket] = []
    try:
        for family, address in _addresses(host):
            try:
                sockets.append(_bind(family, address, port, everywhere=host is None))
            except OSError as error:
                # `localhost` may name an IPv6 address on a machine that has none.
                if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    raise
            port = sockets[0].getsockname()[1] if sockets else port
    except (socket.gaierror, UnicodeError):
        has_a_port = str(host).count(":") == 1
        remedy = f"the port goes in {port_flag}" if has_a_port else f"check {host_flag}"
        raise CommandError(f"cannot find the host '{host}': {remedy}") from None
    except OSError as error:
        for opened in sockets:
            opened.close()
        is_in_use = error.errno == errno.EADDRINUSE
        why = "it is already in use" if is_in_use else error.strerror
        words = f"cannot listen on port {port}: {why}. Choose another with {port_flag}"
        raise (PortInUse if is_in_use else CommandError)(words) from None
    if not sockets:
        raise CommandError(f"{host} is not an address of this machine: check {host_flag}")
    return sockets


def _addresses(host: str | None) -> list[tuple[socket.AddressFamily, str]]:
    if host is None:
        return [(socket.AF_INET6 if socket.has_dualstack_ipv6() else socket.AF_INET, "")]
    found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys((family, str(address[0])) for family, *_, address in found))


def _bind(family: socket.AddressFamily, address: str, port: int, everywhere: bool) -> socket.socket:
    both = everywhere and family == socket.AF_INET6
    bound = socket.create_server((address, port), family=family, backlog=2048, dualstack_ipv6=both)
    bound.setblocking(False)
    return bound


def affordable_connections(wanted: int) -> int:
    """Raise the open-file limit where that is allowed, and return how many connections fit."""
    if sys.platform == "win32":
        return wanted
    import resource

    reserve = SPARE_CONNECTIONS + _FILES_FOR_THE_REST
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    needed = wanted + reserve if hard == resource.RLIM_INFINITY else min(wanted + reserve, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, needed), hard))
        soft = max(soft, needed)
    if soft <= reserve:
        raise CommandError(f"only {soft} open files are allowed: raise that with 'ulimit -n'")
    return min(wanted, soft - reserve)


def tls_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    if not certificate and not key:
        return None
    if not certificate or not key:
        raise BadInput("--tls-cert and --tls-key go together: give both")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        why = "they are not a matching PEM pair" if isinstance(error, ssl.SSLError) else error
        raise BadInput(f"cannot use --tls-cert {certificate} and --tls-key {key}: {why}") from None
    return context
