"""Counts results in SQLite, with its position in the same transaction. It never looks for doubles.

With a second argument, it is killed in the middle of counting that many.
"""

import asyncio
import os
import signal
import sqlite3
import sys

from turnlog import Client


async def count(database, fatal):
    with database:
        database.execute("create table if not exists counted (match_id)")
        database.execute("create table if not exists position (partition primary key, id)")
    async with Client() as client:
        position = dict(database.execute("select * from position"))
        async for result in client.results("lost_cities", position):
            with database:
                database.execute("insert into counted values (?)", [result.record.match_id])
                if not (fatal := fatal - 1):
                    os.kill(os.getpid(), signal.SIGKILL)
                database.execute(
                    "replace into position values (?, ?)", [result.partition, result.id]
                )


if __name__ == "__main__":
    asyncio.run(count(sqlite3.connect(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))
