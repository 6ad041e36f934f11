"""The ways in which a connection fails, as sentences for its user."""

import socket
import ssl

from websockets.exceptions import InvalidStatus, WebSocketException

from maze_client.net.address import Address
from maze_shared.errors import CommandError
from maze_shared.names import plain
from maze_shared.protocol import messages as m

_REMEDIES = {
    "bad_host_key": " Check --host-key.",
    "bad_protocol": " Install the same release as the server.",
}


class Dropped(CommandError):
    """The link failed in a way that another try might get past."""


class NeedsPassword(CommandError):
    """The server's password was not given, or is wrong."""


class Refusal(CommandError):
    """The server has sent an error, and closed."""

    def __init__(self, error: m.Error) -> None:
        super().__init__(plain(error.message or error.code) + _REMEDIES.get(error.code, ""))
        self.code = error.code
        self.may_pass = error.code == "shutting_down" or bool(error.retry)  # once a server is back


def explain(error: Exception, address: Address, *, redirected: bool) -> str:
    url = address.url
    if redirected:
        return f"{url} sent this client on to a server that does not answer: it may have stopped"
    if isinstance(error, socket.gaierror):
        return f"cannot find the host in {url}: check the address"
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"the certificate of {url} is not trusted ({error.verify_message}): "
            "for a self-signed server, give its certificate with --ca-file"
        )
    if isinstance(error, ssl.SSLError):
        return f"{url} does not speak TLS: try ws:// in its address"
    if isinstance(error, InvalidStatus):
        response = error.response
        in_words = "text/plain" in ",".join(response.headers.get_all("Content-Type"))
        if response.status_code in (403, 426, 503) and in_words:
            return f"{url} refused: {plain(response.body.decode(errors='replace'), 300)}"
        busy = response.status_code in (502, 503, 504)
        remedy = "it is full or down, so try again soon" if busy else "check the address"
        return f"{url} answered HTTP {response.status_code}: {remedy}"
    if isinstance(error, WebSocketException | ConnectionResetError):
        other = "ws://" if url.startswith("wss:") else "wss://"
        return f"{url} is not a Maze Race server: check the port, and whether it needs {other}"
    if isinstance(error, OSError):
        return f"no server answers at {url}: start one with maze-server, or check the address"
    return f"cannot connect to {url}: {error}"
