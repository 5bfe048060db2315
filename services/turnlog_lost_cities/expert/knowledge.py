"""What one seat knows of the round, from its view and the public events."""

from collections.abc import Iterable, Sequence

import numpy as np

from turnlog_lost_cities import messages
from turnlog_lost_cities.cards import HAND_SIZE, ORDER, Card, full_deck
from turnlog_lost_cities.expert.rounds import (
    COPIES,
    DECK,
    MOVER,
    OTHER,
    RANKS,
    Array,
    Rounds,
    Turns,
    grid_of,
)
from turnlog_lost_cities.view import LostCitiesView


class Knowledge:
    """`round` is one round that fits it, with the unseen cards in sorted order.

    `lead` is the seat's lead from earlier rounds if this one settles the match, and else None.
    """

    def __init__(self, view: LostCitiesView, history: Sequence[messages.LostCitiesEvent]) -> None:
        assert view.seat is not None and view.hand is not None
        table, seats = view.table, (view.seat, 1 - view.seat)
        self._hand, self._colours = view.hand, tuple(table.discards)
        lead = view.scores[seats[MOVER]] - view.scores[seats[OTHER]]
        self.lead = lead if table.round == table.rounds else None

        taken, discarded = _remembered(history)
        shown = taken[seats[OTHER]]
        played = np.array([self._grid(*table.expeditions[seat].values()) for seat in seats])
        piled = self._grid(*table.discards.values())
        unseen = COPIES[:, None] - played.sum(0) - piled - self._grid(view.hand, shown)
        self._shown = _codes(shown)
        self._unseen = np.repeat(np.arange(unseen.size), unseen.ravel().astype(int))[:, None]

        theirs, deck = self._deal_out(self._unseen)
        self.round = round = Rounds.dealt(np.array([_codes(view.hand), theirs]), deck, len(piled))
        round.played, round.piled = played, piled
        round.shown = np.array([self._grid(taken[seat]) for seat in seats])
        round.spurned = np.array([self._grid(discarded[seat]) for seat in seats])
        for colour, pile in enumerate(table.discards.values()):
            round.piles[colour, : len(pile)] = _codes(reversed(pile)) % RANKS
        drawn = len(full_deck(self._colours)) - 2 * HAND_SIZE - table.draw_pile
        round.takes[0] = table.turns_played - drawn
        if limit := view.options.get("turn_limit"):
            round.turns_allowed[0] = limit - table.turns_played

    def samples(self, count: int, rng: np.random.Generator) -> Rounds:
        """Rounds that the seat cannot tell from the true one."""
        rounds = self.round[np.zeros(count, int)]
        unseen = rng.permuted(np.tile(self._unseen, count), axis=0)
        rounds.hands[OTHER], rounds.deck = self._deal_out(unseen)
        return rounds

    def turn(self, turns: Turns) -> messages.Turn:
        """The first of them, as a move."""
        slot, plays, source = (part[0] for part in turns)
        draw: messages.Source = "deck" if source == DECK else self._colours[source]
        return messages.Turn("play" if plays else "discard", self._hand[slot], draw)

    def _deal_out(self, unseen: Array) -> tuple[Array, Array]:
        """The other hand and the deck."""
        cards = np.concatenate([np.tile(self._shown, unseen.shape[1]), unseen])
        return cards[:HAND_SIZE], cards[HAND_SIZE:]

    def _grid(self, *groups: Iterable[Card]) -> Array:
        return grid_of(_codes(card for group in groups for card in group), len(self._colours))


def _codes(cards: Iterable[Card]) -> Array:
    return np.array([ORDER[card] for card in cards], int)[:, None]


def _remembered(
    history: Sequence[messages.LostCitiesEvent],
) -> tuple[list[list[Card]], list[list[Card]]]:
    """By seat, in this round: the discards that it took and still holds, and all it discarded."""
    taken: list[list[Card]] = [[], []]
    discarded: list[list[Card]] = [[], []]
    for event in history:
        if isinstance(event, messages.RoundStarted):
            taken, discarded = [[], []], [[], []]
        elif isinstance(event, messages.CardTaken):
            taken[event.seat].append(event.card)
        elif isinstance(event, messages.CardPlayed | messages.CardDiscarded):
            if event.card in taken[event.seat]:
                taken[event.seat].remove(event.card)
            if isinstance(event, messages.CardDiscarded):
                discarded[event.seat].append(event.card)
    return taken, discarded
