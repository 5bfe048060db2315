"""Bots for `turnlog arena`, which loads this file in processes of their own."""

import json
import os
import random
import sys
import threading

import msgspec

from turnlog import Position, asks_for


def careless(view, legal, dice):
    print("thinking aloud")
    return random.choice(legal)


@asks_for("history", "budget")
def spy(view, legal, dice, history, budget):
    assert Position.seen(view, history).legal() == legal
    seen = {"pid": os.getpid(), "match": view.match_id, "seat": view.seat, "argv": sys.argv}
    with open(os.environ["SPY_FILE"], "a") as file:
        print(json.dumps(seen | {"seconds": budget.seconds}), file=file)
    return legal[0]


def unreliable(view, legal, dice):
    match view.match_id, view.seat:
        case "deal-1", 0:
            raise KeyError("oops")
        case "deal-2", 0:
            return "pass"
        case "deal-3", 0:
            os._exit(1)
        case "deal-4", 0:
            threading.Event().wait()
    return legal[0]


def stuck(view, legal, dice):
    with open(os.environ["SPY_FILE"], "a") as file:
        print(os.getpid(), file=file)
    threading.Event().wait()


def staller(view, legal, dice):
    return max(legal, key=lambda turn: (turn.action == "discard", turn.draw != "deck"))


def in_json(view, legal, dice):
    return msgspec.to_builtins(careless(view, legal, dice))
