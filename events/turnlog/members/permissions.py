"""Keeps all else working where Redis's users date from before members, and may not touch them."""

import logging
from collections.abc import Awaitable
from functools import cache
from typing import TypeVar

from redis.exceptions import NoPermissionError

from turnlog.protocol import Unavailable

T = TypeVar("T")

logger = logging.getLogger("turnlog.members")


async def unless_denied(call: Awaitable[T], otherwise: T) -> T:
    try:
        return await call
    except Unavailable as error:
        if not isinstance(error.__cause__, NoPermissionError):
            raise
        _warn_once()
        return otherwise


@cache
def _warn_once() -> None:
    logger.warning(
        "This Redis user may not use the keys turnlog:members:*. So ids stand in for names, nobody "
        "can sign up, seek or get a login link, and chat knows of no ban. Restart Redis with this "
        "release's deploy/users.acl."
    )
