"""Warns about an outside Redis that could lose or evict data."""

import asyncio
import logging
import os
from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from turnlog.bus import BUS_ERRORS, Bus
from turnlog.runtime import retry
from turnlog_cli.adapters.key_check import watch_key

SKIP = "TURNLOG_SKIP_REDIS_CHECK"
"""Set for the services of `up`, which has given the warnings once for all."""

logger = logging.getLogger("turnlog")


async def cautions(bus: Bus) -> list[str]:
    """What is unsafe about this Redis. Raises `Unavailable` if it does not answer."""
    with bus.errors():
        await bus.redis.ping()
        if bus.address.kind == "cluster":
            nodes = [(node.host, node.port) for node in bus.redis.get_primaries()]
            found = []
            for node in nodes:
                async with bus.address.connect_to(node) as server:
                    found += await _of_server(server)
        else:
            found = await _of_server(bus.redis)
    return [f"Redis at {bus.address.shown} {caution}" for caution in dict.fromkeys(found)]


async def log_cautions(bus: Bus) -> None:
    """For a worker's background: logs them as soon as Redis answers, and watches its key."""
    await asyncio.gather(_log_once(bus), watch_key(bus))


async def _log_once(bus: Bus) -> None:
    if not os.environ.get(SKIP):
        for caution in await retry(lambda: cautions(bus), BUS_ERRORS, wait=1):
            logger.warning("%s", caution)


async def _of_server(server: Any) -> list[str]:
    # Hosted services often forbid CONFIG, and some INFO.
    facts: dict[str, Any] = {}
    with suppress(ResponseError):
        facts |= await server.info()
        facts |= await server.config_get("appendfsync")
    return judged(facts)


def judged(facts: dict[str, Any]) -> list[str]:
    found = []
    version = str(facts.get("redis_version", ""))
    if (major := version.partition(".")[0]).isdigit() and int(major) < 7:
        found.append(f"is version {version}; turnlog needs 7 or later.")
    if "aof_enabled" in facts and not facts["aof_enabled"]:
        found.append("can lose every move since its last snapshot: set `appendonly yes`.")
    elif "appendfsync" not in facts:
        found.append("does not tell how it stores data: check that `appendfsync` is `always`.")
    elif facts["appendfsync"] != "always":
        found.append("can lose the latest moves in a power cut: set `appendfsync always`.")
    if (policy := facts.get("maxmemory_policy", "noeviction")) != "noeviction":
        found.append(f"can evict data when full ({policy}): set `maxmemory-policy noeviction`.")
    return found
