"""The browser client's files, read and compressed once, and cached by ETag."""

import gzip
import hashlib
import html
import re
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable

import msgspec
from websockets.http11 import Request

from maze_server.net.replies import Reply, header
from maze_shared.options.form import FIELDS, PHRASES, PRESETS, SWITCHES, is_numeric
from maze_shared.options.race_options import COURSE, SIZES

# `mimetypes` depends on the machine, and a module with the wrong type does not load.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
    "json": "application/json",
}
_HEADERS = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
_DOCUMENT_HEADERS = {
    "Cache-Control": "no-cache",
    "Vary": "Accept, Accept-Encoding",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
}


class File:
    def __init__(self, kind: str, body: bytes) -> None:
        self._type, self._body = _TYPES[kind], body
        self._headers = _DOCUMENT_HEADERS if kind in ("html", "svg") else _HEADERS
        self._compressed = gzip.compress(body, mtime=0)
        self._etag = f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'

    def reply(self, request: Request) -> Reply:
        headers = self._headers | {"ETag": self._etag}
        if self._etag[2:] in header(request, "If-None-Match"):
            return Reply(304, b"", self._type, headers)
        if re.search(r"\bgzip\b(?! *; *q=0(\.0*)? *(,|$))", header(request, "Accept-Encoding")):
            return Reply(200, self._compressed, self._type, headers | {"Content-Encoding": "gzip"})
        return Reply(200, self._body, self._type, headers)


class Page:
    def __init__(self, cluster_url: str | None) -> None:
        """In a cluster, the page must call this very server, whichever address it came by."""
        sources = dict(_read(resources.files("maze_web"), ""))
        template = sources.pop("index.html").decode()
        sources["form.json"] = _form()
        self.files = {name: File(name.rpartition(".")[2], body) for name, body in sources.items()}
        # Naming every module up front saves a round trip for each level of imports.
        preloads = "".join(
            f'<link rel="modulepreload" href="./static/{name}">'
            for name in sources
            if name.endswith(".js") and name != "core/messages.js"  # it has only types
        )
        text = template.replace("<!-- modules -->", preloads)
        text = text.replace('data-server=""', f'data-server="{html.escape(cluster_url or "")}"')
        # Its links are relative, so that it works under a proxy's prefix.
        self.at_root = File("html", text.encode())
        self.one_down = File("html", text.replace('"./', '"../').encode())


def _read(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif entry.name.rpartition(".")[2] in _TYPES:
            yield prefix + entry.name, entry.read_bytes()


def _form() -> bytes:
    fields = [
        field._asdict() | {"choices": list(field.choices.items()), "numeric": is_numeric(field)}
        for field in FIELDS
    ]
    return msgspec.json.encode(
        {
            "fields": fields,
            "presets": PRESETS,
            "switches": SWITCHES,
            "course": COURSE,
            "sizes": SIZES,
            "phrases": PHRASES,
        }
    )
