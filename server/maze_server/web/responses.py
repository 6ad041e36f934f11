"""The two kinds of short answer: a sentence, and JSON."""

from collections.abc import Mapping

import msgspec
from starlette.responses import PlainTextResponse, Response


def text(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> Response:
    return PlainTextResponse(sentence + "\n", status, headers)


def json(value: object) -> Response:
    return Response(
        msgspec.json.encode(value), 200, {"Cache-Control": "no-store"}, "application/json"
    )
