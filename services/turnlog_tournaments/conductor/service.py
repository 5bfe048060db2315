"""Finds the tournaments that are being played, and gives each a `Director`.

It is an ordinary client and remembers nothing that matters. Each step is read off the views, and
repeating one changes nothing, so any number may run and any may be killed at any point.
"""

import asyncio
from contextlib import aclosing

from turnlog.bus import Client, open_matches
from turnlog.runtime import Settings, cancel, race
from turnlog.tournament_messages import TOURNAMENTS
from turnlog_tournaments.conductor.director import SWEEP_SECONDS, Director
from turnlog_tournaments.conductor.repeat import repeat


async def conduct(settings: Settings, stop: asyncio.Event) -> None:
    async with Client(settings) as client:
        await Conductor(client).run(stop)


class Conductor:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._directors: dict[str, Director] = {}

    async def run(self, stop: asyncio.Event) -> None:
        loops = (repeat("The conductor", job, SWEEP_SECONDS) for job in (self._listen, self._sweep))
        try:
            await race(stop.wait(), *loops)
        finally:
            await cancel(*(director.task for director in self._directors.values()))

    async def _listen(self) -> None:
        async with aclosing(self._client.feed(TOURNAMENTS)) as feed:
            async for entry in feed:
                if entry.record.status != "lobby":
                    self._director(entry.record.match_id).woken.set()

    async def _sweep(self) -> None:
        self._directors = {id: each for id, each in self._directors.items() if not each.task.done()}
        async for summary in open_matches(self._client, [TOURNAMENTS], status=["playing"]):
            self._director(summary.match_id)

    def _director(self, id: str) -> Director:
        if id not in self._directors:
            self._directors[id] = Director(self._client, id)
        return self._directors[id]
