import random

from turnlog.history import Writer, result_of
from turnlog.log import canonical

GAME = "lost_cities"
PLAYERS = ["ann", "Bob", "a/b c", "Åsa", "é'\"%_", "zed"]


def result(match_id, at, players="ann bob", ranks=(1, 2), game=GAME, **labels):
    players = players.split() if isinstance(players, str) else players
    end = {"type": "match_ended", "players": players, "ranks": ranks, "labels": labels}
    end |= {"scores": [0] * len(players), "winners": [], "reason": "completed", "secret": ""}
    record = {"game": game, "match_id": match_id, "at": at, "events": [end], "version": 9}
    record |= {"command_id": "c", "command": {}, "status": "finished"}
    return result_of(canonical(record | dict.fromkeys(("player", "to_move", "prev"))), None)


def season(count, seed=1):
    """Many end at the same moment, and two games share ids."""
    dice, found = random.Random(seed), []
    for number in range(count):
        players = dice.sample(PLAYERS, dice.randint(2, 4))
        places = [dice.randint(1, 3) for _ in players]
        ranks = [1 + sum(other < own for other in places) for own in places]
        name = ("m{}", "M-{}", "t.cup.1.{}.1")[number // 2 % 3].format(number // 2)
        labels = {"club": dice.choice("ns"), "rated": dice.choice(["yes", "yes", "no"])}
        game = (GAME, "thebes")[number % 2]
        found.append(result(name, dice.randint(1, 8), players, ranks, game, **labels))
    return found


def add(database, *results):
    with database.writing() as connection:
        Writer(connection).add(results)
        Writer(connection).rate()


async def pages(ask, field, **question):
    found, after = [], None
    while True:
        page = await ask(**question, after=after)
        found += getattr(page, field)
        if (after := page.next) is None:
            return found
