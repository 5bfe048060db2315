"""The turns open to a player. Bots spend most of their time here, so the work is done ahead."""

from functools import cache

from turnlog_lost_cities.cards import COLOUR, SIX_COLOURS, Card, Colour
from turnlog_lost_cities.hidden import Hidden
from turnlog_lost_cities.messages import Source, Turn
from turnlog_lost_cities.table import Table

_TurnsByCard = dict[Card, tuple[Turn, ...]]

# Turns are immutable and few, so each is built once and shared.
_turn = cache(Turn)


@cache
def _turns_by_card(open_piles: frozenset[Colour]) -> tuple[_TurnsByCard, _TurnsByCard]:
    """Each card's turns if it can only be discarded, and if it can be played as well."""
    sources: tuple[Source, ...] = ("deck", *(pile for pile in SIX_COLOURS if pile in open_piles))
    discard = {
        card: tuple(_turn("discard", card, source) for source in sources if source != colour)
        for card, colour in COLOUR.items()
    }
    play_or_discard = {
        card: tuple(_turn("play", card, source) for source in sources) + discard[card]
        for card in COLOUR
    }
    return discard, play_or_discard


def legal(table: Table, hidden: Hidden, seat: int) -> list[Turn]:
    discard, play_or_discard = _turns_by_card(table.open_piles)
    too_low = table.too_low[seat]
    turns: list[Turn] = []
    previous = None
    for card in hidden.hands[seat]:
        if card != previous:  # a second investment of a colour opens no new turn
            turns += discard[card] if card in too_low else play_or_discard[card]
            previous = card
    return turns
