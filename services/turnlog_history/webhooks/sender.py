"""Delivers one webhook's messages: one at a time, the oldest first, each until it is taken."""

import asyncio
from contextlib import aclosing

from turnlog import Client
from turnlog.runtime import Warnings, pause, race
from turnlog.upkeep import now
from turnlog_history.webhooks.calls import Calls
from turnlog_history.webhooks.endings import Endings
from turnlog_history.webhooks.receiver import Failure, Receiver
from turnlog_history.webhooks.store import Progress, Webhook, logger

POLL_SECONDS = 0.25
FIRST_WAIT_MS = 1000
LONGEST_WAIT_MS = 10 * 60_000


def back_off(failures: int, retry_after: int = 0) -> int:
    """The milliseconds to wait after so many failures in a row."""
    doubled = FIRST_WAIT_MS << min(failures - 1, 30)
    return min(max(doubled, 1000 * retry_after), LONGEST_WAIT_MS)


class Sender:
    """All that must outlast it is in Redis, so after any fault a new one takes its place."""

    def __init__(self, client: Client, hook: Webhook, name: str) -> None:
        self._bus, self._hook = client.bus, hook
        self._progress = Progress(client.bus, hook, name)
        self._endings = Endings(client, hook, self._progress)
        self._calls = Calls(client, hook, self._progress)
        self._warnings = Warnings(logger, f"Webhook {hook.id}")
        self._woken = asyncio.Event()

    async def run(self) -> None:
        await race(self._send_for_ever(), self._calls.watch(self._woken.set))

    async def _send_for_ever(self) -> None:
        await self._calls.caught_up.wait()  # Or a result could overtake an older turn.
        async with aclosing(Receiver(self._hook)) as receiver:
            while True:
                health, time = await self._progress.health(), await now(self._bus)
                # A time further off than any wait was set by another clock, before a restore.
                if time < (health.retry_at or 0) <= time + LONGEST_WAIT_MS:
                    await asyncio.sleep(POLL_SECONDS)
                    continue
                self._woken.clear()
                if not await self._send_one(receiver, time, health.failures):
                    await pause(POLL_SECONDS, self._woken)

    async def _send_one(self, receiver: Receiver, time: int, failures: int) -> bool:
        """False if nothing is due."""
        sources: tuple[Endings, Calls] = self._endings, self._calls
        due = [(*first, source) for source in sources if (first := await source.first(time))]
        if not due:
            return False
        _, message, source = min(due, key=lambda each: each[0])
        if failure := await receiver.post(message):
            await self._failed(failure, failures + 1)
        else:
            await source.done()
            await self._progress.set_health(failures=0, retry_at=None, last_delivered_at=time)
            self._warnings.clear()
        return True

    async def _failed(self, failure: Failure, failures: int) -> None:
        self._warnings.warn(failure.cause)
        time = await now(self._bus)
        await self._progress.set_health(
            failures=failures,
            retry_at=time + back_off(failures, failure.retry_after),
            last_error=failure.cause,
            last_error_at=time,
        )
