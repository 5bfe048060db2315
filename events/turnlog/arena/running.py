"""Shares a contest's games among the cores."""

import asyncio
from collections.abc import Callable

from turnlog.arena.contest import Contest, Outcome
from turnlog.arena.refereeing import check_loads, play
from turnlog.protocol import TurnlogError
from turnlog.runtime import ProcessPool


async def play_all(contest: Contest, jobs: int, played: Callable[[Outcome], None]) -> None:
    """Plays `jobs` games at once, and hands on each as it ends. A bot that does not load
    raises `Unreadable` before the first."""
    fixtures, pool = contest.fixtures(), ProcessPool(jobs, expected=(TurnlogError,))

    async def lane() -> None:
        for fixture in fixtures:
            played(await pool.run(play, contest, fixture))

    try:
        async with asyncio.TaskGroup() as checks:
            for bot in dict.fromkeys(contest.bots):
                checks.create_task(pool.run(check_loads, contest.game, bot))
        async with asyncio.TaskGroup() as lanes:
            for _ in range(jobs):
                lanes.create_task(lane())
    finally:
        pool.close()
