"""A game of Thebes run through the rules alone, which a test can arrange as it likes."""

import random

import msgspec
import pytest

from tests.support.bare_rules import BareRules
from turnlog.protocol import Refusal, View
from turnlog_thebes import GAME, TableView
from turnlog_thebes.bags import Tokens
from turnlog_thebes.cards import CARDS

RULES = GAME.rules[1]
NAMES = ["Ann", "Bob", "Cy", "Di"]


class BareGame(BareRules):
    rules = GAME.rules[1]

    def __init__(self, seats=2, seed=0, deal=None, **options):
        super().__init__(GAME.options(**options), seats, seed, deal)
        self.players = self.table.players

    @property
    def seen(self):
        """The table's view, as it arrives at a client."""
        return msgspec.json.decode(msgspec.json.encode(RULES.view(self.table)), type=TableView)

    @property
    def view(self):
        seat, names = self.table.to_move, NAMES[: len(self.players)]
        status, mover = ("finished", None) if seat is None else ("playing", names[seat])
        return View("thebes", "m", status, 1, names, mover, self.table.scores, [], self.seen)

    @property
    def moves(self):
        view = self.view
        return [GAME.notate(move, view) for move in self.legal()]

    def play(self, move):
        move = GAME.parse(move, self.view) if isinstance(move, str) else move
        return super().play(move)

    def refusal(self, move):
        before = self.seen
        with pytest.raises(Refusal) as refused:
            self.play(move)
        assert self.seen == before
        return refused.value

    def retire(self, seat):
        return self.apply(RULES.retire(self.table, self.piles, seat))

    def times(self, *times):
        """Sets the markers. On a shared week, the lower seat lies on top."""
        for player, time in zip(self.players, times, strict=True):
            player.time = time
        waiting = [seat for seat, time in enumerate(times) if time < self.table.track.end]
        self.table.order = sorted(waiting, key=times.__getitem__)
        return self

    def give(self, cards, seat=0):
        """Each card is named by the start of its id."""
        for card in cards.split():
            self.players[seat].gain(card_id(card))
        self.table.counted = None
        return self

    def found(self, site, *artifacts, seat=0, book=None, general=False):
        permissions = self.players[seat].permissions
        self.players[seat].dig_up(site, Tokens(artifacts, book, general, 0, 0))
        self.players[seat].permissions = permissions
        self.table.counted = None
        return self

    def show(self, cards):
        self.table.display = [card_id(card) for card in cards.split()]
        self.table.display += [None] * (4 - len(self.table.display))
        return self

    def stack(self, cards, discards="", reserve=None):
        """Replaces the draw pile, top first, and the discards. A reserve is kept unless given."""
        table, piles = self.table, self.piles
        piles.draw_pile = [card_id(card) for card in reversed(cards.split())]
        table.discards = [card_id(card) for card in discards.split()]
        if reserve is not None:
            cards = [card_id(card) for card in reserve.split()]
            piles.deal = msgspec.structs.replace(piles.deal, reserve=cards)
        table.draw_pile, table.reserve = len(piles.draw_pile), len(piles.deal.reserve)
        unseen = piles.draw_pile + piles.deal.reserve + table.discards
        table.researchers_in_piles = sum(card in CARDS for card in unseen)
        return self

    def random_turns(self, seed):
        """Plays to the end, giving each turn's seat, move and events."""
        pick = random.Random(seed).choice
        while (seat := self.table.to_move) is not None:
            move = pick(self.legal())
            yield seat, move, self.play(move)


def card_id(start):
    if start.startswith(("small_", "large_")):
        return start
    return next(card for card in CARDS if card.startswith(start))


def alone(place="warsaw", cards="", time=1, **settings):
    """Seat 0 at a place, with its rival so far ahead that every turn is seat 0's."""
    position = BareGame(**settings).times(time, 157).give(cards)
    position.players[0].place = place
    return position


def only(kind, events):
    (event,) = [event for event in events if isinstance(event, kind)]
    return event


def each(kind, events):
    return [event for event in events if isinstance(event, kind)]
