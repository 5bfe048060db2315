"""Runs a command's work with a client of the bus."""

import asyncio
from argparse import Namespace
from collections.abc import Awaitable, Callable
from typing import TypeVar

from turnlog import Client, Unavailable
from turnlog.runtime import Settings
from turnlog_cli.adapters.settings import settings_from

T = TypeVar("T")


def with_client(args: Namespace, work: Callable[[Client], Awaitable[T]], timeout: float = 15) -> T:
    """Fails at once, and says what to do, if Redis is not there to begin with."""

    async def connected() -> T:
        async with await connect(settings_from(args), timeout) as client:
            return await work(client)

    return asyncio.run(connected())


async def connect(settings: Settings, timeout: float = 15) -> Client:
    client = Client(settings, timeout=timeout)
    try:
        with client.bus.errors():
            await client.bus.redis.ping()
    except Unavailable as error:
        await client.close()
        hint = "" if settings.redis_url else "\nIs `turnlog up` still running?"
        raise Unavailable(f"{error}{hint}") from None
    return client
