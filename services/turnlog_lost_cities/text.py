"""The game in words: a sentence for each event, a text board and the help."""

from collections.abc import Sequence

from turnlog_lost_cities import messages
from turnlog_lost_cities.cards import Card, spoken
from turnlog_lost_cities.table import SEATS
from turnlog_lost_cities.view import LostCitiesView

HELP = """\
Lost Cities, by Reiner Knizia, for two players.

Each colour has the numbers 2 to 10 and three investments. You hold 8 cards and
build one expedition in each colour. A turn has two steps:

1. Play a card on your expedition of its colour, or discard it on that colour's
   pile. Numbers must rise, and investments must come before any number.
2. Draw from the deck, or take the top card of a discard pile, but not of the
   pile you have just discarded to.

A round ends when the deck's last card is drawn. An expedition then scores its
numbers less 20, times 2, 3 or 4 with one, two or three investments, even if that
is a loss. With 8 or more cards it gains another 20. One never begun scores 0.
Whoever leads starts the next round, and the higher total after the last wins.

A card is its colour's initial (Yellow, Blue, White, Green, Red, or Purple in a
match with six) and its number, or I for an investment. Case and spaces do not
matter:

  play r5 draw deck
  discard bi draw green
  p g10 d      (short for: play g10 draw deck)"""


def sentence(event: messages.LostCitiesEvent, names: Sequence[str]) -> str:
    match event:
        case messages.RoundStarted():
            return f"Round {event.round} is dealt, and {names[event.first]} starts."
        case messages.CardPlayed():
            return f"{names[event.seat]} plays {_a(event.card)}."
        case messages.CardDiscarded():
            return f"{names[event.seat]} discards {_a(event.card)}."
        case messages.CardDrawn():
            return f"{names[event.seat]} draws from the deck."
        case messages.CardTaken():
            return f"{names[event.seat]} takes {_a(event.card)} from the discard pile."
        case messages.RoundEnded():
            how = " at the turn limit" if event.reason == "turn_limit" else ""
            scored = "; ".join(_scored(event, seat, names[seat]) for seat in SEATS)
            return f"Round {event.round} ends{how}: {scored}."


def _a(card: Card) -> str:
    return f"a {spoken(card)}" if card.endswith("I") else spoken(card)


def _scored(event: messages.RoundEnded, seat: int, name: str) -> str:
    scores = event.expedition_scores[seat]
    # Always with a sign, or "green 5" would read as a card.
    parts = ", ".join(f"{colour} {score:+}" for colour, score in scores.items() if score)
    detail = f" ({parts})" if parts else ""
    return f"{name} scores {event.scores[seat]}{detail} for a total of {event.totals[seat]}"


def board(view: LostCitiesView) -> str:
    """A block for each player and one for the discards, narrow enough for a phone."""
    table = view.table
    heading = f"Round {table.round} of {table.rounds}, {table.draw_pile} in the deck"
    if limit := view.options.get("turn_limit"):
        heading += f", {table.turns_played} of {limit} turns played"
    blocks = [[heading], *(_expeditions(view, seat) for seat in SEATS)]

    piles = [_row(colour, pile) for colour, pile in table.discards.items() if pile]
    blocks.append(["Discards (top card last)", *piles] if piles else ["No discards"])
    if view.hand is not None:
        blocks.append([f"Your hand: {' '.join(view.hand)}"])
    return "\n\n".join("\n".join(block) for block in blocks)


def _expeditions(view: LostCitiesView, seat: int) -> list[str]:
    table, name = view.table, view.players[seat]
    heading = f"{name}{' (to move)' if name == view.to_move else ''}: total {view.scores[seat]}"
    if len(table.past_rounds) > 1:
        heading += f" ({', '.join(str(past.scores[seat]) for past in table.past_rounds)})"
    if len(table.past_rounds) < table.round:
        heading += f", this round {table.round_scores[seat]}"
    scores = table.expedition_scores[seat]
    rows = [
        f"{_row(colour, cards)}  ({scores[colour]:+})" if cards else _row(colour, cards)
        for colour, cards in table.expeditions[seat].items()
    ]
    return [heading, *rows]


def _row(colour: str, cards: Sequence[Card]) -> str:
    return f"  {colour:<7}{' '.join(card[1:] for card in cards) or '-'}"
