"""What every response passes through: safe headers, counting, gzip, and slices."""

import asyncio
import time
import zlib
from typing import Any

from turnlog_gateway.metrics import Metrics

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
SLICE_BYTES = 64 * 1024
_GZIP_FROM_BYTES = 2048
_HEADERS = {
    b"content-security-policy": POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    # The same URL gives a hand to one caller and none to the next.
    b"cache-control": b"no-store",
}


class Outgoing:
    """A large body goes out a slice at a time, as fast as it is read. So its request keeps the
    caller's turn until then, and answers that nobody reads cannot pile up."""

    def __init__(self, scope: Any, send: Any, metrics: Metrics) -> None:
        self.headers = _HEADERS.copy()
        """A route's own are laid over these."""
        self.may_gzip = False
        self.started = False
        self._scope, self._send, self._metrics = scope, send, metrics
        self._began = time.perf_counter()
        self._status = 0
        self._gzip: Any = None

    async def send(self, message: Any) -> None:
        if message["type"] == "http.response.start":
            self._status = message["status"]
            self.headers.update(message["headers"])
            return
        body, more = message["body"], message.get("more_body", False)
        if not self.started:
            if self.may_gzip and (more or len(body) >= _GZIP_FROM_BYTES):
                body = self._begin_gzip(body, whole=not more and len(body) <= SLICE_BYTES)
            await self._send(self._start())
        for at in range(0, len(body) or 1, SLICE_BYTES):
            if at:
                await asyncio.sleep(0)
            part, last = body[at : at + SLICE_BYTES], not more and at + SLICE_BYTES >= len(body)
            if self._gzip:
                part = self._gzip.compress(part) + (self._gzip.flush() if last else b"")
            await self._send({"type": "http.response.body", "body": part, "more_body": not last})

    def _start(self) -> dict[str, Any]:
        self.started = True
        route = self._scope.get("path_template", "none")
        self._metrics.count(route, self._status, time.perf_counter() - self._began)
        headers = self.headers.items()
        return {"type": "http.response.start", "status": self._status, "headers": headers}

    def _begin_gzip(self, body: bytes, *, whole: bool) -> bytes:
        vary = b", ".join(filter(None, (self.headers.get(b"vary"), b"Accept-Encoding")))
        self.headers |= {b"content-encoding": b"gzip", b"vary": vary}
        if whole:
            body = zlib.compress(body, 2, wbits=31)
            self.headers[b"content-length"] = b"%d" % len(body)
        else:
            self._gzip = zlib.compressobj(2, wbits=31)
            self.headers.pop(b"content-length", None)
        return body


async def send_json(send: Any, status: int, headers: dict[str, str], body: bytes) -> None:
    fields = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    fields += [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": fields})
    await send({"type": "http.response.body", "body": body})
