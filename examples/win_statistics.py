"""A FastStream service that keeps each player's wins in SQLite.

    python examples/win_statistics.py REDIS_URL DATABASE [GAME...]

The results streams are never trimmed, so it may start late. It saves its place in the same
transaction as each result, so after any crash each match is still counted once.
"""

import asyncio
import sqlite3
import sys

from faststream import FastStream
from faststream.redis import RedisBroker, RedisStreamMessage, StreamSub
from pydantic import BaseModel
from redis import Redis

url, database, *games = sys.argv[1:]
broker = RedisBroker(url, logger=None)
store = sqlite3.connect(database)
store.executescript("""
    CREATE TABLE IF NOT EXISTS places (stream TEXT PRIMARY KEY, entry_id TEXT);
    CREATE TABLE IF NOT EXISTS seats (
        game TEXT, match_id TEXT, player TEXT, score INTEGER, won INTEGER,
        PRIMARY KEY (game, match_id, player));
    CREATE VIEW IF NOT EXISTS standings AS
        SELECT game, player, count(*) AS played, sum(won) AS won, avg(score) AS mean_score
        FROM seats GROUP BY game, player;
""")


class Result(BaseModel):
    """The last record of a match. Its other fields are of no use here."""

    game: str
    match_id: str
    status: str
    events: list[dict]


def subscribe(stream):
    place = store.execute("SELECT entry_id FROM places WHERE stream = ?", [stream]).fetchone()

    @broker.subscriber(stream=StreamSub(stream, last_id=place[0] if place else "0-0"))
    async def count(result: Result, message: RedisStreamMessage):
        end = next(event for event in result.events if event["type"] == "match_ended")
        seats = zip(end["players"], end["scores"], strict=True)
        with store:
            for player, score in seats if result.status == "finished" else ():
                seat = result.game, result.match_id, player, score, player in end["winners"]
                store.execute("INSERT OR IGNORE INTO seats VALUES (?, ?, ?, ?, ?)", seat)
            entry_id = message.raw_message["message_ids"][0].decode()
            store.execute("REPLACE INTO places VALUES (?, ?)", [stream, entry_id])
        print(f"{result.game}/{result.match_id}: {result.status}", flush=True)


with Redis.from_url(url, decode_responses=True) as bus:
    partitions = bus.hgetall("turnlog:partitions")
for game in games or partitions.keys() - {"tournaments"}:
    for number in range(int(partitions.get(game, 1))):
        subscribe(f"turnlog:{{{game}:{number}}}:results")
asyncio.run(FastStream(broker).run())
