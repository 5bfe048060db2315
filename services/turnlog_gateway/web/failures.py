"""Refusals and failures as HTTP statuses, in the shape of a refused reply."""

from typing import Any

import msgspec
from litestar.exceptions import HTTPException, ValidationException
from msgspec import Struct

from turnlog.protocol import Error, Malformed, Refusal, plain
from turnlog_gateway.access.limits import RateLimited
from turnlog_gateway.errors import error_of
from turnlog_gateway.web.outgoing import send_json

_CODES = {
    400: "malformed",
    401: "unauthorized",
    403: "forbidden not_a_player bad_signature",
    404: "not_found no_hand unknown_game unknown_match unknown_token unknown_version",
    405: "method_not_allowed",
    408: "too_slow",
    410: "archived",
    413: "too_large",
    422: "illegal_move ambiguous",
    429: "rate_limited too_many_streams",
    500: "internal damaged",
    503: "unavailable busy wrong_partition",
    504: "unknown_outcome",
}
_STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}
_HEADERS = {
    401: {"www-authenticate": "Bearer"},
    408: {"connection": "close"},
    413: {"connection": "close"},
    429: {"retry-after": "1"},
    503: {"retry-after": "1"},
}


class Failure(Struct):
    """Any refusal or failure. A command's also has the other fields of a reply."""

    ok: bool
    error: Error


def status_of(code: str) -> int:
    """Any other refusal says that the command does not fit the state of the match."""
    return _STATUSES.get(code, 409)


def headers_of(status: int) -> dict[str, str]:
    return dict(_HEADERS.get(status, {}))


async def refuse(send: Any, failure: Exception) -> None:
    headers: dict[str, str] = {}
    if isinstance(failure, HTTPException) and failure.status_code < 500:
        headers, failure = failure.headers or {}, _refusal(failure)
    if isinstance(failure, RateLimited):
        headers["retry-after"] = str(failure.seconds)
    error = error_of(failure)
    status, body = status_of(error.code), msgspec.json.encode(Failure(False, error))
    await send_json(send, status, headers_of(status) | headers, body)


def _refusal(failure: HTTPException) -> Refusal:
    if failure.status_code == 404:
        return Refusal("not_found", "There is no such route; /docs lists them.")
    if failure.status_code == 405:
        return Refusal("method_not_allowed", "This route does not take that method.")
    if isinstance(failure, ValidationException) and isinstance(failure.extra, list):
        fault = failure.extra[0]
        return Malformed(plain(f"`{fault.get('key')}`: {fault.get('message')}"[:200]) + ".")
    return Malformed(plain(failure.detail[:200]))
