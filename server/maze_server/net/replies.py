"""Plain HTTP replies."""

from http import HTTPStatus
from typing import NamedTuple

from websockets.datastructures import Headers
from websockets.http11 import Request, Response


class Reply(NamedTuple):
    """A plain HTTP answer."""

    status: int
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    location: str | None = None


def text_reply(status: int, text: str) -> Reply:
    return Reply(status, text.encode() + b"\n")


def redirect(url: str) -> Reply:
    return Reply(307, b"", location=url)


def response(reply: Reply, request: Request) -> Response:
    headers = Headers(Connection="close")
    headers["Content-Type"] = reply.content_type
    headers["Content-Length"] = str(len(reply.body))
    headers["X-Content-Type-Options"] = "nosniff"
    if reply.location:
        headers["Location"] = reply.location
    body = b"" if request.method == "HEAD" else reply.body
    return Response(reply.status, HTTPStatus(reply.status).phrase, headers, body)
