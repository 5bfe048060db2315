"""The real workers in this process, where they start in milliseconds."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from turnlog.bus import Bus
from turnlog.match import match_handler
from turnlog.protocol import TOURNAMENTS
from turnlog.worker import Worker


async def work(stack, games, stop):
    """Serves each game, given by name or as a handler. As in `turnlog worker`, the name
    `tournaments` brings the conductor too."""
    bus = Bus(stack.settings)
    try:
        async with asyncio.TaskGroup() as group:
            for game in games:
                handler = game
                if game == TOURNAMENTS:
                    from turnlog_tournaments import HANDLER
                    from turnlog_tournaments.conductor.service import conduct

                    handler = HANDLER
                    group.create_task(conduct(stack.settings, stop))
                elif isinstance(game, str):
                    handler = match_handler(game)
                group.create_task(Worker(handler, bus, stack.signer).run(stop))
    finally:
        await bus.close()


@asynccontextmanager
async def serving(stack, *games):
    """A client, with workers on the test's own event loop, which the test must not block."""
    stop = asyncio.Event()
    working = asyncio.create_task(work(stack, games, stop))
    try:
        async with stack.client() as client:
            yield client
    finally:
        stop.set()
        await working


class WorkerThread:
    """Workers on a loop of their own, for tests that block and fixtures that outlive a loop."""

    def __init__(self, stack, games):
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        thread = ThreadPoolExecutor(1, "workers")
        self._done = thread.submit(self._run, work(stack, games, self._stop))
        thread.shutdown(wait=False)

    def _run(self, working):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(working)

    def stop(self):
        """Returns once the leases are free. Raises whatever a worker died of."""
        if not self._stop.is_set() and not self._done.done():
            self._loop.call_soon_threadsafe(self._stop.set)
        self._done.result(60)
