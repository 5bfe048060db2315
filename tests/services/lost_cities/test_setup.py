from collections import Counter

import pytest

from tests.services.lost_cities.support import Match, dealt, deck
from turnlog import LocalReferee
from turnlog_lost_cities import GAME


def revealed_cards(match):
    """Every card of round 1, found by discarding and drawing to its end."""
    cards = match.view("ann").hand + match.view("bob").hand
    while player := match.view().to_move:
        before = Counter(match.view(player).hand[1:])
        match.pass_turns(1)
        cards += (Counter(match.view(player).hand) - before).elements()
    return cards


@pytest.mark.parametrize("players", [["a"], ["a", "b", "c"]])
def test_it_takes_exactly_two_players(players):
    reply = LocalReferee(GAME).send("m", {"type": "create", "players": players})
    assert "is for 2 players" in reply.error.message


@pytest.mark.parametrize(
    ("sixth", "initials", "pile"), [(False, "YBWGR", 44), (True, "YBWGRP", 56)]
)
def test_each_colour_has_nine_numbers_and_three_investments(sixth, initials, pile):
    match = Match(rounds=1, sixth_colour=sixth)
    assert match.table.draw_pile == pile
    values = [*"III23456789", "10"]
    assert Counter(revealed_cards(match)) == Counter(c + v for c in initials for v in values)


def test_a_match_opens_on_an_empty_table_with_seat_0_to_move_and_three_rounds_to_play():
    view = Match().view()
    empty = {"yellow": [], "blue": [], "white": [], "green": [], "red": []}
    assert (view.to_move, view.table.round, view.table.rounds) == ("ann", 1, 3)
    assert (view.table.expeditions, view.table.discards) == ([empty, empty], empty)
    assert view.options == {"rounds": 3, "sixth_colour": False, "turn_limit": None}


def test_eight_cards_go_to_each_seat_and_only_their_owner_sees_them():
    match = dealt(ann="R4 G8 B2 YI B10 R5 G7 WI", bob="Y2 Y3 Y4 Y5 Y6 Y7 Y8 Y9")
    assert " ".join(match.view("ann").hand) == "YI B2 B10 WI G7 G8 R4 R5"
    assert " ".join(match.view("bob").hand) == "Y2 Y3 Y4 Y5 Y6 Y7 Y8 Y9"
    assert match.view().hand is None


def test_each_round_is_shuffled_anew():
    match = Match(turn_limit=1)
    hands = set()
    for _ in range(3):
        hands.add(tuple(match.view("ann").hand))
        match.pass_turns(1)
    assert len(hands) == 3


def test_a_seed_deals_the_same_cards_in_every_release():
    assert " ".join(Match(seed=1).view("ann").hand) == "WI W3 W7 W9 GI G5 G8 R6"


@pytest.mark.parametrize(
    ("decks", "cause"),
    [
        ([], "it has 0, and `rounds` is 1"),
        ([deck(), deck()], "it has 2, and `rounds` is 1"),
        ([deck()[:-1]], "lacks ['R10']"),
        ([[*deck(), "RI"]], "should not have ['RI']"),
        ([[*deck()[:-1], "P2"]], "lacks ['R10'] and should not have ['P2']"),
        ([["x" * 50] * 500], "should not have"),
        ([[5] * 60], "deal.decks"),
    ],
)
def test_a_deal_that_is_not_the_deck_is_refused_by_its_cause(decks, cause):
    error = Match(decks, rounds=1).created.error
    assert error.code == "malformed"
    assert cause in error.message
    assert len(error.message) < 400


@pytest.mark.parametrize(
    "options",
    [{"rounds": 0}, {"rounds": 51}, {"turn_limit": 0}, {"sixth_colour": 1}, {"sixth_color": True}],
)
def test_a_bad_option_is_refused_by_name(options):
    error = Match(**options).created.error
    assert error.code == "malformed"
    assert next(iter(options)) in error.message
