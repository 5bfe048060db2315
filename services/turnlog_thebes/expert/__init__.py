"""The expert: it forecasts the table after each move, and picks the best final lead.

`forecast` plays a move with average luck, `terms` measures the result, and `weights.json` says
what each measure is worth in points. `benchmarks/tuning/self_play.py` fits the weights.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files

from turnlog import Dice, best_of
from turnlog_thebes.expert.forecast import Forecast
from turnlog_thebes.expert.terms import Terms, holdings, rivalry, stakes
from turnlog_thebes.messages import Dig, Move
from turnlog_thebes.reading import odds_of
from turnlog_thebes.view_types import TableView, ThebesView

Weights = Mapping[str, Mapping[str, float]]
WEIGHTS: Weights = json.loads((files(__name__) / "weights.json").read_bytes())


def expert_bot(view: ThebesView, legal: Sequence[Move], dice: Dice) -> Move:
    return best_of(rate(view, legal, WEIGHTS), dice)


def rate(view: ThebesView, legal: Sequence[Move], weights: Weights) -> Iterator[tuple[float, Move]]:
    """The moves worth a thought, each with the lead that it promises."""
    table, now = view.table, Forecast.of(view.table)
    shares = stakes(table)

    def weigh(terms: Terms) -> float:
        return sum(
            share * sum([weights[group][name] * amount for name, amount in amounts.items()])
            for group, share, amounts in terms
        )

    # Most moves leave the rivals as they were.
    worth = cache(lambda *situation: weigh(holdings(*situation)))
    for move in legal:
        if not _wastes_a_week(move, table):
            then = now.after(move, table)
            lead = sum(
                share * worth(then.players[seat], then.bags, then.exhibitions)
                for seat, share in shares.items()
            )
            yield round(lead + weigh(rivalry(then, shares)), 6), move


def measure(view: ThebesView, move: Move) -> Terms:
    """All that `rate` weighs for a move."""
    then, shares = Forecast.of(view.table).after(move, view.table), stakes(view.table)
    for seat, stake in shares.items():
        for group, share, amounts in holdings(then.players[seat], then.bags, then.exhibitions):
            yield group, stake * share, amounts
    yield from rivalry(then, shares)


def _wastes_a_week(move: Move, table: TableView) -> bool:
    """A dig that draws no more than a shorter one."""
    if not isinstance(move, Dig) or move.weeks == 1:
        return False
    tokens = odds_of(move, table).tokens
    return tokens[move.weeks - 1] == tokens[move.weeks - 2]
