"""Runs bots off the event loop, so that one that is slow or stuck holds up only its own match."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

SLOW_SECONDS = 5.0

# Threads share one interpreter: more at once would only starve the event loop.
_AT_ONCE = 2

logger = logging.getLogger("turnlog.bots")


class Thinker:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def think(self, choose: Callable[[], T], who: str) -> T:
        """A slow bot thinks on, but gives up its place to the next."""
        choice: Future[T] = Future()
        choice.set_running_or_notify_cancel()
        chosen = asyncio.wrap_future(choice)
        try:
            async with self._places:
                # Not a pool's thread: stuck ones would use the pool up and keep the process alive.
                Thread(target=_settle, args=(choice, choose), daemon=True).start()
                await asyncio.wait([chosen], timeout=SLOW_SECONDS)
            if not chosen.done():
                logger.warning("%s is still thinking after %g s.", who, SLOW_SECONDS)
            return await chosen
        finally:
            chosen.cancel()


def _settle(choice: Future[T], choose: Callable[[], T]) -> None:
    try:
        choice.set_result(choose())
    except StopIteration as error:
        # An asyncio future refuses this one, and its waiter would never wake.
        choice.set_exception(RuntimeError("StopIteration").with_traceback(error.__traceback__))
    except Exception as error:
        choice.set_exception(error)
