"""The strongest opponent: a small neural network, trained by self-play.

`knowledge` turns a seat's view into `rounds`, `features` describes the cards on offer, `policy`
rates them, and `choice` makes the move. benchmarks/tuning/lost_cities/ makes the weights.
"""

from collections.abc import Sequence

from turnlog import Dice, asks_for
from turnlog_lost_cities.messages import LostCitiesEvent, Turn
from turnlog_lost_cities.view import LostCitiesView


@asks_for("history")
def expert_bot(
    view: LostCitiesView,
    legal: Sequence[Turn],
    dice: Dice,
    *,
    history: Sequence[LostCitiesEvent],
) -> Turn:
    # Imported here, so that those who only referee the game never load NumPy.
    from turnlog_lost_cities.expert.choice import choose

    return choose(view, legal, history)
