"""What the mover can tell of each card that it might put down or take, as numbers of about 1.

Nothing here reads the other hand or the deck's order. Any change calls for new weights.
"""

import numpy as np

from turnlog_lost_cities.cards import HAND_SIZE
from turnlog_lost_cities.expert.rounds import (
    COPIES,
    EACH_RANK,
    MOVER,
    NO_CARD,
    OTHER,
    RANKS,
    VALUES,
    Array,
    Rounds,
    last_rank,
    score,
)
from turnlog_lost_cities.scoring import EXPEDITION_COST, LONG_EXPEDITION

# Multiplied by a grid, these give the cards, and the points, of lower rank than each cell.
_CARDS_BELOW = np.tri(RANKS, k=-1, dtype=np.float32)
_POINTS_BELOW = _CARDS_BELOW * VALUES
_WORTH_BEGINNING = 5


class Prospects:
    """One seat's expeditions, by colour, and the cards that could still join them."""

    def __init__(self, rounds: Rounds, seat: int, held: Array, unseen: Array) -> None:
        self.played = played = rounds.played[seat]
        self.last = last_rank(played)
        self.fits = fits = (self.last[:, None] <= EACH_RANK).astype(np.float32)
        self.held, self.unseen, self.piled = held * fits, unseen * fits, rounds.piled * fits
        self.spurned = rounds.spurned[seat] * fits
        self.on_top = rounds.piles[:, :2]

        self.length = played.sum(1)
        self.begun = self.length > 0
        self.stake = 1 + played[:, 0]
        self.in_hand = self.held.sum(1)
        self.to_come = self.unseen.sum(1)
        # The chance of drawing a given unseen card with a turn left to play it.
        draws = np.maximum(rounds.turns_left - 1, 0) / 2
        self.luck = (draws / (rounds.deck_size + HAND_SIZE)).astype(np.float32)
        self.sure_profit = VALUES @ (played + self.held) - EXPEDITION_COST
        self.likely_profit = self.sure_profit + self.luck * (VALUES @ self.unseen)
        self.promising = self.begun | (self.likely_profit > _WORTH_BEGINNING)

    def by_colour(self) -> list[Array]:
        fits = self.on_top >= self.last[:, None]
        worth = fits * VALUES[self.on_top] * self.stake[:, None]
        likely_length = self.length + self.in_hand + self.luck * self.to_come
        return [
            self.begun,
            self.stake - 1,
            self.length / 4,
            self.last / np.float32(5),
            score(self.played) / 30,
            self.in_hand / 2,
            self.held[:, 0],
            VALUES @ self.held / 12,
            self.to_come / 4,
            self.unseen[:, 0] / 2,
            self.luck * (VALUES @ self.unseen) / 8,
            self.piled.sum(1) / 2,
            VALUES @ self.piled / 8,
            self.spurned.sum(1) / 2,
            self.sure_profit / 15,
            self.likely_profit / 15,
            self.likely_profit * self.stake * self.begun / 30,
            np.clip(likely_length - LONG_EXPEDITION + 3, 0, 4) / 2,
            fits[:, 0],
            worth[:, 0] / 8,
            worth[:, 1] / 8,
        ]

    def overall(self, turns: Array) -> list[Array]:
        """How much the seat has to do, and whether its `turns` will be enough."""
        waiting = (self.in_hand * self.begun).sum(0)
        wanted = (self.in_hand * self.promising).sum(0)
        coming = self.luck * (self.to_come * self.promising).sum(0)
        return [
            self.begun.sum(0) / 3,
            (self.stake * self.begun).sum(0) / 6,
            waiting / 4,
            wanted / 4,
            coming / 4,
            np.tanh((turns - waiting) / 3),
            np.tanh((turns - wanted - coming) / 5),
            (self.piled.sum(1) * self.promising).sum(0) / 2,
        ]


class Features:
    """The cards on offer are the hand's, and then the top card of each discard pile."""

    def __init__(self, rounds: Rounds) -> None:
        self.rounds = rounds
        self.held = held = rounds.held(MOVER)
        shown = rounds.shown[OTHER]
        self.unseen = COPIES[:, None] - rounds.played.sum(0) - rounds.piled - held - shown
        self.mine = Prospects(rounds, MOVER, held, self.unseen)
        self.theirs = Prospects(rounds, OTHER, shown, self.unseen)
        self.my_turns = ((rounds.turns_left + 1) // 2).astype(np.float32)

        tops = np.arange(rounds.colours)[:, None] * RANKS + np.maximum(rounds.piles[:, 0], 0)
        codes = np.concatenate([rounds.hands[MOVER], tops])
        self.colour, self.rank = np.divmod(codes, RANKS)
        each = np.arange(len(rounds))
        # Where `take` finds each card in an array by colour, and in a grid.
        self._column, self._cell = self.colour * len(rounds) + each, codes * len(rounds) + each
        self.playable = self.rank >= self.mine.last.take(self._column)
        self.of_colours = stack([*self._by_colour(), *self._overall()])

    def of_cards(self) -> Array:
        """By feature, card on offer and round."""
        of_its_colour = self.of_colours.reshape(len(self.of_colours), -1).take(self._column, 1)
        return np.concatenate([stack(self._by_card()), of_its_colour])

    def _by_colour(self) -> list[Array]:
        has_pile = self.rounds.piles[:, 0] != NO_CARD
        return [*self.mine.by_colour(), *self.theirs.by_colour(), self.held.sum(1) / 2, has_pile]

    def _overall(self) -> list[Array]:
        rounds, left = self.rounds, self.rounds.turns_left
        of_no_use = self.held - np.maximum(self.mine.held, self.held * self.theirs.fits)
        return [
            *self.mine.overall(self.my_turns),
            *self.theirs.overall(left // 2),
            left / 22,
            np.minimum(left, 12) / 6,
            2 / (1 + left),
            left % 2,
            np.minimum(rounds.turns_allowed - left, 4) / 4,
            np.minimum(rounds.takes, 30) / 15,
            of_no_use.sum((0, 1)) / 2,
            (rounds.piles[:, 0] != NO_CARD).sum(0) / 3,
        ]

    def _by_card(self) -> list[Array]:
        mine, theirs, column = self.mine, self.theirs, self._column

        def below(table: Array, grid: Array) -> Array:
            return (table @ grid).take(self._cell)

        value, stake = VALUES[self.rank], mine.stake.take(column)
        worth = value * stake * self.playable
        suits_them = self.rank >= theirs.last.take(column)
        gift = value * theirs.stake.take(column) * suits_them
        # Playing a card gives up all the lower ones.
        held_skipped = below(_CARDS_BELOW, mine.held)
        held_lost = below(_POINTS_BELOW, mine.held)
        unseen_lost = below(_POINTS_BELOW, mine.unseen) * mine.luck
        # When turns run short, only the cards that are worth most get played.
        urgent = worth * mine.promising.take(column)
        worth_more = (urgent[:HAND_SIZE, None] > urgent).sum(0, dtype=np.float32)
        in_hand = np.arange(len(value))[:, None] < HAND_SIZE
        return [
            value / 5,
            self.rank == 0,
            ~in_hand,
            self.playable,
            worth / 10,
            suits_them,
            gift / 10,
            gift * theirs.begun.take(column) / 10,
            below(_CARDS_BELOW, theirs.unseen) / 3,
            held_skipped,
            held_lost * stake / 8,
            below(_CARDS_BELOW, mine.unseen) / 3,
            unseen_lost / 3,
            unseen_lost * stake / 5,
            below(_POINTS_BELOW, mine.piled) * stake / 8,
            (mine.likely_profit.take(column) - held_lost - unseen_lost) * self.playable / 15,
            np.tanh((self.my_turns - worth_more - 0.5) / 2),
            np.tanh((self.my_turns - mine.in_hand.take(column) + held_skipped) / 2),
        ]


def stack(features: list[Array]) -> Array:
    """As one array, each feature spread to the shape of the first."""
    stacked = np.empty((len(features), *features[0].shape), np.float32)
    for place, feature in enumerate(features):
        stacked[place] = feature
    return stacked
