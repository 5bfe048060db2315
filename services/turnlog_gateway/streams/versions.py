"""Which version some logs are at. All of a browser's tabs share one such stream."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress

from turnlog.bus import Client, Turn
from turnlog.protocol import ENDED, Refusal, Unreadable
from turnlog_gateway.streams.sse import Source, event

PULSE_SECONDS = 3


async def versions_of(client: Client, name: str, turn: Turn) -> Source:
    """`name` is `<game>/<match_id>`. This never ends, since that would end the others too."""
    game, match_id = name.split("/")
    with suppress(Refusal, Unreadable):
        async with turn():
            view = await client.public_view(game, match_id, encoded=True)
        version, ended = view.version, view.status in ENDED
        del view  # A tournament's is large.
        yield event({"of": name, "version": version})
        if not ended:
            records = client.follow(game, match_id, version, each_read=turn)
            async with aclosing(records):
                async for record in records:
                    yield event({"of": name, "version": record.version})
    await asyncio.Event().wait()


async def pulse(ping: Callable[[], Awaitable[None]]) -> Source:
    """Lets a reader tell a quiet match from a stalled connection, or from a Redis that is down."""
    while True:
        yield event({}, name="pulse")
        # All streams wake together, and so share one ping.
        await asyncio.sleep(PULSE_SECONDS - time.monotonic() % PULSE_SECONDS)
        await ping()
