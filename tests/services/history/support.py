import random
from contextlib import closing, suppress

from tests.support.stack import eventually
from turnlog import LocalReferee, Unavailable
from turnlog.history import Database
from turnlog.match import match_handler
from turnlog.upkeep import Importer
from turnlog_history.projection import Projection

GAME = "lost_cities"
HANDLER = match_handler(GAME)


def creation(players=("ann", "bob"), **fields):
    return {"type": "create", "players": list(players), "options": {"rounds": 1}, **fields}


def ended_log(match_id, at, players=("ann", "bob"), **fields):
    """The first player wins."""
    referee = LocalReferee(GAME, seed=1, now=lambda: at)
    referee.send(match_id, creation(players, **fields)).unwrap()
    referee.send(match_id, {"type": "resign"}, player=players[1]).unwrap()
    return referee.export(match_id)


def season(count):
    """Not in the order in which they ended."""
    dice, players = random.Random(1), [f"p{n}" for n in range(9)]
    return [
        ended_log(f"m{n}", dice.randrange(1, 10**6), dice.sample(players, 2)) for n in range(count)
    ]


async def load(client, *logs):
    importer = Importer(client.bus)
    for log in logs:
        await importer.add(log, HANDLER)


async def play(client, match_id, loser="bob", create=True):
    if create:
        (await client.send(GAME, match_id, creation())).unwrap()
    if loser:
        (await client.send(GAME, match_id, {"type": "resign"}, player=loser)).unwrap()


async def catch_up(client):
    with closing(Database(client.bus.settings)) as database:
        database.prepare()
        projection = Projection(client.bus, database)
        while await projection.step():
            pass


async def match_ids(history):
    return sorted(each.match_id for each in (await history.results(limit=1000)).results)


async def holding(history, count):
    async def is_so():
        with suppress(Unavailable):
            return len(await match_ids(history)) >= count

    await eventually(is_so)
