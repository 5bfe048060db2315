"""Keeps a piece of the conductor's work going, whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from turnlog.bus import BUS_ERRORS
from turnlog.protocol import TurnlogError, log_bug

logger = logging.getLogger("turnlog.tournaments")


async def persist(
    who: str,
    work: Callable[[], Awaitable[bool | None]],
    seconds: float,
    woken: asyncio.Event | None = None,
) -> None:
    """Repeats work until it says that it is done. The same trouble is logged only once."""
    woken, trouble = woken or asyncio.Event(), ""
    while True:
        woken.clear()
        try:
            if await work():
                return
            trouble = ""
        except (*BUS_ERRORS, TurnlogError) as error:
            if trouble != (trouble := str(error)):
                logger.warning("%s waits. %s", who, trouble)
        except Exception as error:
            log_bug(who, error)
        with suppress(TimeoutError):
            await asyncio.wait_for(woken.wait(), seconds)
