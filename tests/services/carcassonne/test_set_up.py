import json

import pytest

from tests.services.carcassonne.matches import BareGame, Match, create, rings, stack
from turnlog_carcassonne.messages import FeatureScored, ScoringTilesTurned
from turnlog_carcassonne.surveyors import SCORING_TILES

ORIGINAL = {tile.id for tile in SCORING_TILES.values() if tile.set == 1}


def shown(match):
    return [
        [tile["id"] for tile in (pile["active"], pile["next"], *pile.get("rest", ())) if tile]
        for pile in match.table["scoring_tiles"]
    ]


@pytest.mark.parametrize(
    ("surveyors", "sizes", "box"),
    [
        ("original", [5, 4, 3], ORIGINAL),
        ("2", [4, 4, 4], set(SCORING_TILES)),
        ("2-543", [5, 4, 3], set(SCORING_TILES)),
    ],
)
def test_a_set_up_keeps_its_number_of_each_type_from_its_sets(surveyors, sizes, box):
    used = set()
    for seed in range(12):
        piles = shown(Match(surveyors=surveyors, open_piles=True, seed=seed))
        assert [len(set(pile)) for pile in piles] == sizes
        used.update(*piles)
    assert (len(ORIGINAL), len(SCORING_TILES), used) == (12, 18, box)


def test_only_the_active_and_next_scoring_tiles_are_public():
    match = Match("E", active=["city_plague"])
    dealt = rings("city_plague")
    assert shown(match) == [ring[:2] for ring in dealt.values()]
    public = json.dumps([match.events, match.table])
    assert [tile for ring in dealt.values() for tile in ring[2:] if tile in public] == []
    match.play("0,-1 r2 city")
    assert shown(match) == [ring[1:3] for ring in dealt.values()]


def test_the_rings_go_round_once_for_each_turn_that_scores():
    game = BareGame(5, seed=1, surveyors="original")
    advances = 0
    while game.table.to_move is not None:
        events = game.play(game.compact_move())
        scored = [event for event in events if isinstance(event, FeatureScored) and not event.final]
        for event in scored:
            ring = game.piles.rings[event.feature]
            assert event.scoring_tile == ring[advances % len(ring)]
        assert sum(isinstance(event, ScoringTilesTurned) for event in events) == bool(scored)
        advances += bool(scored)
    assert advances > 5


def test_tiles_that_are_left_out_never_come_and_a_ring_may_shrink_to_one():
    out = ["city_siege", "road_street_fair", "monastery_wealth", "monastery_hermit"]
    match = Match("E", surveyors="original", open_piles=True, leave_out=out)
    match.play("0,-1 r2 city")
    assert {tile for pile in shown(match) for tile in pile} == ORIGINAL - set(out)
    assert match.table["scoring_tiles"][2]["next"] is None


def test_a_bare_letter_gets_the_lowest_copy_that_is_not_named_elsewhere():
    match = Match("D D1 D")
    match.play("1,0 r0", "2,0 r0")
    assert [event["copy"] for event in match.all("tile_drawn")] == [2, 1, 3]


def with_rings(**changed):
    return {"tiles": stack(), "rings": rings() | changed}


@pytest.mark.parametrize(
    ("options", "deal", "why"),
    [
        ({"surveyors": "3"}, None, "surveyors"),
        ({"surveyor": "2"}, None, "surveyor"),
        ({"two_tile_city": 3}, None, "two_tile_city"),
        ({"open_piles": True}, None, "need surveyors"),
        ({"surveyors": "2", "leave_out": ["Siege"]}, None, "'Siege', which is no scoring tile"),
        ({"surveyors": "2", "leave_out": rings()["monastery"]}, None, "at least one monastery"),
        ({}, {"tiles": stack()[1:]}, "not 70"),
        ({}, {"tiles": ["C", *stack()[1:]]}, "2 of tile C and 0 of X"),
        ({}, {"tiles": ["Z", *stack()[1:]]}, "'Z' is no tile"),
        ({}, {"tiles": stack("D0")}, "D0 is the start tile"),
        ({}, {"tiles": stack("D4")}, "There is no D4"),
        ({}, {"tiles": stack("V2 V2")}, "V2 more than once"),
        ({}, {"tiles": stack(), "ring": {}}, "ring"),
        ({}, with_rings(), "surveyors is off"),
        ({"surveyors": "2"}, with_rings(city=["city_plague"] * 4), "4 different"),
        ({"surveyors": "2"}, with_rings(city=rings()["road"]), "'road_highway' cannot be"),
        ({"surveyors": "original"}, with_rings(city=["city_plague"]), "'city_plague' cannot be"),
    ],
)
def test_bad_options_and_deals_are_refused_by_cause(options, deal, why):
    error = create(options=options, deal=deal)[1].error
    assert error.code == "malformed"
    assert why in error.message


def test_a_scoring_tile_is_left_out_only_once():
    _, reply = create(options={"surveyors": "2", "leave_out": ["city_siege"] * 3000})
    assert reply.error.message == "leave_out names city_siege more than once."
