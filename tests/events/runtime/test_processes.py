import asyncio
import multiprocessing
import os
import signal
import sys
from concurrent.futures import BrokenExecutor
from contextlib import closing

import pytest

from tests.support.stack import alive, eventually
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


async def test_processes_that_die_while_idle_cost_no_job(pool):
    dead = set(await asyncio.gather(pool.run(os.getpid), pool.run(os.getpid)))
    for pid in dead:
        os.kill(pid, signal.SIGKILL)
    pid = await pool.run(os.getpid)
    assert len(dead) == 2 and pid not in dead
    os.kill(pid, signal.SIGKILL)
    await eventually(lambda: not alive(pid))
    assert await pool.run(abs, -1) == 1


@pytest.mark.parametrize("warm", [False, True])
async def test_closing_fails_every_job_and_no_later_one_starts_a_process(pool, warm):
    before = set(multiprocessing.active_children())
    if warm:
        await pool.run(os.getpid)
    jobs = [asyncio.create_task(pool.run(signal.pause)) for _ in range(4)]
    await eventually(lambda: len(set(multiprocessing.active_children()) - before) == 2)
    pool.close()
    for outcome in await asyncio.gather(*jobs, return_exceptions=True):
        assert isinstance(outcome, BrokenExecutor)
    with pytest.raises(BrokenExecutor, match="The pool is closed"):
        await pool.run(os.getpid)
    assert set(multiprocessing.active_children()) <= before


async def test_a_nice_pool_gives_way():
    with closing(ProcessPool(nice=3)) as pool:
        assert await pool.run(os.nice, 0) == min(os.nice(0) + 3, 19)
