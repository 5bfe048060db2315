"""What players and onlookers are shown. Lists by seat are in seat order."""

from msgspec import Struct

from turnlog import View
from turnlog_lost_cities.cards import Card, Colour
from turnlog_lost_cities.messages import PutDown, Source


class LastTurn(Struct, frozen=True, omit_defaults=True):
    """The round's latest turn. `taken` is the card, if it came from a discard pile."""

    seat: int
    action: PutDown
    card: Card
    draw: Source
    taken: Card | None = None


class PastRound(Struct, frozen=True):
    """A finished round's scores."""

    expedition_scores: list[dict[Colour, int]]
    scores: list[int]


class TableView(Struct):
    """The round in play, or the last round once the match is over.

    Each mapping has all the match's colours, in the board's order. Expeditions and discard piles
    list the card put down first, first. `expedition_scores` and `round_scores` are what the round
    would score if it ended now; the view's own `scores` count finished rounds only.
    """

    round: int
    rounds: int
    turns_played: int
    draw_pile: int
    expeditions: list[dict[Colour, list[Card]]]
    discards: dict[Colour, list[Card]]
    expedition_scores: list[dict[Colour, int]]
    round_scores: list[int]
    past_rounds: list[PastRound]
    last_turn: LastTurn | None


HandView = list[Card]
"""A seat's cards, sorted by colour and then by value."""

LostCitiesView = View[TableView, HandView]
