"""What an expedition is worth."""

from collections.abc import Sequence

from turnlog_lost_cities.cards import INVESTMENT, VALUE, Card

EXPEDITION_COST = 20
LONG_EXPEDITION = 8
LONG_EXPEDITION_BONUS = 20


def expedition_score(cards: Sequence[Card]) -> int:
    if not cards:
        return 0
    values = [VALUE[card] for card in cards]
    multiplier = 1 + values.count(INVESTMENT)
    bonus = LONG_EXPEDITION_BONUS if len(cards) >= LONG_EXPEDITION else 0
    return (sum(values) - EXPEDITION_COST) * multiplier + bonus
