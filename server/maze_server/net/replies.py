"""Plain HTTP replies."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import NamedTuple

from websockets.datastructures import Headers
from websockets.http11 import Request, Response


class Reply(NamedTuple):
    """A plain HTTP answer."""

    status: int
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    headers: Mapping[str, str] = {}


def text_reply(status: int, text: str) -> Reply:
    return Reply(status, text.encode() + b"\n")


NOTHING = text_reply(404, "There is nothing at that address.")
NO_STORE = text_reply(503, "The server cannot read its store just now. Try again soon.")


def redirect(url: str) -> Reply:
    return Reply(307, b"", headers={"Location": url})


def header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


def response(reply: Reply, request: Request) -> Response:
    headers = Headers(Connection="close")
    headers["Content-Type"] = reply.content_type
    if reply.status != HTTPStatus.NOT_MODIFIED:
        headers["Content-Length"] = str(len(reply.body))
    headers["X-Content-Type-Options"] = "nosniff"
    headers.update(reply.headers)
    body = b"" if request.method == "HEAD" else reply.body
    return Response(reply.status, HTTPStatus(reply.status).phrase, headers, body)
