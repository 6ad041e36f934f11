"""The browser client's files, read and compressed once.

They are served under a path that holds a hash of them all, so a browser keeps them for good, and
asks again only for the document that names that path.
"""

import asyncio
import base64
import gzip
import hashlib
import html
import posixpath
import re
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from urllib.parse import quote

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from maze_shared.options.form import FIELDS, PHRASES, PRESETS
from maze_shared.options.settings import describe_settings
from maze_shared.protocol.looks import COLOURS, REACTIONS

# `mimetypes` depends on the machine, and a module with the wrong type does not load.
_TYPES = {
    "html": "text/html",
    "js": "text/javascript",
    "css": "text/css",
    "svg": "image/svg+xml",
    "json": "application/json",
}
_LAB_STYLES = "styles/base.css", "parts/dialog.css", "parts/notices.css", "classroom/styles.css"
_POLICY = (
    "default-src 'none'; script-src 'self' 'sha256-{}'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class _File:
    def __init__(self, name: str, body: bytes) -> None:
        self._type = _TYPES[name.rpartition(".")[2]]
        self._body = body
        self._compressed = gzip.compress(body, mtime=0)
        self._etag = f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'

    def response(self, request: Request, headers: dict[str, str]) -> Response:
        headers = {"Vary": "Accept-Encoding", "ETag": self._etag} | headers
        if self._etag[2:] in request.headers.get("If-None-Match", ""):
            return Response(None, 304, headers)
        encodings = request.headers.get("Accept-Encoding", "")
        if re.search(r"\bgzip\b(?! *; *q=0(\.0*)? *(,|$))", encodings):
            return Response(
                self._compressed, 200, headers | {"Content-Encoding": "gzip"}, self._type
            )
        return Response(self._body, 200, headers, self._type)


class _Build:
    def __init__(self, cluster_url: str, lab_path: str) -> None:
        sources = dict(_read(resources.files("maze_web"), ""))
        game = sources.pop("index.html").decode()
        lab = sources.pop("classroom/index.html").decode()
        check = sources["old_browser.js"]
        sources["classroom/styles.css"] = b"\n".join(sources[name] for name in _LAB_STYLES)
        sources["styles.css"] = _game_styles(sources)
        sources["form.json"] = _form()
        self.version = hashlib.sha256(b"".join(sources.values())).hexdigest()[:12]
        self.files = {name: _File(name, body) for name, body in sources.items()}
        self.policy = _POLICY.format(base64.b64encode(hashlib.sha256(check).digest()).decode())
        first = _imported_by("main.js", sources)
        later = [name for name in _imported_by("screens/ways_in.js", sources) if name not in first]
        parts = {
            # Naming modules up front saves a round trip for each level of imports.
            "<!-- first modules -->": _preloads(first),
            "<!-- later modules -->": _preloads(later),
            "<!-- lab modules -->": _preloads(_imported_by("classroom/main.js", sources)),
            "<!-- old browser -->": f"<script>{check.decode()}</script>",
            "{icon}": "data:image/svg+xml," + quote(sources["icon.svg"].strip()),
            "{server}": html.escape(cluster_url),
            "{lab}": lab_path,
            "{static}": f"{{root}}static/{self.version}",
        }
        self.game = _at_each_depth(game, parts)
        self.lab = _at_each_depth(lab, parts)


def _at_each_depth(template: str, parts: dict[str, str]) -> list[_File]:
    """Its links are relative, so that it works under a proxy's prefix."""
    for mark, part in parts.items():
        template = template.replace(mark, part)
    roots = ("../" * depth or "./" for depth in range(4))
    return [_File("index.html", template.replace("{root}", root).encode()) for root in roots]


class Page:
    def __init__(self, cluster_url: str, lab_path: str) -> None:
        """In a cluster, the page must call this very server, whichever address it came by."""
        self._cluster_url = cluster_url
        self._lab_path = lab_path
        self._build: asyncio.Task[_Build] | None = None

    async def document(self, request: Request) -> Response:
        return await self._document(request, (await self._built()).game)

    async def lab_document(self, request: Request) -> Response:
        return await self._document(request, (await self._built()).lab)

    async def _document(self, request: Request, by_depth: list[_File]) -> Response:
        headers = {
            "Cache-Control": "no-cache",
            "Vary": "Accept, Accept-Encoding",
            "Referrer-Policy": "no-referrer",
            "Content-Security-Policy": (await self._built()).policy,
        }
        depth: int = request.scope["path"].count("/") - 1
        return by_depth[depth].response(request, headers)

    async def file(self, request: Request) -> Response:
        """Another version is asked for by a page that was opened before an upgrade."""
        build = await self._built()
        version, _, name = request.path_params["name"].partition("/")
        if not (file := build.files.get(name)):
            raise HTTPException(404)
        keep = "max-age=31536000, immutable" if version == build.version else "no-store"
        return file.response(request, {"Cache-Control": keep})

    async def _built(self) -> _Build:
        if not self._build:
            self._build = asyncio.create_task(
                asyncio.to_thread(_Build, self._cluster_url, self._lab_path)
            )
        return await asyncio.shield(self._build)


def _read(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif entry.name.rpartition(".")[2] in _TYPES:
            yield prefix + entry.name, entry.read_text("utf-8").encode()


def _game_styles(sources: dict[str, bytes]) -> bytes:
    """They go as one file. Screens come last, since a screen may adjust the parts that it holds."""
    folders = "styles/", "parts/", "screens/"
    names = [name for folder in folders for name in sources if name.startswith(folder)]
    return b"\n".join(sources[name] for name in names if name.endswith(".css"))


def _imported_by(module: str, sources: dict[str, bytes]) -> list[str]:
    """A module, and all that must load before it runs."""
    found = [module]
    for name in found:
        for path in re.findall(
            r'(?m)^(?:import .*|export .*|\}) from "(.+)";$', sources[name].decode()
        ):
            if (other := posixpath.normpath(f"{name}/../{path}")) not in found:
                found.append(other)
    return found


def _preloads(modules: list[str]) -> str:
    return "".join(f'<link rel="modulepreload" href="{{static}}/{name}">' for name in modules)


def _form() -> bytes:
    presets = [
        {"name": name, "settings": settings, "description": ", ".join(describe_settings(settings))}
        for name, settings in PRESETS.items()
    ]
    fields = [field._asdict() for field in FIELDS]
    words = {"phrases": PHRASES, "reactions": REACTIONS, "colours": COLOURS}
    return msgspec.json.encode({"fields": fields, "presets": presets, **words})
