"""Runs a long-lived service until a signal stops it."""

import asyncio
import gc
import signal
from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

import uvloop

from turnlog.bus import Bus
from turnlog.monitoring import Health, ServiceSettings, log_stray, serving, set_up_logging

if TYPE_CHECKING:
    from turnlog.worker import Worker


def run_service(
    serve: Callable[[asyncio.Event], Awaitable[None]],
    name: str = "turnlog",
    args: Namespace | None = None,
    workers: Sequence["Worker"] = (),
) -> None:
    """`serve` gets an event that SIGINT and SIGTERM set, and returns once it has stopped. The
    workers that it adds to `workers` count towards readiness and metrics."""
    flags = {field: getattr(args, field, None) for field in ServiceSettings.model_fields}
    settings = ServiceSettings.read(**flags)

    async def until_signal() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        loop.set_exception_handler(log_stray)
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stop.set)
        async with AsyncExitStack() as stack:
            if settings.health_port is not None:
                bus = Bus(settings)
                stack.push_async_callback(bus.close)
                await stack.enter_async_context(
                    serving(settings.health_host, settings.health_port, Health(bus, workers, stop))
                )
            await serve(stop)

    set_up_logging(name, settings.log_format, settings.log_level)
    # A batch makes many short-lived objects and no cycles, so collecting often only costs time.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    uvloop.run(until_signal())
