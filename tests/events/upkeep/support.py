import asyncio

from tests.events.bus.support import GAME, TURNS, created, play
from tests.events.support import Table, finished
from tests.support import workers
from turnlog import verify
from turnlog.bus import Partition, read_record
from turnlog.match import match_handler
from turnlog_cli import main

HANDLERS = [match_handler(GAME)]
KEYS = Partition(GAME, 0)


def serving(stack, handlers=HANDLERS):
    return workers.serving(stack, *handlers)


async def resigned(client, match_id, turns=2, **fields):
    await created(client, match_id, **fields)
    await play(client, match_id, range(turns))
    (await client.send(GAME, match_id, {"type": "resign"}, player="bob")).unwrap()


def finished_log(match_id="far", players=("cy", "di"), **referee):
    """A match that was played on another server."""
    table = Table(GAME, match_id, **referee).create(players=list(players), options={"rounds": 1})
    return finished(table).log()


async def contents(client, *kinds):
    """Every key of those kinds, with its value."""
    redis, found = client.bus.redis, {}
    for kind in kinds or ("log:*", "view:*", "secret:*", "matches:*", "deadlines", "results"):
        async for key in redis.scan_iter(match=f"turnlog:{{*}}:{kind}"):
            match await redis.type(key):
                case b"string":
                    found[key.decode()] = await redis.get(key)
                case b"zset":
                    found[key.decode()] = await redis.zrange(key, 0, -1, withscores=True)
                case b"stream":
                    found[key.decode()] = await redis.xrange(key)
    return found


async def result_ids(client):
    """The matches in all results streams, each stream in its order."""
    streams = await contents(client, "results")
    entries = [entry for key in sorted(streams) for entry in streams[key]]
    return [read_record(fields[b"__data__"]).match_id for _, fields in entries]


async def cli(stack, capsys, *words):
    """Runs a command in this process. Gives its exit code, output and errors."""
    where = ("--redis-url", stack.url) if words[0] != "key" else ("--data", stack.settings.data)
    capsys.readouterr()
    code = await asyncio.to_thread(main, [*map(str, (*words, *where))])
    return code, *capsys.readouterr()


async def finish(client, match_id):
    """Plays on from where a match of `CREATE` stands, and checks its log."""
    records = await client.records(GAME, match_id)
    played = sum(record.command["type"] == "turn" for record in records)
    await play(client, match_id, range(played, TURNS))
    return verify(await client.export(GAME, match_id))
