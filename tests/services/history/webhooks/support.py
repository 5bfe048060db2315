"""Receivers on loopback that check each request with the standardwebhooks library."""

import asyncio
import time
from contextlib import asynccontextmanager
from typing import NamedTuple

import standardwebhooks

from tests.support.stack import eventually
from turnlog.runtime import cancel
from turnlog_history.webhooks import Webhooks, deliver


class Request(NamedTuple):
    headers: dict
    body: bytes
    status: int | None
    at: float


class Receiver:
    """It answers with `status`, or never if that is None, or with the bytes of `raw`."""

    def __init__(self):
        self.requests, self.status, self.extra, self.raw = [], 200, "", None
        self.port, self._tasks = 0, set()

    async def start(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self.port)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/hook"

    async def stop(self):
        self._server.close()
        await cancel(*self._tasks)

    async def register(self, client, *events):
        added = await Webhooks(client).add(self.url, events or ["match_ended"])
        self.id, self.secret = added.id, added.secret
        return self

    @property
    def taken(self):
        verify = standardwebhooks.Webhook(self.secret).verify
        return [verify(each.body, each.headers) for each in self.requests if each.status == 200]

    @property
    def matches(self):
        return [message["data"]["match_id"] for message in self.taken]

    @property
    def ids(self):
        return [each.headers["webhook-id"] for each in self.requests]

    async def takes(self, count):
        await eventually(lambda: len(self.taken) >= count, 30)
        return self.taken

    async def is_tried(self, count=1):
        await eventually(lambda: len(self.requests) >= count, 30)

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        try:
            while True:
                _, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {k.lower(): v for k, v in (line.split(": ", 1) for line in lines)}
                body = await reader.readexactly(int(headers["content-length"]))
                self.requests.append(Request(headers, body, self.status, time.time()))
                if self.status:
                    answer = f"HTTP/1.1 {self.status} \r\n{self.extra}content-length: 0\r\n\r\n"
                    writer.write(self.raw or answer.encode())
        except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            writer.close()


@asynccontextmanager
async def delivering(settings):
    stop = asyncio.Event()
    running = asyncio.create_task(deliver(settings, stop))
    try:
        yield
    finally:
        stop.set()
        await running


async def listed(client, receiver):
    return next(each for each in await Webhooks(client).all() if each.id == receiver.id)


async def settled(client, receiver):
    """Waits until all that is due has been delivered, and Redis knows it."""

    async def no_lag():
        return (await listed(client, receiver)).lag == 0

    await eventually(no_lag, 30)
