"""Listens, serves and stops."""

import asyncio
import os
import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn
from uvicorn.server import ServerState

from turnlog.protocol import Unavailable
from turnlog_gateway.gateway import Gateway, logger
from turnlog_gateway.web.connection import Connection, check_uvicorn
from turnlog_gateway.web.dispatcher import Dispatcher

STALL_SECONDS = 60
GRACE_SECONDS = 2


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The caller owns the signals."""
        yield


async def serve(gateway: Gateway, host: str, port: int, stop: asyncio.Event) -> None:
    """Serves until `stop` is set."""
    check_uvicorn()
    _allow_files(gateway.limits.streams + 4096)
    config = uvicorn.Config(
        Dispatcher(gateway),
        http=Connection,
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=GRACE_SECONDS + 2,
    )
    server = _Server(config)

    async def stop_when_asked() -> None:
        await stop.wait()
        server.should_exit = True
        for _ in range(10 * GRACE_SECONDS):
            gateway.end_streams()
            await asyncio.sleep(0.1)
        await _cut_short(server.server_state)

    with _listen(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        await gateway.start()
        logger.info("gateway on http://%s:%d", shown, listener.getsockname()[1])
        stopping = asyncio.create_task(stop_when_asked())
        try:
            await server.serve([listener])
        finally:
            stopping.cancel()
            await gateway.close()


async def _cut_short(state: ServerState) -> None:
    """A request that still waits answers 503 or 504 when it is cancelled. One that is being
    answered loses its connection."""
    connections = [each for each in state.connections if isinstance(each, Connection)]
    for connection in connections:
        if connection.answering:
            connection.transport.abort()
    await asyncio.sleep(0.05)
    for task in state.tasks:
        task.cancel()
    await asyncio.sleep(0.5)
    for connection in connections:
        connection.transport.abort()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        known = type(error) is not socket.gaierror and getattr(error, "errno", None)
        cause = os.strerror(known) if known else "no such host"
        raise Unavailable(f"Cannot listen on {host}, port {port}: {cause}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # The kernel then drops a reader that takes nothing for so long.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_SECONDS * 1000)
    return listener


def _allow_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < most:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
