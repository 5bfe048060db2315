"""uvicorn's protocol on httptools, which is quick, with what it lacks: a limit on a request's
head and on pipelining, bodies beside `Upgrade`, and streams for HTTP/1.0."""

from collections.abc import Callable
from typing import Any

import httptools
import uvicorn
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from turnlog.protocol import TurnlogError

MAX_HEAD_BYTES = 64 * 1024
_PIECE = 4096

_RELIED_ON: dict[type, dict[str, tuple[str, ...]]] = {
    HttpToolsProtocol: {
        "connection_made": ("flow",),
        "connection_lost": (),
        "data_received": ("_unset_keepalive_if_required", "parser", "send_400_response"),
        "on_message_begin": ("url", "headers", "scope"),
        "on_headers_complete": ("_should_upgrade", "_start_asgi_task", "on_response_complete"),
        "on_body": ("_should_upgrade",),
        "on_message_complete": ("_should_upgrade",),
        "on_response_complete": ("_start_asgi_task", "pipeline", "resume_reading"),
    },
    RequestResponseCycle: {
        "send": ("chunked_encoding", "expected_content_length", "response_started"),
        "receive": ("disconnected", "message_event", "response_complete"),
    },
    FlowControl: {"pause_reading": ("read_paused",), "resume_reading": ("read_paused",)},
}
"""uvicorn's private methods, and the names in each that this module overrides, sets or reads."""


def check_uvicorn() -> None:
    """An override that is no longer called would drop a limit in silence."""
    for owner, methods in _RELIED_ON.items():
        for method, names in methods.items():
            code = getattr(getattr(owner, method, None), "__code__", None)
            if code is None or not {*names} <= {*code.co_names}:
                raise TurnlogError(
                    f"The gateway cannot run on uvicorn {uvicorn.__version__}, whose "
                    f"{owner.__name__}.{method} has changed. Install the version that turnlog "
                    "requires: `pip check` names it."
                )


class _Flow(FlowControl):
    unparsed = b""
    """What came behind pipelined requests. Nothing more is read until it has been parsed."""

    def resume_reading(self) -> None:
        if self.read_paused and not self.unparsed:
            super().resume_reading()


class Connection(HttpToolsProtocol):
    flow: _Flow
    _head_bytes = 0
    _running: RequestResponseCycle | None = None

    @property
    def answering(self) -> bool:
        return self._running is not None and self._running.response_started

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.flow = _Flow(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        # uvicorn tells only the last of several pipelined requests.
        if self._running and not self._running.response_complete:
            self._running.disconnected = True
            self._running.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        flow = self.flow
        flow.unparsed += data
        while flow.unparsed and not (self.pipeline or self.transport.is_closing()):
            piece, flow.unparsed = flow.unparsed[:_PIECE], flow.unparsed[_PIECE:]
            self._parse(piece)
        if flow.unparsed and not self.transport.is_closing():
            flow.pause_reading()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.flow.unparsed and not self.transport.is_closing():
            self.data_received(b"")
            self.flow.resume_reading()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self.scope["complete"] = True  # type: ignore[typeddict-unknown-key]
        super().on_message_complete()

    def _parse(self, piece: bytes) -> None:
        self._head_bytes += len(piece)
        try:
            self.parser.feed_data(piece)
        except httptools.HttpParserUpgrade as upgrade:
            self._decline_upgrade(piece[upgrade.args[0] :])
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        if self._head_bytes > MAX_HEAD_BYTES:
            self.send_400_response(f"A request's head may have at most {MAX_HEAD_BYTES} bytes.")

    def _should_upgrade(self) -> bool:
        return True  # So that uvicorn leaves such a request to `_decline_upgrade`.

    def _decline_upgrade(self, rest: bytes) -> None:
        """Java's client offers HTTP/2 unasked, and httptools would then drop the body."""
        if (method := self.parser.get_method()) == b"CONNECT":
            self.send_400_response("This is no proxy.")
            return
        lines = [b"%b %b HTTP/%b" % (method, self.url, self.parser.get_http_version().encode())]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.flow.unparsed = b"\r\n".join([*lines, b"", rest]) + self.flow.unparsed
        self.parser = httptools.HttpRequestParser(self)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        old = cycle.scope["http_version"] == "1.0"
        super()._start_asgi_task(cycle, _unchunked(cycle, app) if old else app)


def _unchunked(cycle: RequestResponseCycle, app: Any) -> Callable[..., Any]:
    """HTTP/1.0, which nginx speaks by default, has no chunks: a body ends with its connection."""
    cycle.chunked_encoding = False

    async def send(message: Any) -> None:
        cycle.expected_content_length = len(message.get("body", b""))
        await cycle.send(message)

    return lambda scope, receive, _: app(scope, receive, send)
