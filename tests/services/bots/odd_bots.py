"""Bots that misbehave. They run in the service's child processes, and are installed there."""

import os
import pickle
import threading

from turnlog import asks_for, load_game
from turnlog_bots.runner import run_bot
from turnlog_lost_cities import Turn


def spy(view, legal, dice):
    with open(os.environ["SPY_FILE"], "ab") as file:
        pickle.dump((view, legal), file)
    return legal[0]


@asks_for("history", "budget")
def historian(view, legal, dice, history, budget):
    with open(os.environ["SPY_FILE"], "ab") as file:
        pickle.dump((history, budget.seconds), file)
    return legal[0]


BOTS = {
    "historian": historian,
    "spy": spy,
    "crash": lambda view, legal, dice: {}["-".join(view.hand)],
    "empty": lambda view, legal, dice: next(iter(())),
    "cheat": lambda view, legal, dice: Turn("play", "P2", "deck"),
    "stuck": lambda view, legal, dice: threading.Event().wait(),
    "dying": lambda view, legal, dice: os._exit(1),
}


def run_odd_bot(*arguments):
    load_game("lost_cities").bots.update(BOTS)
    return run_bot(*arguments)
