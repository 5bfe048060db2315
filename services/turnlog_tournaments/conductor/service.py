"""Finds the tournaments that are being played, and gives each a `Desk` to do what it waits for.

It is an ordinary client and remembers nothing that matters. Each step is read off the views, and
repeating one changes nothing, so any number may run and any may be killed at any point.
"""

import asyncio
from contextlib import aclosing

from turnlog.bus import MAX_PAGE, Client
from turnlog.runtime import Settings, cancel
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_tournaments.conductor.director import SWEEP_SECONDS, Desk
from turnlog_tournaments.conductor.persist import persist


async def conduct(settings: Settings, stop: asyncio.Event) -> None:
    async with Client(settings) as client:
        await Conductor(client).run(stop)


class Conductor:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._desks: dict[str, Desk] = {}

    async def run(self, stop: asyncio.Event) -> None:
        tasks = [
            asyncio.create_task(persist("The conductor", work, SWEEP_SECONDS))
            for work in (self._listen, self._sweep)
        ]
        try:
            await stop.wait()
        finally:
            await cancel(*tasks)
            await cancel(*(desk.task for desk in self._desks.values()))

    async def _listen(self) -> None:
        async with aclosing(self._client.feed(TOURNAMENTS)) as feed:
            async for entry in feed:
                if entry.record.status != "lobby":
                    self._desk(entry.record.match_id).woken.set()

    async def _sweep(self) -> None:
        self._desks = {id: desk for id, desk in self._desks.items() if not desk.task.done()}
        after = None
        while True:
            page = await self._client.matches(
                TOURNAMENTS, status="playing", limit=MAX_PAGE, after=after
            )
            for summary in page.matches:
                self._desk(summary.match_id)
            if (after := page.next) is None:
                return

    def _desk(self, id: str) -> Desk:
        if id not in self._desks:
            self._desks[id] = Desk(self._client, id)
        return self._desks[id]
