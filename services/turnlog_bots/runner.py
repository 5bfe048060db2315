"""Runs bots in child processes, so that one that is slow or stuck holds up only its own match."""

import asyncio
import logging
import secrets
from typing import Any

from turnlog import Chance, load_game
from turnlog.protocol import AnyView, Bug
from turnlog.runtime import ProcessPool, cancel

SLOW_SECONDS = 5.0
LONGEST_SECONDS = 600.0
AT_ONCE = 2
MOST_SLOW = 8
"""While so many think on, any other is stopped once it is slow, and waits for the next sweep."""

logger = logging.getLogger("turnlog.bots")

Move = dict[str, Any]


class Runner:
    def __init__(self) -> None:
        # Room for every slow bot, so that a quick one never waits for a process.
        self._pool = ProcessPool(MOST_SLOW + 2 * AT_ONCE, expected=())
        self._places = asyncio.Semaphore(AT_ONCE)
        self._jobs: set[asyncio.Task[Move | None]] = set()

    async def choose(self, bot: str, view: AnyView, legal: list[Move], who: str) -> Move | None:
        """None for an illegal move. A slow bot thinks on, but gives up its place to the next."""
        async with self._places:
            limit = LONGEST_SECONDS if len(self._jobs) < MOST_SLOW + AT_ONCE else SLOW_SECONDS
            job = asyncio.create_task(self._pool.run(run_bot, bot, view, legal, timeout=limit))
            self._jobs.add(job)
            job.add_done_callback(self._jobs.discard)
            await asyncio.wait([job], timeout=SLOW_SECONDS)
        if not job.done():
            logger.warning("%s is still thinking after %g s.", who, SLOW_SECONDS)
        try:
            return await job
        except TimeoutError:
            raise Bug(f"it was stopped after {limit:g} s.") from None

    async def close(self) -> None:
        await cancel(*self._jobs)
        self._pool.close()


def run_bot(bot: str, view: AnyView, listed: list[Move]) -> Move | None:
    game = load_game(view.game)
    legal = game.typed_moves(listed)
    # Luck that an opponent could work out would give away the bot's hand.
    dice = Chance(secrets.token_bytes(32)).dice("bot")
    move = game.bots[bot](game.typed(view), list(legal), dice)
    return listed[legal.index(move)] if move in legal else None
