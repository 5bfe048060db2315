"""Keeps Redis small: archives what ended long ago, once history has its copy."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from turnlog import TurnlogError, counted
from turnlog.bus import Bus, is_permanent
from turnlog.history import History
from turnlog.log import Handler
from turnlog.runtime import Warnings
from turnlog.upkeep import archive

_SHORTEST_REST_SECONDS = 1
_LONGEST_REST_SECONDS = 3600
_RETRY_SECONDS = 60
_RIGHTS = " Archiving needs the rights of the user history_archiving in deploy/users.acl."

logger = logging.getLogger("turnlog.history")


class Archiving(NamedTuple):
    handlers: Sequence[Handler]
    folder: Path
    after_ms: int


async def keep_archiving(bus: Bus, plan: Archiving) -> None:
    """For ever. Any number may run, and be killed, as `turnlog archive` may."""
    handlers, folder, after_ms = plan
    rest = min(max(after_ms / 1000 / 30, _SHORTEST_REST_SECONDS), _LONGEST_REST_SECONDS)
    warnings, named = Warnings(logger, "Archiving"), set[str]()
    async with History(bus.settings) as history:
        while True:
            try:
                report = await archive(bus, handlers, folder, after_ms, copied=history.copied)
            except TurnlogError as error:
                warnings.warn(f"{error}{_RIGHTS * is_permanent(error)}")
                await asyncio.sleep(min(rest, _RETRY_SECONDS))
                continue
            warnings.clear()
            if report.matches:
                moved = counted(report.matches, "match", "matches")
                logger.info("Archived %s in %s", moved, folder)
            for problem in set(report.problems) - named:
                logger.warning("Not archived: %s", problem)
            named = set(report.problems)
            await asyncio.sleep(rest)
