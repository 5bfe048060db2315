"""What one seat knows of the round, from its view and the public events."""

from collections.abc import Iterable, Sequence

import numpy as np

from turnlog_lost_cities import messages
from turnlog_lost_cities.cards import HAND_SIZE, ORDER, Card
from turnlog_lost_cities.expert.rounds import COPIES, NO_CARD, RANKS, Array, Rounds, grid_of
from turnlog_lost_cities.memory import remember
from turnlog_lost_cities.view import LostCitiesView


def known_round(view: LostCitiesView, history: Sequence[messages.LostCitiesEvent]) -> Rounds:
    """One round, with `NO_CARD` all through the other hand and the deck."""
    assert view.seat is not None and view.hand is not None
    table, seats, colours = view.table, (view.seat, 1 - view.seat), len(view.table.discards)

    def grid(*groups: Iterable[Card]) -> Array:
        return grid_of(_codes(card for group in groups for card in group), colours)

    hands = np.array([_codes(view.hand), np.full((HAND_SIZE, 1), NO_CARD)])
    round = Rounds.dealt(hands, np.full((table.draw_pile, 1), NO_CARD), colours)
    kept, discarded = remember(history)
    round.played = np.array([grid(*table.expeditions[seat].values()) for seat in seats])
    round.shown = np.array([grid(kept[seat]) for seat in seats])
    round.spurned = np.array([grid(discarded[seat]) for seat in seats])
    round.piled = grid(*table.discards.values())
    for colour, pile in enumerate(table.discards.values()):
        round.piles[colour, : len(pile)] = _codes(reversed(pile)) % RANKS
    drawn = colours * COPIES.sum() - hands.size - table.draw_pile
    round.takes[0] = table.turns_played - drawn
    if limit := view.options.get("turn_limit"):
        round.turns_allowed[0] = limit - table.turns_played
    return round


def _codes(cards: Iterable[Card]) -> Array:
    return np.array([ORDER[card] for card in cards], int)[:, None]
