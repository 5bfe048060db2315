"""Runs a command's work with a client of the bus."""

import asyncio
from argparse import Namespace
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from turnlog import Client, Signer, Unavailable
from turnlog.bus import Archive
from turnlog.runtime import Settings
from turnlog_cli.adapters.settings import settings_from
from turnlog_cli.naming import handler_for

if TYPE_CHECKING:
    from turnlog.history import History

T = TypeVar("T")
Keys = Mapping[str, Signer] | None


def with_client(
    args: Namespace, work: Callable[[Client], Awaitable[T]], timeout: float = 15, keys: Keys = None
) -> T:
    """Fails at once, and says what to do, if Redis is not there to begin with."""

    async def connected() -> T:
        async with await connect(settings_from(args), timeout, keys) as client:
            return await work(client)

    return asyncio.run(connected())


def client_for(settings: Settings, timeout: float = 15, keys: Keys = None) -> Client:
    """One that reads archived matches too."""

    def open_history() -> "History":
        from turnlog.history import History

        return History(settings)

    client = Client(settings, timeout=timeout, keys=keys)
    client.archive = Archive(open_history, handler_for)
    return client


async def connect(settings: Settings, timeout: float = 15, keys: Keys = None) -> Client:
    client = client_for(settings, timeout, keys)
    try:
        with client.bus.errors():
            await client.bus.redis.ping()
    except Unavailable as error:
        await client.close()
        hint = "" if settings.redis_url else "\nIs `turnlog up` still running?"
        raise Unavailable(f"{error}{hint}") from None
    return client
