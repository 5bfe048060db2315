"""What is sent and logged in Lost Cities: options, the deal, the move and the events."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from turnlog import Action, Event
from turnlog_lost_cities.cards import FIVE_COLOURS, SIX_COLOURS, Card, Colour

PutDown = Literal["play", "discard"]
Source = Literal["deck", Colour]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """How a match is set up."""

    rounds: Annotated[
        int,
        Meta(ge=1, le=50, title="Rounds", description="The highest total over all rounds wins."),
    ] = 3
    sixth_colour: Annotated[
        bool, Meta(title="Sixth colour", description="Adds purple: 72 cards in place of 60.")
    ] = False
    turn_limit: Annotated[
        Annotated[int, Meta(ge=1, le=10_000)] | None,
        Meta(
            title="Turn limit",
            description="A house rule: a round is scored after this many turns, both players' "
            "counted together. Without it, a round need never end.",
        ),
    ] = None

    @property
    def colours(self) -> tuple[Colour, ...]:
        return SIX_COLOURS if self.sixth_colour else FIVE_COLOURS


class Deal(Struct, forbid_unknown_fields=True):
    """A whole deck for each round: seat 0's hand, seat 1's hand, then the cards as drawn."""

    decks: list[list[Card]]


class Turn(Action, tag="turn", frozen=True):
    """Play or discard a card, then draw from the deck or from a colour's discard pile."""

    action: PutDown
    card: Card
    draw: Source


class RoundStarted(Event, tag="round_started", frozen=True):
    """The table is cleared and new hands are dealt. Seat `first` begins."""

    round: int
    first: int
    draw_pile: int


class CardPlayed(Event, tag="card_played", frozen=True):
    """A card goes on the seat's expedition of its colour."""

    seat: int
    card: Card


class CardDiscarded(Event, tag="card_discarded", frozen=True):
    """A card goes on the discard pile of its colour."""

    seat: int
    card: Card


class CardDrawn(Event, tag="card_drawn", frozen=True):
    """The seat draws the deck's top card, unseen by the other, which ends the turn."""

    seat: int


class CardTaken(Event, tag="card_taken", frozen=True):
    """The seat takes the top card of a discard pile, which ends the turn."""

    seat: int
    card: Card


class RoundEnded(Event, tag="round_ended", frozen=True):
    """A round is scored. Lists are in seat order, and `totals` include this round."""

    round: int
    reason: Literal["last_card", "turn_limit"]
    expedition_scores: list[dict[Colour, int]]
    scores: list[int]
    totals: list[int]


LostCitiesEvent = RoundStarted | CardPlayed | CardDiscarded | CardDrawn | CardTaken | RoundEnded
