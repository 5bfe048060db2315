"""Turns as people type them (`play r5 draw deck`) and as they click them."""

import re
from reprlib import repr as brief

from turnlog import Ambiguous, IllegalMove, Malformed, Step
from turnlog_lost_cities.cards import COLOUR, INVESTMENT, SIX_COLOURS, Card, card_of, spoken
from turnlog_lost_cities.messages import PutDown, Source, Turn
from turnlog_lost_cities.view import LostCitiesView

_BY_INITIAL = {colour[0]: colour for colour in SIX_COLOURS}
_COLOUR = "|".join([*SIX_COLOURS, *_BY_INITIAL])
_VALUE = "[0-9]{1,3}|investment|wager|handshake|invest|inv|i"

# Matched against the text without its spaces and punctuation.
_TURN = re.compile(
    "(?P<action>play|discard|p|d)(?:the|my|an?)?"
    f"(?:(?P<colour>{_COLOUR})(?P<value>{_VALUE})"
    f"|(?P<value_first>{_VALUE})(?:of)?(?P<colour_last>{_COLOUR}))"
    "(?:(?:and)?(?:then)?(?:draw|take|d)?(?:acard)?(?:from)?(?:the|a)?"
    f"(?:(?P<deck>deck|drawpile|d)|(?P<pile>{_COLOUR})(?P<top>{_VALUE})?(?:discard)?(?:pile)?))?"
)
_FILLER = re.compile(r"[\s,;:.!&/`'\"]+")


def parse(text: str, view: LostCitiesView) -> Turn:
    words = _TURN.fullmatch(_FILLER.sub("", text).lower())
    if words is None:
        raise Malformed(
            f"{brief(text)} is not a turn. Say what you put down and where you draw, "
            'such as "play r5 draw deck" or "discard bi draw green".'
        )
    action: PutDown = "play" if words["action"][0] == "p" else "discard"
    card = _card(words["colour"] or words["colour_last"], words["value"] or words["value_first"])
    if words["deck"]:
        return Turn(action, card, "deck")
    if not words["pile"]:
        return Turn(action, card, _only_source(action, card, view))
    pile = _BY_INITIAL[words["pile"][0]]
    if words["top"] and pile in view.table.discards:
        wanted = _card(pile, words["top"])
        if view.table.discards.get(pile, [])[-1:] != [wanted]:
            raise IllegalMove(f"{spoken(wanted).capitalize()} is not on top of the {pile} pile.")
    return Turn(action, card, pile)


def _card(colour: str, value: str) -> Card:
    if value.isdigit() and not 2 <= int(value) <= 10:
        raise Malformed(f"No card has the value {value}: use 2 to 10, or i for an investment.")
    return card_of(_BY_INITIAL[colour[0]], int(value) if value.isdigit() else INVESTMENT)


def _only_source(action: PutDown, card: Card, view: LostCitiesView) -> Source:
    """The draw may go unsaid only while there is no choice."""
    barred = COLOUR[card] if action == "discard" else None
    piles = [colour for colour, pile in view.table.discards.items() if pile and colour != barred]
    # A card that is not held is the first thing to mend, and the rules will say so.
    if piles and card in (view.hand or ()):
        draws = " or ".join(f'"draw {source}"' for source in ("deck", *piles))
        raise Ambiguous(f'Where do you draw? After "{action} {card}", add {draws}.')
    return "deck"


def notate(turn: Turn, view: LostCitiesView) -> str:
    return f"{turn.action} {turn.card} draw {turn.draw}"


def steps(turn: Turn, view: LostCitiesView) -> tuple[Step, Step, Step]:
    if turn.draw == "deck":
        source = f"Deck ({view.table.draw_pile} left)"
    else:
        source = f"Take {spoken(view.table.discards[turn.draw][-1])}"
    return (
        Step("Which card?", turn.card, spoken(turn.card).capitalize()),
        Step("Play it or discard it?", turn.action, turn.action.capitalize()),
        Step("Draw from where?", turn.draw, source),
    )
