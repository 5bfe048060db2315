"""Many rounds side by side, as arrays, so that the bot and its training see them alike.

The last axis of every array is the round. Where the first is the seat, 0 is whoever is to move.
A card's rank is 0 for an investment and 1 to 9 for the numbers, and its code is
`colour * RANKS + rank`. A *grid* counts cards by colour and rank.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnlog_lost_cities.scoring import EXPEDITION_COST, LONG_EXPEDITION, LONG_EXPEDITION_BONUS

Array = NDArray[Any]

VALUES = np.array([0, *range(2, 11)], np.float32)
COPIES = np.array([3, *[1] * 9], np.float32)
RANKS = len(VALUES)
EACH_RANK = np.arange(RANKS, dtype=np.int8)[:, None]
PILE_DEPTH = int(COPIES.sum())
NO_CARD = -1
DECK = -1
NO_LIMIT = 1_000_000

MOVER, OTHER = 0, 1


class Turns(NamedTuple):
    """One turn in each round."""

    slot: Array
    """Which card of the hand is put down."""
    plays: Array
    """Whether it is played, rather than discarded."""
    source: Array
    """The colour of the pile to draw from, or `DECK`."""


@dataclass
class Rounds:
    hands: Array
    """Codes, by seat and slot."""
    played: Array
    """A grid for each seat."""
    shown: Array
    """A grid for each seat: the discards that it took and still holds."""
    spurned: Array
    """A grid for each seat: all that it has discarded."""
    piles: Array
    """Ranks by colour, the top card first, and then `NO_CARD`."""
    piled: Array
    """The same cards, as a grid."""
    deck: Array
    """Codes. The top card is at `deck_size - 1`."""
    deck_size: Array
    turns_allowed: Array
    """What remains of the turn limit."""
    takes: Array
    """How many turns have drawn from a discard pile."""

    @classmethod
    def dealt(cls, hands: Array, deck: Array, colours: int) -> "Rounds":
        """Rounds with nothing on the table, and no turn limit."""
        count = hands.shape[-1]
        return cls(
            hands=hands,
            played=np.zeros((2, colours, RANKS, count), np.float32),
            shown=np.zeros((2, colours, RANKS, count), np.float32),
            spurned=np.zeros((2, colours, RANKS, count), np.float32),
            piles=np.full((colours, PILE_DEPTH, count), NO_CARD),
            piled=np.zeros((colours, RANKS, count), np.float32),
            deck=deck,
            deck_size=np.full(count, len(deck)),
            turns_allowed=np.full(count, NO_LIMIT),
            takes=np.zeros(count, int),
        )

    def __len__(self) -> int:
        return len(self.deck_size)

    def __getitem__(self, which: Array) -> "Rounds":
        """A copy of the rounds at these places."""
        return Rounds(**{name: array.take(which, -1) for name, array in vars(self).items()})

    def __setitem__(self, which: Array, rounds: "Rounds") -> None:
        for name, array in vars(self).items():
            array[..., which] = getattr(rounds, name)

    @property
    def colours(self) -> int:
        return len(self.piles)

    @property
    def turns_left(self) -> Array:
        """For both seats together, if neither takes a discard. 0 once the round is over."""
        return np.minimum(self.deck_size, self.turns_allowed)

    def held(self, seat: int) -> Array:
        return grid_of(self.hands[seat], self.colours)

    def margins(self) -> Array:
        """By colour, the mover's score less the other's."""
        return score(self.played[MOVER]) - score(self.played[OTHER])

    def play(self, turns: Turns) -> None:
        """Takes the turns, which must be legal, and passes the move."""
        self._put_down(turns)
        self._draw(turns)
        self.turns_allowed -= 1
        self.hands, self.played = self.hands[::-1], self.played[::-1]
        self.shown, self.spurned = self.shown[::-1], self.spurned[::-1]

    def _put_down(self, turns: Turns) -> None:
        each = np.arange(len(self))
        colour, rank = np.divmod(self.hands[MOVER, turns.slot, each], RANKS)
        self.shown[MOVER, colour, rank, each] -= self.shown[MOVER, colour, rank, each] > 0
        self.played[MOVER, colour, rank, each] += turns.plays

        colour, rank, each = colour[~turns.plays], rank[~turns.plays], each[~turns.plays]
        self.spurned[MOVER, colour, rank, each] += 1
        self.piled[colour, rank, each] += 1
        self.piles[colour, 1:, each] = self.piles[colour, :-1, each]
        self.piles[colour, 0, each] = rank

    def _draw(self, turns: Turns) -> None:
        each = np.flatnonzero(turns.source == DECK)
        self.deck_size[each] -= 1
        self.hands[MOVER, turns.slot[each], each] = self.deck[self.deck_size[each], each]

        each = np.flatnonzero(turns.source != DECK)
        colour = turns.source[each]
        rank = self.piles[colour, 0, each]
        self.hands[MOVER, turns.slot[each], each] = colour * RANKS + rank
        self.shown[MOVER, colour, rank, each] += 1
        self.piled[colour, rank, each] -= 1
        self.piles[colour, :-1, each] = self.piles[colour, 1:, each]
        self.piles[colour, -1, each] = NO_CARD
        self.takes[each] += 1


def grid_of(codes: Array, colours: int) -> Array:
    count = codes.shape[-1]
    places = codes * count + np.arange(count)
    cells = np.bincount(places.ravel(), minlength=colours * RANKS * count)
    return cells.reshape(colours, RANKS, count).astype(np.float32)


def score(played: Array) -> Array:
    """A grid's expeditions, by colour."""
    length = played.sum(1)
    profit = (VALUES @ played - EXPEDITION_COST) * (length > 0)
    bonus = np.float32(LONG_EXPEDITION_BONUS) * (length >= LONG_EXPEDITION)
    scores: Array = profit * (1 + played[:, 0]) + bonus
    return scores


def last_rank(played: Array) -> Array:
    """By colour, the rank of the last card on a grid's expedition, or 0."""
    ranks: Array = ((played > 0) * EACH_RANK).max(1)
    return ranks
