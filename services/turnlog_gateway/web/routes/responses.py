"""Responses that need none of Litestar's encoding: pictures, kept JSON and replies."""

from typing import Any, TypeVar

import msgspec
from litestar import Response

from turnlog_gateway.web.outgoing import send_json

T = TypeVar("T")

JSON, SVG, PNG = "application/json", "image/svg+xml", "image/png"


def encoded(content: bytes, media: str = JSON) -> Response[Any]:
    return Response(content, media_type=media)


class Json(Response[T]):
    """Only a status, headers and JSON. Litestar's general way is too slow for every move."""

    def to_asgi_response(self, *_: Any, **__: Any) -> Any:
        body = msgspec.json.encode(self.content)
        return lambda scope, receive, send: send_json(
            send, self.status_code or 200, self.headers, body
        )
