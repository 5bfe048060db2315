"""What an expedition is worth."""

from collections.abc import Sequence

from turnlog_lost_cities.cards import INVESTMENT, VALUE, Card

EXPEDITION_COST = 20
LONG_EXPEDITION = 8
LONG_EXPEDITION_BONUS = 20


def expedition_score(cards: Sequence[Card]) -> int:
    """Each investment earns the profit, or bears the loss, once more."""
    values = [VALUE[card] for card in cards]
    profit = sum(values) - EXPEDITION_COST if values else 0
    score = profit + profit * values.count(INVESTMENT)
    if len(values) >= LONG_EXPEDITION:
        score += LONG_EXPEDITION_BONUS
    return score
