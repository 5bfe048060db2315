"""All that lies face down: the hands, the draw pile and the decks of rounds to come."""

from bisect import insort
from collections import Counter
from copy import copy
from reprlib import repr as brief

from turnlog import Chance, Dice, Malformed
from turnlog_lost_cities import messages
from turnlog_lost_cities.cards import HAND_SIZE, ORDER, Card, full_deck
from turnlog_lost_cities.table import SEATS, Table

_place = ORDER.__getitem__


class Hidden:
    """Hands are kept sorted. The draw pile's top card is its last."""

    def __init__(
        self, options: messages.Options, seats: int, chance: Chance, deal: messages.Deal | None
    ) -> None:
        if deal is not None:
            _check_deal(deal, options)
        self._options, self._chance, self._deal = options, chance, deal
        self.hands: list[list[Card]] = [[] for _ in range(seats)]
        self.draw_pile: list[Card] = []
        self.taken: set[Card] = set()

    def __deepcopy__(self, memo: object) -> "Hidden":
        new = copy(self)
        new.taken = self.taken.copy()
        new.hands, new.draw_pile = [hand.copy() for hand in self.hands], self.draw_pile.copy()
        return new

    def deck(self, round: int) -> list[Card]:
        if self._deal is not None:
            return list(self._deal.decks[round - 1])
        return self._chance.shuffle(f"round-{round}", full_deck(self._options.colours))

    def hand(self, seat: int) -> list[Card]:
        return self.hands[seat]

    def follow(self, table: Table, event: messages.LostCitiesEvent) -> None:
        if type(event) is messages.CardDiscarded or type(event) is messages.CardPlayed:
            self.hands[event.seat].remove(event.card)
        elif type(event) is messages.CardDrawn:
            insort(self.hands[event.seat], self.draw_pile.pop(), key=_place)
        elif type(event) is messages.CardTaken:
            insort(self.hands[event.seat], event.card, key=_place)
            self.taken.add(event.card)
        elif type(event) is messages.RoundStarted:
            self._deal_out(self.deck(event.round))

    def _deal_out(self, deck: list[Card]) -> None:
        for seat in SEATS:
            self.hands[seat] = sorted(deck[:HAND_SIZE], key=_place)
            del deck[:HAND_SIZE]
        self.draw_pile = deck[::-1]
        self.taken = set()


def _check_deal(deal: messages.Deal, options: messages.Options) -> None:
    if len(deal.decks) != options.rounds:
        raise Malformed(
            f"The deal needs one deck for each round: it has {len(deal.decks)}, "
            f"and `rounds` is {options.rounds}."
        )
    whole = Counter(full_deck(options.colours))
    for round, deck in enumerate(deal.decks, 1):
        given = Counter(deck)
        faults = [
            f"{fault} {brief(list(cards.elements()))}"
            for fault, cards in (("lacks", whole - given), ("should not have", given - whole))
            if cards
        ]
        if faults:
            raise Malformed(
                f"Deck {round} of the deal is not the {whole.total()} cards of the game: "
                f"it {' and '.join(faults)}."
            )


def twin(
    table: Table, hidden: Hidden, seat: int | None, dice: Dice
) -> tuple[messages.Deal, messages.Deal] | None:
    """This deal, and one that `seat` cannot yet tell from it."""
    seen = hidden.taken.union(table.face_up())
    if seat is not None:
        seen.update(hidden.hands[seat])

    decks = [hidden.deck(round) for round in range(1, table.options.rounds + 1)]
    round = table.round
    if round < len(decks) and dice.below(4) == 0:
        round, seen = round + 1, set()
    deck = list(decks[round - 1])
    unseen = [place for place, card in enumerate(deck) if card not in seen]
    if len({deck[place] for place in unseen}) < 2:
        return None
    one = dice.choice(unseen)
    other = dice.choice([place for place in unseen if deck[place] != deck[one]])
    deck[one], deck[other] = deck[other], deck[one]
    return messages.Deal(decks), messages.Deal([*decks[: round - 1], deck, *decks[round:]])
