"""A response of server-sent events. It reads on only as fast as its reader: nothing piles up."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Any

from turnlog.protocol import Refusal
from turnlog.runtime import cancel
from turnlog_gateway.errors import error_of
from turnlog_gateway.streams.sse import Source, event
from turnlog_gateway.web.failures import Failure, refuse
from turnlog_gateway.web.request import Request

HEARTBEAT_SECONDS = 15

_HEADERS = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]


class EventStream:
    """Ends when a source does, the reader leaves, the token is revoked or the gateway stops."""

    def __init__(
        self,
        request: Request,
        *sources: Source,
        heartbeat: Callable[[], bytes] = bytes,
        first: bytes = b"",
    ) -> None:
        self._gateway, self._caller = request.gateway, request.caller
        self._sources = sources
        self._heartbeat = heartbeat
        self._first = first
        # First come, first sent: ids must go out in the order in which they were made.
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        caller, self._send = self._caller, send
        try:
            with self._gateway.streams.holding(caller.account, exempt=caller.is_operator):
                await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
                await self._write(b"retry: 1000\n\n" + self._first)
                await self._run(receive)
        except Refusal as refusal:
            await refuse(send, refusal)
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await send({"type": "http.response.body", "body": b""})

    async def _run(self, receive: Any) -> None:
        grant, endings = self._caller.grant, self._gateway.endings
        ending: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        jobs = (*map(self._pump, self._sources), self._attend(receive))
        tasks = [asyncio.create_task(job) for job in jobs]
        endings[ending] = grant.id if grant else None
        try:
            await asyncio.wait([ending, *tasks], return_when=asyncio.FIRST_COMPLETED)
        finally:
            del endings[ending]
            await cancel(*tasks)

    async def _pump(self, source: Source) -> None:
        try:
            async with aclosing(source):
                async for chunk in source:
                    await self._write(chunk)
                    # A long backlog must not keep other requests waiting.
                    await asyncio.sleep(0)
        except Exception as failure:
            await self._write(event(Failure(False, error_of(failure)), name="failure"))

    async def _attend(self, receive: Any) -> None:
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    if (await receive())["type"] == "http.disconnect":
                        return
            except TimeoutError:
                if not self._turn.locked():
                    await self._write(self._heartbeat() or b":\n\n")

    async def _write(self, chunk: bytes) -> None:
        async with self._turn:
            await self._send({"type": "http.response.body", "body": chunk, "more_body": True})
