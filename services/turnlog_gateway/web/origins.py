"""What other sites may do, if `--allow-origin` names them: read answers, and frame `/embed/`."""

from collections.abc import Collection

from turnlog_gateway.web.outgoing import POLICY
from turnlog_gateway.web.query import IGNORED_HEADER

_VARY = {b"vary": b"Origin"}
_ANSWER = {
    b"access-control-expose-headers": b"content-disposition, location, retry-after, "
    + IGNORED_HEADER
}
_PREFLIGHT = {
    b"access-control-allow-methods": b"GET, POST, DELETE",
    b"access-control-allow-headers": b"authorization, content-type, idempotency-key, last-event-id",
    b"access-control-max-age": b"600",
}


def cors_headers(
    origins: Collection[str], method: str, request: dict[bytes, bytes]
) -> dict[bytes, bytes]:
    """For the response to a request with these headers. Every route answers `OPTIONS` already."""
    origin = request.get(b"origin", b"")
    if origin.decode("latin-1") not in origins:
        return _VARY
    terms = _PREFLIGHT if method == "OPTIONS" else _ANSWER
    return _VARY | terms | {b"access-control-allow-origin": origin}


def framing_headers(origins: Collection[str]) -> dict[str, str]:
    framers = " ".join(origins) or "'none'"
    policy = POLICY.replace("frame-ancestors 'none'", f"frame-ancestors {framers}")
    return {"content-security-policy": policy}
