"""Keeps a sender running for each webhook, in the one process that holds the lease."""

import asyncio
import secrets
from contextlib import suppress

from turnlog import Client
from turnlog.bus import BUS_ERRORS
from turnlog.protocol import Refusal, Unreadable, log_bug
from turnlog.runtime import Settings, Warnings, cancel, race
from turnlog.upkeep import refuse_while_restoring
from turnlog_history.webhooks.sender import Sender
from turnlog_history.webhooks.store import Store, Webhook, logger

LEASE_MS = 5000
TICK_SECONDS = 0.5

_AFTER_A_BUG_SECONDS = 30
_RELEASE_SECONDS = 1
_FAULTS = (*BUS_ERRORS, Refusal, Unreadable)


async def deliver(settings: Settings, stop: asyncio.Event) -> None:
    """Until `stop` is set. Any number of copies may run: one sends, and the others stand by."""
    async with Client(settings) as client:
        senders = _Senders(client)
        try:
            await race(stop.wait(), senders.keep_running())
        finally:
            await senders.close()


class _Senders:
    def __init__(self, client: Client) -> None:
        self._client, self._store = client, Store(client.bus)
        self._name = secrets.token_hex(8)
        self._running: dict[Webhook, asyncio.Task[None]] = {}
        self._warnings = Warnings(logger, "Delivery to webhooks")

    async def keep_running(self) -> None:
        while True:
            hooks = await self._ours()
            await cancel(*(self._running.pop(hook) for hook in self._running.keys() - hooks))
            for hook in hooks - self._running.keys():
                self._running[hook] = asyncio.create_task(self._send(hook))
            await asyncio.sleep(TICK_SECONDS)

    async def close(self) -> None:
        await cancel(*self._running.values())
        with suppress(*BUS_ERRORS):
            async with asyncio.timeout(_RELEASE_SECONDS):
                await self._store.release(self._name)

    async def _ours(self) -> set[Webhook]:
        """All of them, or none without the lease."""
        try:
            hooks = set(await self._store.all())
            if hooks:
                await refuse_while_restoring(self._client.bus)
            held = bool(hooks) and await self._store.claim(self._name, LEASE_MS)
        except _FAULTS as error:
            self._warnings.warn(self._cause(error))
            return set()
        self._warnings.clear()
        return hooks if held else set()

    async def _send(self, hook: Webhook) -> None:
        warnings = Warnings(logger, f"Webhook {hook.id}")
        while True:
            try:
                await Sender(self._client, hook, self._name).run()
            except _FAULTS as error:
                warnings.warn(self._cause(error))
                await asyncio.sleep(2 * TICK_SECONDS)
            except Exception as error:
                log_bug(f"Webhook {hook.id}", error)
                await asyncio.sleep(_AFTER_A_BUG_SECONDS)

    def _cause(self, error: Exception) -> str:
        return self._client.bus.explain(error) if isinstance(error, BUS_ERRORS) else str(error)
