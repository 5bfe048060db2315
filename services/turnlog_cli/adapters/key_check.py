"""Warns of a signing key that is a stranger to the store."""

import asyncio
import logging
import os
from contextlib import suppress

from turnlog.bus import BUS_ERRORS, Bus
from turnlog.protocol import Unreadable
from turnlog.runtime import now_ms
from turnlog.upkeep import check_signer

WARNED = "TURNLOG_KEY_WARNED"
"""Set for the workers of an `up` that has given the warning once for all."""

_WATCH_SECONDS = 2

logger = logging.getLogger("turnlog")


def framed(warning: str) -> str:
    return "\n".join(["!" * 79, f"WARNING: {warning}", "!" * 79])


async def watch_key(bus: Bus) -> None:
    """For a worker's background. It goes on looking: a rotation changes the key under a running
    worker, and a restore the store."""
    since, warned = now_ms(), bool(os.environ.get(WARNED))
    while True:
        # The worker itself reports both a Redis that is down and a key file that has gone bad.
        with suppress(*BUS_ERRORS, Unreadable):
            warning = await check_signer(bus, bus.settings.key_path, since=since)
            if warning and not warned:
                logger.error("%s", warning.replace("\n", " "))
            warned = warning is not None
        await asyncio.sleep(_WATCH_SECONDS)
