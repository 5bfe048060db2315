"""The turns open to a player."""

from functools import cache
from typing import NamedTuple

from turnlog_lost_cities.cards import COLOUR, VALUE, Card, Colour
from turnlog_lost_cities.hidden import Hidden
from turnlog_lost_cities.messages import Source, Turn
from turnlog_lost_cities.table import Table

# Turns are immutable and few, so each is built once and shared.
_turn = cache(Turn)


class _Choices(NamedTuple):
    colour: Colour
    plays: tuple[Turn, ...]
    discards: tuple[Turn, ...]


@cache
def _choices_by_card(piles: tuple[Colour, ...]) -> dict[Card, _Choices]:
    """What can be done with each card while just these discard piles hold cards."""
    sources: tuple[Source, ...] = ("deck", *piles)
    return {
        card: _Choices(
            colour,
            tuple(_turn("play", card, source) for source in sources),
            tuple(_turn("discard", card, source) for source in sources if source != colour),
        )
        for card, colour in COLOUR.items()
    }


def legal(table: Table, hidden: Hidden, seat: int) -> list[Turn]:
    choices = _choices_by_card(tuple([colour for colour, pile in table.discards.items() if pile]))
    expeditions = table.expeditions[seat]
    turns: list[Turn] = []
    previous = None
    for card in hidden.hands[seat]:
        if card == previous:  # a second investment of a colour opens no new turn
            continue
        previous = card
        colour, plays, discards = choices[card]
        expedition = expeditions[colour]
        # `may_follow`, written out: bots spend most of their time in this loop.
        if not expedition or VALUE[card] >= VALUE[expedition[-1]]:
            turns += plays
        turns += discards
    return turns
