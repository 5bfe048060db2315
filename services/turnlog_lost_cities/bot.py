"""A sensible opponent. It picks the turn that leaves its expeditions with the best outlook."""

from collections.abc import Sequence
from functools import cache

from turnlog import Dice, best_of
from turnlog_lost_cities.cards import COLOUR, HAND_SIZE, VALUE, Card, Colour, card_of, may_follow
from turnlog_lost_cities.messages import Turn
from turnlog_lost_cities.scoring import EXPEDITION_COST
from turnlog_lost_cities.view import LostCitiesView

# Of the cards that it will draw, the part that comes in time to be played.
_TIMELY = 0.7
# A card in hand is worth less than one played, since it needs a turn and a place in the hand.
_HELD = 0.9
# What a discard pile's card must add to the outlook to beat an unknown one.
_WORTH_TAKING = 3.0
# From this turn on it takes a discard only after playing a card, so it cannot stall a round.
_PATIENCE = 60


class _Outlook:
    """A guess at each expedition's final score, from what one seat can see."""

    def __init__(self, view: LostCitiesView) -> None:
        assert view.seat is not None and view.hand is not None
        table = view.table
        self.hand = view.hand
        self.discards = table.discards
        self.mine, self.theirs = table.expeditions[view.seat], table.expeditions[1 - view.seat]
        self.turns_left = (table.draw_pile - 1) // 2
        self.luck = _TIMELY * self.turns_left / (table.draw_pile + HAND_SIZE)
        self.seen = set(self.hand).union(
            *self.mine.values(), *self.theirs.values(), *table.discards.values()
        )
        waiting = sum(self._awaits_a_turn(card) for card in self.hand)
        self.held = _HELD * min(1.0, self.turns_left / max(1, waiting))

    def _awaits_a_turn(self, card: Card) -> bool:
        expedition = self.mine[COLOUR[card]]
        return bool(expedition) and may_follow(card, expedition)

    def _of(self, colour: Colour, expedition: list[Card], hand: list[Card]) -> float:
        top = VALUE[expedition[-1]] if expedition else 0
        held = sum(VALUE[card] for card in hand if COLOUR[card] == colour and VALUE[card] > top)
        unseen = sum(n for n in range(max(2, top + 1), 11) if card_of(colour, n) not in self.seen)
        values = [VALUE[card] for card in expedition]
        profit = sum(values) + self.held * held + self.luck * unseen - EXPEDITION_COST
        if expedition:
            return profit * (1 + values.count(0))
        # It need never be begun; even so, high cards may yet make it pay.
        return max(profit, 0) + held * self.luck / 2

    def gain(self, action: str, card: Card) -> float:
        """What playing, discarding or taking this card does to the outlook."""
        colour, hand = COLOUR[card], list(self.hand)
        expedition = self.mine[colour]
        before = self._of(colour, expedition, hand)
        if action == "take":
            return self._of(colour, expedition, [*hand, card]) - before - _WORTH_TAKING
        hand.remove(card)
        if action == "play":
            return self._of(colour, [*expedition, card], hand) - before
        return self._of(colour, expedition, hand) - before - self._gift(card)

    def _gift(self, card: Card) -> float:
        """What the opponent could make of a discard."""
        expedition = self.theirs[COLOUR[card]]
        if not may_follow(card, expedition):
            return 0
        investments = sum(not VALUE[played] for played in expedition)
        return VALUE[card] * (1 + investments if expedition else 0.2) / 2


def sensible_bot(view: LostCitiesView, legal: Sequence[Turn], dice: Dice) -> Turn:
    outlook = _Outlook(view)
    gain = cache(outlook.gain)
    patient = view.table.turns_played < _PATIENCE

    def worth(turn: Turn) -> float:
        put_down = gain(turn.action, turn.card)
        if turn.draw == "deck":
            return put_down
        top = outlook.discards[turn.draw][-1]
        if turn.action == "play":
            blocked = COLOUR[turn.card] == turn.draw and VALUE[top] < VALUE[turn.card]
        else:
            blocked = not patient
        return float("-inf") if blocked else put_down + gain("take", top)

    return best_of(((worth(turn), turn) for turn in legal), dice)
