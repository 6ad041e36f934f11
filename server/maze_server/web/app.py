"""What each HTTP path on the server's port leads to."""

import re
from collections.abc import Callable

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from maze_server.net.metrics import CONTENT_TYPE, Metrics
from maze_server.web.addresses import Addresses
from maze_server.web.page import Page
from maze_server.web.proxies import ProxyFaults
from maze_server.web.replays import Replays
from maze_server.web.responses import text
from maze_shared.errors import CommandError
from maze_shared.protocol.door import TOKEN_HEADER

_MONITORING = ("/healthz", "/metrics")
_SENTENCES = {404: "There is nothing at that address.", 405: "That method is not answered here."}


class _Limits:
    """Turns a request away if its connection is past a limit. Monitoring is always answered."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        app = self._app
        slot = request.state.slot
        forwarded = ",".join(request.headers.getlist("X-Forwarded-For"))
        slot.note_forwarded(forwarded, request.headers.get(TOKEN_HEADER, ""))
        if slot.refusal and scope["path"] not in _MONITORING:
            self._metrics.drops.labels("crowded").inc()
            app = text(503, slot.refusal, {"Connection": "close"})
        await app(scope, receive, send)


def make_app(
    addresses: Addresses,
    page: Page,
    api_routes: list[Route],
    runs_code: bool,
    replays: Replays,
    proxy_faults: ProxyFaults,
    metrics: Metrics,
    draining: Callable[[], bool],
) -> Starlette:
    async def health(request: Request) -> Response:
        return text(200, "draining" if draining() else "ok")

    async def figures(request: Request) -> Response:
        return Response(metrics.text(), media_type=CONTENT_TYPE)

    async def room(request: Request) -> Response:
        if "Sec-WebSocket-Key" in request.headers:
            return text(426, proxy_faults.no_upgrade())
        if request.scope["path"] != "/new" and _wants_page(request):
            return await page.document(request)
        address = addresses.websocket_url(request.headers.get("Host", ""))
        words = (
            "This is a Maze Race server. Open this address in a browser, or play in a terminal:\n\n"
            f"  maze-client --host {address}\n  maze-client --host {address} --watch"
        )
        return text(200, words, {"Vary": "Accept"})

    async def after_a_link(request: Request) -> Response:
        """The server's own link, with the punctuation of the sentence that it stood in."""
        if re.search(r"\w", request.path_params["rest"]):
            raise HTTPException(404)
        return await room(request)

    async def replay_page(request: Request) -> Response:
        if not _wants_page(request):
            raise HTTPException(404)
        return await replays.page_elsewhere(request) or await page.document(request)

    async def editor(request: Request) -> Response:
        if not runs_code:
            why = "The levels need a server that was started with --class. /lab/search needs none."
            raise HTTPException(404, why)
        return await page.lab_document(request)

    async def check(request: Request) -> Response:
        """A page is not told why its WebSocket failed, so it asks here."""
        origin, host = (request.headers.get(name, "") for name in ("Maze-Origin", "Host"))
        return text(200, proxy_faults.explain(origin, host), {"Cache-Control": "no-store"})

    routes = [
        Route("/healthz", health),
        Route("/metrics", figures),
        *(Route(path, room) for path in ("/", "/new", "/room/{code}", "/room/{code}/")),
        *(
            Route(path, page.document)
            for path in ("/tv", "/tv/", "/room/{code}/tv", "/room/{code}/tv/")
        ),
        *(Route(path, replay_page) for path in ("/replay/{id}", "/replay/{id}/")),
        *(Route(path, editor) for path in ("/lab", "/lab/", "/lab/teacher", "/lab/teacher/")),
        *(Route(path, page.lab_document) for path in ("/lab/search", "/lab/search/")),
        Route("/static/{name:path}", page.file),
        Route("/replays/{id}", replays.file),
        Route("/api/replays/{id}", replays.fields),
        Route("/api/check", check),
        *api_routes,
        Route("/{rest}", after_a_link),
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(_Limits, metrics)],
        exception_handlers={HTTPException: _refused, CommandError: _no_store},
    )
    app.router.redirect_slashes = False  # its redirects would drop a proxy's prefix
    return app


def _wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("Accept", "").lower()


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    ours = error.detail.endswith(".")
    return text(
        error.status_code, error.detail if ours else _SENTENCES[error.status_code], error.headers
    )


async def _no_store(request: Request, error: Exception) -> Response:
    return text(503, "The server cannot read its store just now. Try again soon.")
