"""What `--host` takes, and how to reach it."""

import ipaddress
import re
import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from maze_shared.errors import BadInput
from maze_shared.protocol.limits import DEFAULT_PORT
from maze_shared.protocol.links import link_password, room_code

_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
_FORMS = "--host takes a name, name:port, an IPv6 address, or a ws:// or wss:// URL"


@dataclass(frozen=True)
class Address:
    """A server, and perhaps a room on it."""

    url: str  # of the server, with no slash at the end
    room: str | None = None  # if the URL named one
    ca_file: Path | None = None
    password: str | None = field(default=None, repr=False)  # if the URL had one after its #
    # With these the ssh door vouches for a visitor. They go to no other server, so nor does it.
    door_headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @classmethod
    def parse(cls, typed: str, ca_file: Path | None = None) -> "Address":
        text = typed.strip().lstrip("(<").rstrip(".,;!?)>")  # as it may be copied from a sentence
        bare = "://" not in text
        if bare:
            text = f"ws://[{text}]" if text.count(":") > 1 and "[" not in text else f"ws://{text}"
        try:
            parts = urlsplit(text)
            port = parts.port if parts.port is not None or not bare else DEFAULT_PORT
            host = (parts.hostname or "").encode("idna").decode()
            if ":" in host:
                host = f"[{ipaddress.IPv6Address(host)}]"
        except ValueError:
            raise BadInput(f"{_FORMS}, with a port from 1 to 65535") from None
        well_formed = re.fullmatch(r"[\w.:%\[\]-]+ [\w./~-]*", f"{host} {parts.path}", re.ASCII)
        if parts.scheme not in _SCHEMES or not well_formed or port == 0 or parts.username:
            raise BadInput(_FORMS)
        path, _, room = parts.path.rstrip("/").removesuffix("/tv").partition("/room/")
        url = f"{_SCHEMES[parts.scheme]}://{host}{f':{port}' if port else ''}{path}"
        return cls(url, room_code(room) or None, ca_file, link_password(typed))

    def in_room(self, typed: str | None) -> "Address":
        """With the room of `--room`, which may be a code or a whole link."""
        if not typed:
            return self
        password = link_password(typed) or self.password
        return replace(self, room=room_code(typed) or typed, password=password)

    @property
    def typed(self) -> str:
        """The shortest `--host` that means this server."""
        if not (short := re.fullmatch(r"ws://([^/]+:[0-9]+)", self.url)):
            return self.url
        return short[1].removesuffix(f":{DEFAULT_PORT}")

    @property
    def is_loopback(self) -> bool:
        """Whether it is this very machine, however that is spelt."""
        host = (urlsplit(self.url).hostname or "").removesuffix(".")
        with suppress(OSError):  # it reads short forms such as 127.1
            host = socket.inet_ntoa(socket.inet_aton(host))
        try:
            ip = ipaddress.ip_address(host)
        except ValueError:
            return host == "localhost" or host.endswith(".localhost")
        ip = getattr(ip, "ipv4_mapped", None) or ip
        return ip.is_loopback or ip.is_unspecified

    @property
    def is_local(self) -> bool:
        """Whether it is on this machine or its network, where no proxy could reach it."""
        host = urlsplit(self.url).hostname or ""
        try:
            return not ipaddress.ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith((".localhost", ".local", ".lan", ".internal"))

    def tls(self) -> ssl.SSLContext | None:
        if not self.url.startswith("wss:"):
            if self.ca_file:
                raise BadInput("--ca-file is for a TLS server: give --host as wss://NAME:PORT")
            return None
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError:
            raise BadInput(f"--ca-file {self.ca_file} holds no PEM certificate") from None
