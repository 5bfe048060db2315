import asyncio
import os
import signal
import sys
from concurrent.futures import BrokenExecutor

import pytest

from tests.support.stack import alive
from turnlog import Refusal, load_game
from turnlog.protocol import Bug
from turnlog.runtime import ProcessPool


@pytest.fixture
async def pool():
    pool = ProcessPool(2)
    yield pool
    pool.close()


async def test_a_refusal_comes_back_and_the_process_is_used_again(pool):
    pid = await pool.run(os.getpid)
    with pytest.raises(Refusal, match="No game is called 'chess'"):
        await pool.run(load_game, "chess")
    assert await pool.run(os.getpid) == pid != os.getpid()


async def test_a_job_that_hangs_or_dies_takes_only_its_own_process(pool):
    first = await pool.run(os.getpid)
    stuck = asyncio.create_task(pool.run(signal.pause, timeout=0.1))
    other = asyncio.create_task(pool.run(os.getpid))
    with pytest.raises(TimeoutError):
        await stuck
    second = await other
    assert not alive(first) and alive(second)
    with pytest.raises(BrokenExecutor):
        await pool.run(os._exit, 1)
    third = await pool.run(os.getpid)
    pool.close()
    assert third != second and not alive(third)


async def test_any_other_error_comes_back_with_its_stack_and_without_its_text(pool):
    jobs = {"ValueError": (int, "r5"), "SystemExit": (sys.exit, "r5")}
    jobs["StopIteration"] = (next, iter(()))
    for kind, job in jobs.items():
        with pytest.raises(Bug, match=f"^{kind} raised\n +File") as caught:
            await pool.run(*job, timeout=30)
        assert "r5" not in str(caught.value)
