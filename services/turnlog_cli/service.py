"""Runs a long-lived service until a signal stops it."""

import asyncio
import gc
import logging
import signal
from collections.abc import Awaitable, Callable

import uvloop


def run_service(serve: Callable[[asyncio.Event], Awaitable[None]]) -> None:
    """`serve` gets an event that SIGINT and SIGTERM set, and returns once it has stopped."""

    async def until_signal() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await serve(stop)

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # A batch makes many short-lived objects and no cycles, so collecting often only costs time.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    uvloop.run(until_signal())
