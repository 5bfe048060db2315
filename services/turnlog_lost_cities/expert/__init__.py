"""The strongest opponent: a network trained by self-play, and play-outs as a round ends.

`knowledge` turns a seat's view into `rounds`, `features` describes the cards on offer, `policy`
rates them, and `ending` tries the best turns out. benchmarks/tuning/lost_cities/ makes the
weights.
"""

from collections.abc import Sequence

from turnlog import Budget, Dice, asks_for
from turnlog_lost_cities.messages import LostCitiesEvent, Turn
from turnlog_lost_cities.view import LostCitiesView


@asks_for("history", "budget")
def expert_bot(
    view: LostCitiesView,
    legal: Sequence[Turn],
    dice: Dice,
    *,
    history: Sequence[LostCitiesEvent],
    budget: Budget,
) -> Turn:
    # Imported here, so that those who only referee the game never load NumPy.
    from turnlog_lost_cities.expert.choice import choose

    return choose(view, history, dice, budget)
