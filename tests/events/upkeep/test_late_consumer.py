import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from tests.events.bus.support import GAME, TURNS, created, play
from tests.events.upkeep.support import HANDLERS, finished_log, resigned, serving
from tests.support.stack import Stack, eventually
from turnlog import Log
from turnlog.upkeep import Importer, archive, rebuild

CONSUMER = (sys.executable, Path(__file__).with_name("consumer.py"))


def counted(database):
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        return sorted(name for (name,) in connection.execute("select * from counted"))


async def test_a_late_consumer_counts_each_result_once_whatever_happens(tmp_path):
    database, shelf = tmp_path / "counts.db", tmp_path / "archive"
    with Stack(tmp_path, partitions=2, feed_length=10) as stack:
        async with serving(stack) as client:
            names = [await created(client, f"m{n}") for n in range(12)]
            await asyncio.gather(*(play(client, name, range(TURNS)) for name in names))
            assert (await anext(client.feed(GAME, {}))).missed
            assert (await archive(client.bus, HANDLERS, shelf)).matches == 12
            await Importer(client.bus).add(finished_log("far"), *HANDLERS)

            doomed = stack.spawn(database, 8, program=CONSUMER)
            await eventually(lambda: doomed.poll() == -9)
            assert len(counted(database)) == 7
            stack.spawn(database, program=CONSUMER)
            await eventually(lambda: len(counted(database)) >= 13)

            for file in (shelf / GAME).iterdir():
                await Importer(client.bus).add(Log.parse(file.read_bytes()), *HANDLERS)
            await Importer(client.bus).add(finished_log("farther"), *HANDLERS)
            await rebuild(client.bus, HANDLERS)
            # One in each partition: once they are counted, all before them are.
            last = ["last0", "last4"]
            assert len({(await client.bus.partition(GAME, name)).number for name in last}) == 2
            for name in last:
                await resigned(client, name)
            await eventually(lambda: set(last) <= set(counted(database)))
    assert counted(database) == sorted([*names, "far", "farther", *last])
