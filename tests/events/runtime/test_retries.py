import asyncio
from contextlib import suppress

import pytest

from turnlog.runtime import cancel, race, retry


def failing(*errors):
    left = list(errors)

    async def call():
        if left:
            raise left.pop(0)
        return "done"

    return call


async def test_waits_double_up_to_their_limit(monkeypatch):
    waits, heard, sleep = [], [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    errors = [OSError(n) for n in range(4)]
    assert await retry(failing(*errors), OSError, wait=1, up_to=5, report=heard.append) == "done"
    assert (waits, heard) == ([1, 2, 4, 5], errors)


@pytest.mark.parametrize(
    ("error", "limits"),
    [(KeyError(), {}), (OSError(), {"unless": lambda error: True}), (OSError(), {"within": 0})],
)
async def test_what_is_not_to_be_tried_again_is_raised_as_it_is(error, limits):
    with pytest.raises(type(error)) as raised:
        await retry(failing(error), OSError, **limits)
    assert raised.value is error


async def test_cancelling_a_race_twice_leaves_no_stubborn_job_running():
    started, ended = asyncio.Event(), asyncio.Event()

    async def stubborn():
        started.set()
        for _ in range(3):
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
        ended.set()

    racing = asyncio.create_task(race(stubborn()))
    await started.wait()
    await cancel(racing)
    assert ended.is_set() and racing.cancelled()
