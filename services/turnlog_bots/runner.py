"""Runs bots in child processes, so that one that is slow or stuck holds up only its own match."""

import asyncio
import logging
import os
import secrets
from typing import Any, NamedTuple

from turnlog import Chance
from turnlog.match import history_in, match_handler
from turnlog.protocol import AnyView, Bug
from turnlog.rules import ask, seconds_for
from turnlog.runtime import ProcessPool, cancel, now_ms
from turnlog_bots.accounts import Account
from turnlog_bots.fair_queue import FairQueue

SLOW_SECONDS = 5.0
LONGEST_SECONDS = 600.0
AT_ONCE = min(max(2, os.cpu_count() or 2), 8)
NICE = 5
MOST_SLOW = 8
"""While so many think on, any other is stopped once it is slow, and waits for the next sweep."""

logger = logging.getLogger("turnlog.bots")

Move = dict[str, Any]


class Question(NamedTuple):
    """All that a bot's process is sent."""

    bot: str
    view: AnyView
    legal: list[Move]
    records: list[bytes]
    """The public log up to the view, if the bot asks for history."""


class Runner:
    """Matches with a person have places and processes of their own. Those of bots alone give
    way to them, but are never starved: their clocks run too."""

    def __init__(self) -> None:
        self._with_person, self._bots_alone = _Thinkers(nice=0), _Thinkers(NICE)

    async def choose(self, account: Account, question: Question, who: str) -> Move | None:
        """None for an illegal move."""
        thinkers = self._with_person if account.with_person else self._bots_alone
        return await thinkers.choose(account.name, question, who)

    async def close(self) -> None:
        await asyncio.gather(self._with_person.close(), self._bots_alone.close())


class _Thinkers:
    def __init__(self, nice: int) -> None:
        # Room for every slow bot, so that a quick one never waits for a process.
        self._pool = ProcessPool(MOST_SLOW + 2 * AT_ONCE, expected=(), nice=nice)
        self._places = FairQueue(AT_ONCE)
        self._jobs: set[asyncio.Task[Move | None]] = set()

    async def choose(self, account: str, question: Question, who: str) -> Move | None:
        """A slow bot thinks on, but gives up its place to the next."""
        async with self._places.place(account):
            limit = LONGEST_SECONDS if len(self._jobs) < MOST_SLOW + AT_ONCE else SLOW_SECONDS
            job = asyncio.create_task(self._pool.run(run_bot, question, timeout=limit))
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


def run_bot(question: Question) -> Move | None:
    bot, view, listed, records = question
    handler = match_handler(view.game)
    game, history = handler.game, history_in(handler, records)
    legal = game.typed_moves(listed)
    # Worked out here, since the wait for a process has run down the clock too.
    seconds = seconds_for(view, now_ms)
    # Luck that an opponent could work out would give away the bot's hand.
    dice = Chance(secrets.token_bytes(32)).dice("bot")
    move = ask(game.bots[bot], game.typed(view), legal, dice, history, seconds)
    return listed[legal.index(move)] if move in legal else None
