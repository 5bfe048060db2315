import asyncio
import time

import pytest

from tests.services.chat.room import Room
from tests.services.history.support import GAME, HANDLER
from tests.support.stack import Stack
from turnlog.history import Database
from turnlog.runtime import cancel
from turnlog.upkeep import archive
from turnlog_chat.notices import ratings
from turnlog_history import serve


@pytest.fixture
async def client(tmp_path):
    with Stack(tmp_path) as stack:
        stack.serve(GAME)
        async with stack.client() as client:
            yield client


async def test_ratings_are_told_and_an_archived_match_is_still_shown(client, tmp_path, monkeypatch):
    monkeypatch.setattr(ratings, "WAIT_SECONDS", 60)
    Database(client.bus.settings).prepare()
    service = asyncio.create_task(serve(client.bus, asyncio.Event()))
    async with Room(client) as room:
        assert await room.hear("ann", "!stats") == "Ann has finished no match."
        await room.begin()
        assert "Ratings: Ann 3.4? (+3.4), Bob -1.8? (-1.8)" in await room.hear("bob", "!resign yes")
        await cancel(service)

        mine = await room.hear("bob", "!stats")
        assert "Bob:\nLost Cities: 0 won, 0 drawn, 1 lost · rating -1.8?" in mine
        assert await room.hear("ann", "!stats @bob") == await room.hear("cy", "!stats Bob") == mine
        assert "nobody called" in await room.hear("ann", "!stats @everyone")
        leaders = await room.hear("cy", "!leaderboard")
        assert "Lost Cities:\n1. Ann 3.4? (1 played)\n2. Bob" in leaders
        assert "No match of Thebes" in await room.hear("cy", "!leaderboard thebes")

        async def shown():
            return [await room.hear("ann", c, channel=None) for c in ("board", "hand", "history")]

        before = await shown()
        assert (await archive(client.bus, [HANDLER], tmp_path / "archive")).matches == 1
        assert await shown() == before and "Ann wins" in before[0]
        await room.say("ann", "!rematch")
        assert (await room.view()).status == "lobby"


@pytest.mark.parametrize("state", ["absent", "behind", "down", "hanging"])
async def test_the_result_is_told_whatever_history_does(client, state, monkeypatch):
    database = Database(client.bus.settings)
    if state == "down":
        database.file.mkdir()
    elif state != "absent":
        database.prepare()
    async with Room(client) as room:
        await room.begin()
        with monkeypatch.context() as patch:
            if state == "hanging":
                patch.setattr(Database, "_follow", lambda *_: time.sleep(2))
            told = await room.hear("bob", "!resign yes")
        assert told.count("Ann wins") == 1 and "Ratings" not in told
        if state == "down":
            assert "I cannot reach results" in await room.hear("ann", "!stats")
