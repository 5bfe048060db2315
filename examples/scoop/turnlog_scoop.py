"""Scoop, a card game for two to four, made up for docs/adding-a-game.md."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct

import turnlog
from turnlog import Action, Chance, Dice, Event, Game, IllegalMove, Malformed, Rules, View

DECK = sorted([1, 2, 3, 4, 5, 6] * 4)
HELP = """Each player is dealt a hand from a deck of four each of 1 to 6.
On your turn, type the number of a card to add it to the pile. If the pile then adds up to a
multiple of 5, you scoop it, for a point a card. When the hands are empty, the most points win."""


class Options(Struct, forbid_unknown_fields=True):
    hand_size: Annotated[int, Meta(ge=1, le=6)] = 5


class Deal(Struct, forbid_unknown_fields=True):
    deck: list[int]


class Play(Action, tag="play", frozen=True):
    card: int


class Played(Event, tag="played", frozen=True):
    seat: int
    card: int


class Scooped(Event, tag="scooped", frozen=True):
    seat: int
    points: int


class Folded(Event, tag="folded", frozen=True):
    seat: int


class Table(Struct):
    """What everyone sees."""

    cards_left: list[int]
    scores: list[int]
    pile: list[int] = []
    to_move: int | None = 0


class Hidden(Struct):
    """The shuffled deck, and the places in it of each seat's cards and of those played."""

    deck: list[int]
    places: list[list[int]]
    played: list[int] = []


def set_up(options: Options, seats: int) -> Table:
    return Table(cards_left=[options.hand_size] * seats, scores=[0] * seats)


def hide(options: Options, seats: int, chance: Chance, deal: Deal | None) -> Hidden:
    if deal and sorted(deal.deck) != DECK:
        raise Malformed("The deck has four each of 1 to 6.")
    deck = deal.deck if deal else chance.shuffle("deck", DECK)
    dealt = options.hand_size * seats
    return Hidden(deck, [list(range(seat, dealt, seats)) for seat in range(seats)])


def hand(hidden: Hidden, seat: int) -> list[int]:
    return sorted(hidden.deck[place] for place in hidden.places[seat])


def legal(table: Table, hidden: Hidden, seat: int) -> list[Play]:
    return [Play(card) for card in sorted(set(hand(hidden, seat)))]


def decide(table: Table, hidden: Hidden, seat: int, move: Play) -> Iterator[Event]:
    if move.card not in hand(hidden, seat):
        raise IllegalMove(f"You hold no {move.card}.")
    yield Played(seat, move.card)
    if sum(table.pile) % 5 == 0:  # The pile has the card by now.
        yield Scooped(seat, len(table.pile))


def evolve(table: Table, event: Played | Scooped | Folded) -> None:
    match event:
        case Played(seat, card):
            table.pile.append(card)
            table.cards_left[seat] -= 1
        case Scooped(seat, points):
            table.scores[seat] += points
            table.pile.clear()
        case Folded(seat):
            table.cards_left[seat] = 0
    if event.seat == table.to_move:
        seats = len(table.scores)
        following = [(event.seat + step) % seats for step in range(1, seats + 1)]
        table.to_move = next((seat for seat in following if table.cards_left[seat]), None)


def follow(hidden: Hidden, table: Table, event: Event) -> None:
    if isinstance(event, Played):
        held = hidden.places[event.seat]
        hidden.played.append(next(place for place in held if hidden.deck[place] == event.card))
        held.remove(hidden.played[-1])


def twin(table: Table, hidden: Hidden, seat: int | None, dice: Dice) -> tuple[Deal, Deal] | None:
    """For the conformance suite: swaps two cards that `seat` has not seen."""
    seen = hidden.played if seat is None else hidden.played + hidden.places[seat]
    deck = list(hidden.deck)
    unseen = dice.shuffle(place for place in range(len(deck)) if place not in seen)
    for one, other in pairwise(unseen):
        if deck[one] != deck[other]:
            deck[one], deck[other] = deck[other], deck[one]
            return Deal(hidden.deck), Deal(deck)
    return None


def parse(text: str, view: View[Table, list[int]]) -> Play:
    if text.strip() not in map(str, DECK):
        raise Malformed("Type the number of a card, from 1 to 6.")
    return Play(int(text))


def sentence(event: Played | Scooped | Folded, names: Sequence[str]) -> str:
    match event:
        case Played(seat, card):
            return f"{names[seat]} plays a {card}."
        case Scooped(seat, points):
            return f"{names[seat]} scoops the pile for {points}."
    return ""


def board(view: View[Table, list[int]]) -> str:
    table = view.table
    seats = zip(view.players, table.scores, table.cards_left, strict=True)
    lines = [f"{name}: score {score}, holds {left}" for name, score, left in seats]
    lines.append(f"Pile: {' + '.join(map(str, table.pile)) or 'empty'}")
    if view.hand:
        lines.append(f"Your hand: {' '.join(map(str, view.hand))}")
    return "\n".join(lines)


def sensible_bot(view: View[Table, list[int]], moves: Sequence[Play], dice: Dice) -> Play:
    scoops = [move for move in moves if (sum(view.table.pile) + move.card) % 5 == 0]
    return dice.choice(scoops or moves)


RULES = Rules(
    set_up=set_up,
    hide=hide,
    start=lambda table, hidden: (),
    decide=decide,
    evolve=evolve,
    follow=follow,
    legal=legal,
    view=lambda table: table,
    hand=hand,
    retire=lambda table, hidden, seat: [Folded(seat)],
    twin=twin,
)

GAME = Game(
    name="scoop",
    title="Scoop",
    seats=range(2, 5),
    rules={1: RULES},
    options=Options,
    deal=Deal,
    moves=(Play,),
    events=(Played, Scooped, Folded),
    table_view=Table,
    hand_view=list[int],
    parse=parse,
    notate=lambda move, view: str(move.card),
    sentence=sentence,
    board=board,
    help=HELP,
    bots={"random": turnlog.random_bot, "sensible": sensible_bot},
)
