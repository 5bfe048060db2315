"""Deals afresh all that a seat has not seen."""

from collections import Counter
from collections.abc import Sequence

from turnlog import Chance, Event
from turnlog_lost_cities.cards import HAND_SIZE, ORDER, Card, full_deck
from turnlog_lost_cities.hidden import Hidden
from turnlog_lost_cities.messages import CardDiscarded, CardPlayed, CardTaken, RoundStarted
from turnlog_lost_cities.table import SEATS, Table


def sample(
    table: Table,
    history: Sequence[Event],
    seat: int | None,
    hand: list[Card] | None,
    chance: Chance,
) -> Hidden:
    known = _taken_and_kept(history)
    if seat is not None and hand is not None:
        known[seat] = hand
    unseen = Counter(full_deck(table.options.colours))
    for piles in (table.discards, *table.expeditions):
        unseen.subtract(card for pile in piles.values() for card in pile)
    unseen.subtract(card for cards in known for card in cards)

    hidden = Hidden(table.options, len(SEATS), chance, None)
    hidden.draw_pile = chance.shuffle("unseen", unseen.elements())
    for each, cards in enumerate(known):
        dealt = [hidden.draw_pile.pop() for _ in range(HAND_SIZE - len(cards))]
        hidden.hands[each] = sorted(cards + dealt, key=ORDER.__getitem__)
    return hidden


def _taken_and_kept(history: Sequence[Event]) -> list[list[Card]]:
    """By seat: the cards that everyone knows to be in its hand."""
    kept: list[list[Card]] = [[] for _ in SEATS]
    for event in history:
        if type(event) is CardTaken:
            kept[event.seat].append(event.card)
        elif type(event) is CardPlayed or type(event) is CardDiscarded:
            if event.card in kept[event.seat]:
                kept[event.seat].remove(event.card)
        elif type(event) is RoundStarted:
            kept = [[] for _ in SEATS]
    return kept
