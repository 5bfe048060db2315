"""Serves /healthz, /readyz and /metrics.

The server has a thread of its own and asks the service's event loop for each answer, so a loop
that is stuck shows as 503 and not as silence.
"""

import asyncio
import logging
import os
import socket
import socketserver
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from http.server import BaseHTTPRequestHandler
from typing import TYPE_CHECKING, Any

from turnlog.bus import BUS_ERRORS, Bus
from turnlog.monitoring import metrics
from turnlog.protocol import Unavailable

if TYPE_CHECKING:
    from turnlog.worker import Worker

STUCK_SECONDS = 5.0
_PING_SECONDS = 2.0

logger = logging.getLogger("turnlog.health")


class Health:
    """`workers` are the process's own, if it has any. A spare one is ready too."""

    def __init__(self, bus: Bus, workers: Sequence["Worker"], stop: asyncio.Event) -> None:
        self.loop = asyncio.get_running_loop()
        self._bus = bus
        self._workers = workers
        self._stop = stop

    async def answer(self, path: str) -> tuple[int, bytes]:
        if path == "/healthz":
            return 200, b"ok\n"
        if path == "/readyz":
            why = await self._why_not_ready()
            return (503, f"{why}\n".encode()) if why else (200, b"ok\n")
        if path == "/metrics":
            return 200, metrics.page(await self._why_not_ready() is None, self._workers)
        return 404, b"There are /healthz, /readyz and /metrics.\n"

    async def _why_not_ready(self) -> str | None:
        if self._stop.is_set():
            return "The service is stopping."
        try:
            await asyncio.wait_for(self._bus.redis.ping(), _PING_SECONDS)
        except BUS_ERRORS as error:
            return self._bus.explain(error)
        if not all(worker.ready for worker in self._workers):
            return "Redis has not taken this worker's roll call; its log says why."
        return None


class _Request(BaseHTTPRequestHandler):
    server: "_Server"
    timeout = 10

    def do_GET(self) -> None:
        health = self.server.health
        answer = health.answer(self.path.partition("?")[0])
        asked = asyncio.run_coroutine_threadsafe(answer, health.loop)
        try:
            code, body = asked.result(STUCK_SECONDS)
        except TimeoutError:
            asked.cancel()
            code, body = 503, b"The event loop is stuck.\n"
        self.send_response_only(code)
        self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_: Any) -> None:
        pass


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, host: str, port: int, health: Health) -> None:
        self.health = health
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Request)

    def handle_error(self, *_: Any) -> None:
        """A caller that hung up is no news."""


@asynccontextmanager
async def serving(host: str, port: int, health: Health) -> AsyncIterator[int]:
    """Gives the port, for when any free one (0) was asked for."""
    try:
        server = _Server(host, port, health)
    except (OSError, TypeError) as error:
        known = type(error) is not socket.gaierror and getattr(error, "errno", None)
        cause = os.strerror(known) if known else "no such host"
        raise Unavailable(f"Cannot serve health checks on {host}, port {port}: {cause}.") from None
    with server:
        threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
        port = server.server_address[1]
        logger.info("Health checks and metrics are on %s, port %d.", host, port)
        try:
            yield port
        finally:
            await asyncio.to_thread(server.shutdown)
