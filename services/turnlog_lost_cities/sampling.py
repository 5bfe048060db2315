"""Deals afresh all that a seat has not seen."""

from collections import Counter
from collections.abc import Sequence

from turnlog import Chance, Event
from turnlog_lost_cities.cards import HAND_SIZE, ORDER, Card, full_deck
from turnlog_lost_cities.hidden import Hidden
from turnlog_lost_cities.memory import remember
from turnlog_lost_cities.table import SEATS, Table


def sample(
    table: Table,
    history: Sequence[Event],
    seat: int | None,
    hand: list[Card] | None,
    chance: Chance,
) -> Hidden:
    known = remember(history).kept
    if seat is not None and hand is not None:
        known[seat] = hand
    unseen = Counter(full_deck(table.options.colours))
    unseen.subtract(table.face_up())
    unseen.subtract(card for cards in known for card in cards)

    hidden = Hidden(table.options, len(SEATS), chance, None)
    hidden.draw_pile = chance.shuffle("unseen", unseen.elements())
    for each, cards in enumerate(known):
        dealt = [hidden.draw_pile.pop() for _ in range(HAND_SIZE - len(cards))]
        hidden.hands[each] = sorted(cards + dealt, key=ORDER.__getitem__)
    return hidden
