"""Trying again, waiting in between, and saying why only once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import tenacity

T = TypeVar("T")

RETRY_SECONDS = 0.2

Errors = type[BaseException] | tuple[type[BaseException], ...]


async def retry(
    call: Callable[[], Awaitable[T]],
    on: Errors,
    *,
    unless: Callable[[Any], bool] = lambda error: False,
    wait: float | Callable[[Any], float] = RETRY_SECONDS,
    up_to: float = 0,
    within: float = float("inf"),
    report: Callable[[Any], None] = lambda error: None,
) -> T:
    """Calls until it no longer raises one of `on`, or until `within` seconds have passed.

    The `wait` between tries doubles until it reaches `up_to`, or is a function of the error.
    `report` hears of each error that is tried again.
    """

    def error_of(state: tenacity.RetryCallState) -> BaseException | None:
        return state.outcome.exception() if state.outcome else None

    def seconds(state: tenacity.RetryCallState) -> float:
        if callable(wait):
            return wait(error_of(state))
        return tenacity.wait_exponential(wait, max(wait, up_to))(state)

    async def attempt() -> T:
        return await call()  # tenacity would not await what a lambda returns.

    retrying = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception(lambda e: isinstance(e, on) and not unless(e)),
        wait=seconds,
        stop=tenacity.stop_after_delay(within),
        before_sleep=lambda state: report(error_of(state)),
        reraise=True,
    )
    return await retrying(attempt)


async def pause(seconds: float, until: asyncio.Event) -> None:
    """Sleeps, but no longer than until the event is set."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await until.wait()


async def cancel(*tasks: asyncio.Task[Any] | None) -> None:
    """Waits for them to end even if it is cancelled itself, or one could be left running."""
    running = {task for task in tasks if task is not None}
    interrupted = None
    while running:
        # Again until it ends: redis-py can swallow a cancellation that meets its own timeout.
        for task in running:
            task.cancel()
        try:
            done, running = await asyncio.wait(running, timeout=0.1)
        except asyncio.CancelledError as error:
            interrupted = error
            continue
        for task in done:
            if not task.cancelled():
                task.exception()
    if interrupted:
        raise interrupted


async def race(*jobs: Coroutine[Any, Any, Any]) -> None:
    """Runs them until one returns or raises, and then cancels the rest."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        await cancel(*tasks)


class Warnings:
    """Logs why something waits, but not the same cause twice running."""

    def __init__(self, logger: logging.Logger, who: object) -> None:
        self._logger, self._who, self._last = logger, who, ""

    def warn(self, cause: object) -> None:
        if self._last != (cause := str(cause)):
            self._last = cause
            self._logger.warning("%s waits. %s", self._who, cause)

    def clear(self) -> None:
        self._last = ""
