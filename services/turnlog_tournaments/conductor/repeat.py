"""Keeps a piece of the conductor's work going, whatever goes wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from turnlog.bus import BUS_ERRORS
from turnlog.protocol import TurnlogError, log_bug
from turnlog.runtime import Warnings, pause

logger = logging.getLogger("turnlog.tournaments")


async def repeat(
    who: str,
    work: Callable[[], Awaitable[bool | None]],
    seconds: float,
    woken: asyncio.Event | None = None,
) -> None:
    """Repeats work until it says that it is done. The same trouble is logged only once."""
    woken, warnings = woken or asyncio.Event(), Warnings(logger, who)
    while True:
        woken.clear()
        try:
            if await work():
                return
            warnings.clear()
        except (*BUS_ERRORS, TurnlogError) as error:
            warnings.warn(error)
        except Exception as error:
            log_bug(who, error)
        await pause(seconds, woken)
