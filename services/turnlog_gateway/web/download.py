"""A file that is read from Redis only as fast as its reader takes it."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from typing import Any

from litestar.types import ASGIApp

from turnlog.protocol import TurnlogError
from turnlog.runtime import race
from turnlog_gateway.gateway import logger
from turnlog_gateway.web.outgoing import SLICE_BYTES
from turnlog_gateway.web.request import Request

LINES = "application/x-ndjson"

Part = tuple[str, str, int | None]
"""A log: its game, its id, and its last version if not all of it is meant."""


async def download(request: Request, name: str, parts: Iterable[Part]) -> ASGIApp:
    """The logs, one after another. `name` is made of slugs, so it needs no quoting."""
    headers = {"content-type": LINES, "content-disposition": f'attachment; filename="{name}"'}
    chunks, first = _chunks(request, parts), b""
    # Read ahead, so that a refusal still gets its status, and a short file its length.
    async for chunk in chunks:
        if len(first := first + chunk) >= SLICE_BYTES:
            break
    else:
        headers["content-length"] = str(len(first))

    async def write(send: Any) -> None:
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": encoded})
        more = "content-length" not in headers
        await send({"type": "http.response.body", "body": first, "more_body": more})
        if more:
            async for chunk in chunks:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body", "body": b""})

    async def respond(scope: Any, receive: Any, send: Any) -> None:
        try:
            async with aclosing(chunks):
                await race(write(send), _until_gone(receive))
        except TurnlogError as error:
            # The server then cuts the connection, which tells the reader that the file is short.
            logger.warning("The download of %s was cut off. %s", name, error)

    return respond


async def _chunks(request: Request, parts: Iterable[Part]) -> AsyncGenerator[bytes]:
    gateway = request.gateway
    for part in parts:
        async with aclosing(gateway.client.export_in_chunks(*part)) as chunks:
            while True:
                async with request.turn():
                    chunk = await gateway.read(anext(chunks, b""))
                if not chunk:
                    break
                yield chunk


async def _until_gone(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
