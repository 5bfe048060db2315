"""The cards. One is written as its colour's initial and its value, or `I`: `R5`, `G10`, `BI`."""

from functools import cache
from typing import Annotated, Literal, get_args

from msgspec import Meta

Colour = Literal["yellow", "blue", "white", "green", "red", "purple"]
Card = Annotated[str, Meta(extra_json_schema={"pattern": "^[YBWGRP]([2-9]|10|I)$"})]

SIX_COLOURS: tuple[Colour, ...] = get_args(Colour)
FIVE_COLOURS = SIX_COLOURS[:5]
HAND_SIZE = 8

# An investment counts as 0: it adds nothing to a sum, and sorts before every number.
INVESTMENT = 0
_VALUES_OF_A_COLOUR = (INVESTMENT, INVESTMENT, INVESTMENT, *range(2, 11))


def card_of(colour: Colour, value: int) -> Card:
    return f"{colour[0].upper()}{value or 'I'}"


@cache
def full_deck(colours: tuple[Colour, ...]) -> tuple[Card, ...]:
    """The deck before shuffling. Every seeded deal depends on this order."""
    return tuple(card_of(colour, value) for colour in colours for value in _VALUES_OF_A_COLOUR)


COLOUR: dict[Card, Colour] = {
    card_of(colour, value): colour for colour in SIX_COLOURS for value in _VALUES_OF_A_COLOUR
}
VALUE: dict[Card, int] = {
    card_of(colour, value): value for colour in SIX_COLOURS for value in _VALUES_OF_A_COLOUR
}
ORDER: dict[Card, int] = {card: place for place, card in enumerate(COLOUR)}

# Once a card is played, these can no longer join its expedition. No investment is below another.
BELOW: dict[Card, frozenset[Card]] = {
    card: frozenset(low for low in COLOUR if COLOUR[low] == colour and VALUE[low] < VALUE[card])
    for card, colour in COLOUR.items()
}


def may_follow(card: Card, expedition: list[Card]) -> bool:
    """Whether `card` may be added to an expedition of its colour."""
    return not expedition or card not in BELOW[expedition[-1]]


def spoken(card: Card) -> str:
    """`R5` as "red 5"."""
    return f"{COLOUR[card]} {VALUE[card] or 'investment'}"
