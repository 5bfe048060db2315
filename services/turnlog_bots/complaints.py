"""Warnings that do not flood the log: an outage meets every seat, and each sweep a stuck one."""

import logging
import time
from functools import lru_cache

from turnlog import NoReply, Unavailable

_REPEAT_SECONDS = 600

logger = logging.getLogger("turnlog.bots")


class Complaints:
    """Logs each message once in a while, however often it is made."""

    def __init__(self, game: str) -> None:
        self._game = game
        self._once = lru_cache(maxsize=4096)(lambda message, _: logger.warning("%s", message))

    def make(self, message: str) -> None:
        self._once(message, time.monotonic() // _REPEAT_SECONDS)

    def outage(self, error: Unavailable) -> None:
        # The text of `NoReply` names its command, so no two would count as the same.
        cause = "No reply came. Is a worker running?" if isinstance(error, NoReply) else error
        self.make(f"{self._game}: the bots will try again. {cause}")
