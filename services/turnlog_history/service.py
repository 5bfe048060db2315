"""Keeps the projection, the webhooks and archiving going, through any outage."""

import asyncio
import logging
from contextlib import closing

from turnlog import Unavailable
from turnlog.bus import Bus
from turnlog.history import Database
from turnlog.runtime import Warnings, race, retry
from turnlog_history.archiver import Archiving, keep_archiving
from turnlog_history.projection import Projection
from turnlog_history.webhooks import deliver

POLL_SECONDS = 0.2

logger = logging.getLogger("turnlog.history")


async def serve(bus: Bus, stop: asyncio.Event, archiving: Archiving | None = None) -> None:
    """Until `stop` is set. Any number of copies may run."""
    warnings = Warnings(logger, "history")

    async def follow() -> None:
        # After each failure too: the database may have come back empty.
        await asyncio.to_thread(database.prepare)
        projection = Projection(bus, database)
        while True:
            more = await projection.step()
            warnings.clear()
            await asyncio.sleep(0 if more else POLL_SECONDS)

    with closing(Database(bus.settings)) as database:
        logger.info("history in %s", database.shown)
        projecting = retry(follow, Unavailable, up_to=2, report=warnings.warn)
        wanted = [keep_archiving(bus, archiving)] if archiving else []
        await race(projecting, deliver(bus.settings, stop), *wanted)
