import re

import pytest

from tests.services.lost_cities.support import dealt
from tests.support.shared import ROOT
from turnlog import Refusal
from turnlog_lost_cities import GAME, Turn
from turnlog_lost_cities.messages import RoundEnded


@pytest.fixture(scope="module")
def view():
    """Bob is to move, with blue 9 on the only discard pile."""
    match = dealt(ann="B9", bob="R5 B3")
    match.turns("discard B9 draw deck")
    return match.view("bob")


@pytest.mark.parametrize(
    ("text", "turn"),
    [
        ("  PLAY  R 5\tDRAW\nDeck ", "play R5 deck"),
        ("playr5drawdeck", "play R5 deck"),
        ("play red 10, draw from the deck.", "play R10 deck"),
        ("discard w wager and take w", "discard WI white"),
        ("play a red investment, take the blue 9", "play RI blue"),
        ("play the 5 of red & draw a card from the deck", "play R5 deck"),
        ("d 10r d", "discard R10 deck"),
        ('play red inv "draw deck"', "play RI deck"),
        ("p p2 p", "play P2 purple"),
        ("d b3 d d", "discard B3 deck"),
        ("discard b3", "discard B3 deck"),
    ],
)
def test_notation_forgives_case_spaces_and_filler(view, text, turn):
    assert GAME.parse(text, view) == Turn(*turn.split())


def test_the_documented_notation_means_what_the_docs_say(view):
    page = (ROOT / "docs/lost-cities.md").read_text()
    examples = re.findall(r"^\| `(.+)` \| `((?:play|discard) .+ draw \w+)`", page, re.MULTILINE)
    assert len(examples) == 6
    for typed, meant in examples:
        where = dealt().view("ann") if typed == "play r5" else view
        assert GAME.notate(GAME.parse(typed, where), where) == meant


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ("", "malformed", "is not a turn"),
        ("r5", "malformed", "play r5 draw deck"),
        ("play x5 draw deck", "malformed", "is not a turn"),
        ("play r5 draw", "malformed", "is not a turn"),
        ("play r5 draw deck twice", "malformed", "is not a turn"),
        ("play r11 draw deck", "malformed", "No card has the value 11"),
        ("play r0 draw deck", "malformed", "No card has the value 0"),
        ("play r5", "ambiguous", '"draw deck" or "draw blue"'),
        ("play r5 take b8", "illegal_move", "Blue 8 is not on top"),
    ],
)
def test_malformed_ambiguous_and_illegal_text_are_told_apart(view, text, code, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        GAME.parse(text, view)
    assert refused.value.code == code


def test_the_first_refusal_of_typed_text_gives_the_real_obstacle():
    match = dealt(ann="B9", bob="R5")
    match.turns("discard B9 draw deck")
    assert match.refusal("play r6").message == "You hold no red 6."
    assert match.refusal("play r5 take p8").message == "This match is played without purple."


def test_a_turn_is_clicked_as_card_action_and_draw(view):
    assert [(step.key, step.label) for step in GAME.steps(Turn("play", "R5", "blue"), view)] == [
        ("R5", "Red 5"),
        ("play", "Play"),
        ("blue", "Take blue 9"),
    ]


def test_an_expeditions_score_cannot_be_read_as_a_card():
    ended = RoundEnded(1, "last_card", [{"green": 5}, {"red": -5}], [5, -5], [5, -5])
    assert "(green +5)" in GAME.sentence(ended, ["ann", "bob"])


def test_each_event_has_a_sentence():
    match = dealt(ann="B9", bob="RI", turn_limit=2)
    moves = ["discard B9 draw deck", "play RI draw blue"]
    assert [s for move in moves for s in match.send(move, include=["text"]).text.sentences] == [
        "ann discards blue 9.",
        "ann draws from the deck.",
        "bob plays a red investment.",
        "bob takes blue 9 from the discard pile.",
        "Round 1 ends at the turn limit: ann scores 0 for a total of 0; "
        "bob scores -40 (red -40) for a total of -40.",
        "Round 2 is dealt, and ann starts.",
    ]


def test_the_board_shows_the_table_and_only_the_readers_hand():
    match = dealt(ann="RI R10 G2 G3 G4 G5 G6 G7", bob="B9", draws="W2 W3 W4", turn_limit=300)
    match.turns("play RI draw deck", "discard B9 draw deck", "play R10 draw deck")
    public = """\
Round 1 of 3, 41 in the deck, 3 of 300 turns played

ann: total 0, this round -20
  yellow -
  blue   -
  white  -
  green  -
  red    I 10  (-20)

bob (to move): total 0, this round 0
  yellow -
  blue   -
  white  -
  green  -
  red    -

Discards (top card last)
  blue   9"""
    assert GAME.board(match.view()) == public
    assert GAME.board(match.view("ann")) == f"{public}\n\nYour hand: W2 W4 G2 G3 G4 G5 G6 G7"
