"""The rules of Lost Cities, by Reiner Knizia: a turn, the end of a round, who starts the next."""

from collections.abc import Iterator
from reprlib import repr as brief

from turnlog import IllegalMove, Malformed, Rules
from turnlog_lost_cities import cards
from turnlog_lost_cities.hidden import Hidden, twin
from turnlog_lost_cities.legal import legal
from turnlog_lost_cities.messages import (
    CardDiscarded,
    CardDrawn,
    CardPlayed,
    CardTaken,
    LostCitiesEvent,
    RoundEnded,
    RoundStarted,
    Turn,
)
from turnlog_lost_cities.sampling import sample
from turnlog_lost_cities.table import SEATS, Table


def start(table: Table, hidden: Hidden) -> Iterator[LostCitiesEvent]:
    yield _next_round(table, first=0)


def decide(table: Table, hidden: Hidden, seat: int, turn: Turn) -> Iterator[LostCitiesEvent]:
    card, draw = turn.card, turn.draw
    if card not in hidden.hands[seat]:
        raise _not_in_hand(card)
    colour = cards.COLOUR[card]
    playing = turn.action == "play"
    if playing and not cards.may_follow(card, expedition := table.expeditions[seat][colour]):
        raise _cannot_follow(card, expedition[-1])
    if draw != "deck":
        if draw not in table.discards:
            raise IllegalMove(f"This match is played without {draw}.")
        if draw == colour and not playing:
            raise IllegalMove(
                f"You cannot draw from the {draw} pile in the turn you discard to it."
            )
        if not table.discards[draw]:
            raise IllegalMove(f"The {draw} discard pile is empty.")

    yield CardPlayed(seat, card) if playing else CardDiscarded(seat, card)
    yield CardDrawn(seat) if draw == "deck" else CardTaken(seat, table.discards[draw][-1])
    if not table.draw_pile or table.turns_played == table.options.turn_limit:
        yield from _end_round(table, last_to_move=seat)


def _end_round(table: Table, last_to_move: int) -> Iterator[LostCitiesEvent]:
    totals = [table.scores[seat] + table.round_scores[seat] for seat in SEATS]
    yield RoundEnded(
        round=table.round,
        reason="turn_limit" if table.draw_pile else "last_card",
        expedition_scores=[dict(scores) for scores in table.expedition_scores],
        scores=list(table.round_scores),
        totals=totals,
    )
    if table.round < table.options.rounds:
        level = totals[0] == totals[1]
        yield _next_round(table, first=1 - last_to_move if level else totals.index(max(totals)))


def _next_round(table: Table, first: int) -> RoundStarted:
    draw_pile = len(cards.full_deck(table.options.colours)) - cards.HAND_SIZE * len(SEATS)
    return RoundStarted(table.round + 1, first, draw_pile)


def _not_in_hand(card: cards.Card) -> IllegalMove | Malformed:
    if card not in cards.COLOUR:
        return Malformed(
            f"{brief(card)} is not a card. Write a colour's capital initial, "
            "then 2 to 10, or I for an investment: R5, G10, BI."
        )
    return IllegalMove(f"You hold no {cards.spoken(card)}.")


def _cannot_follow(card: cards.Card, last: cards.Card) -> IllegalMove:
    investing = cards.VALUE[card] == cards.INVESTMENT
    why = "investments go before any number" if investing else "an expedition only goes up"
    return IllegalMove(
        f"{cards.spoken(card).capitalize()} cannot follow {cards.spoken(last)}: {why}."
    )


RULES: Rules[Table, Hidden] = Rules(
    set_up=Table,
    hide=Hidden,
    start=start,
    decide=decide,
    evolve=Table.evolve,
    follow=Hidden.follow,
    legal=legal,
    view=Table.view,
    hand=Hidden.hand,
    twin=twin,
    sample=sample,
)
