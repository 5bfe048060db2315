import asyncio

import pytest
from faststream.redis import RedisBroker

from turnlog import Unavailable
from turnlog.bus import Bus
from turnlog.log import Signer
from turnlog.match import match_handler
from turnlog.worker import Worker


async def test_a_faststream_that_would_connect_by_itself_stops_the_worker(running, monkeypatch):
    async def connect(broker):
        return object()

    monkeypatch.setattr(RedisBroker, "connect", connect)
    worker = Worker(match_handler("thebes"), Bus(running.settings), Signer())
    with pytest.raises(Unavailable, match="this version of FastStream"):
        await worker.run(asyncio.Event())
