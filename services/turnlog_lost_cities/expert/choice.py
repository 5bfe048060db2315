"""From a seat's view to its turn."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from turnlog import Budget, Dice
from turnlog_lost_cities.expert import ending
from turnlog_lost_cities.expert.knowledge import Knowledge
from turnlog_lost_cities.expert.policy import best_turns, trained_network
from turnlog_lost_cities.messages import LostCitiesEvent, Turn
from turnlog_lost_cities.view import LostCitiesView

_THREADS = ThreadpoolController()


def choose(
    view: LostCitiesView, history: Sequence[LostCitiesEvent], dice: Dice, budget: Budget
) -> Turn:
    knowledge, network = Knowledge(view, history), trained_network()
    turns = None
    # On matrices this small, more threads would only spin on the other matches' cores.
    with _THREADS.limit(limits=1):
        if knowledge.round.turns_left[0] <= ending.TURNS:
            rng = np.random.default_rng(dice.below(1 << 32))
            turns = ending.best_by_play_outs(network, knowledge, rng, budget)
        return knowledge.turn(turns or best_turns(network, knowledge.round))
