from collections import Counter

import pytest

from tests.services.carcassonne.examples import EXAMPLES
from tests.services.carcassonne.matches import Match, turn
from turnlog_carcassonne.tiles import BASE_KINDS, STACK


def test_the_box_holds_what_it_should():
    tiles = [kind for kind in BASE_KINDS for _ in kind.copies]
    assert (len(tiles), len(STACK)) == (72, 71)
    assert Counter("".join(kind.edges for kind in tiles)) == {"C": 79, "R": 94, "F": 115}
    assert sum(city.pennants for kind in tiles for city in kind.cities) == 10
    assert sum(kind.monastery for kind in tiles) == 6


def test_the_first_view_has_the_start_tile_the_tile_in_hand_and_what_is_unseen():
    table = Match("E3").table
    assert table["tiles"] == [{"tile": "D", "copy": 0, "x": 0, "y": 0, "rotation": 0}]
    assert table["in_hand"] == {"tile": "E", "copy": 3, "illustration": "farmhouse"}
    assert table["open_squares"] == [
        {"x": 0, "y": -1, "rotations": [2]},
        {"x": 0, "y": 1, "rotations": [1, 2, 3]},
    ]
    assert (table["supply"], table["tiles_left"]) == ([7, 7], 70)
    assert (table["unseen"]["D"], table["unseen"]["E"], sum(table["unseen"].values())) == (3, 4, 70)


@pytest.mark.parametrize(
    ("move", "why"),
    [
        (turn(0, 0, 0), "There is already a tile at 0,0."),
        (turn(1, 1, 0), "1,1 touches no tile"),
        (turn(10**18, 0, 0), "touches no tile"),
        (turn(0, -1, 0), "its south edge is field, but the tile at 0,0 has city there"),
        (turn(1, 0, 3), "its west edge is city, but the tile at 0,0 has road there"),
        (turn(0, -1, 2, ["road", 0]), "Tile E has no road."),
        (turn(0, -1, 2, ["city", 1]), "Tile E has no city 1, only city 0."),
        (turn(0, -1, 2, ["city", -1]), "Tile E has no city -1"),
    ],
)
def test_a_refusal_says_why(move, why):
    error = Match("E").refusal(move)
    assert error.code == "illegal_move"
    assert why in error.message


@pytest.mark.parametrize(
    "move",
    [turn(0, -1, 4), turn(0, -1, 2, ["inn", 0]), turn("0", -1, 2), {**turn(0, -1, 2), "z": 1}],
)
def test_a_move_of_the_wrong_shape_is_malformed(move):
    assert Match("E").refusal(move).code == "malformed"


def test_a_refusal_names_whose_meeple_holds_the_feature():
    match = Match("U U U")
    match.play("1,0 r1 road")
    assert match.refusal("-1,0 r1 road").message == (
        "That road is already held by Ann's meeple at 1,0."
    )
    match.play("-1,0 r1")
    assert "your own meeple at 1,0" in match.refusal("2,0 r1 road").message


def test_a_field_is_held_through_another_field_of_the_new_tile():
    # Both sides of the new road meet the free field round the monastery at 2,1. Its southern
    # side also meets Ann's field, so the northern side is held too.
    match = Match("U U A E E U")
    match.play("1,0 r1", "2,0 r1", "2,1 r1", "2,2 r3", "1,2 r1 field")
    assert match.table["meeples"] == [{"seat": 0, "x": 1, "y": 2, "feature": "field", "segment": 0}]
    assert "Ann's meeple at 1,2" in match.refusal("1,1 r1 field north").message
    free = [move["meeple"] for move in match.ask("legal").legal if (move["x"], move["y"]) == (1, 1)]
    assert free == [None, ["road", 0]]


def test_legal_lists_each_different_placement_once_and_a_twin_rotation_is_accepted():
    match = Match("U")
    legal = match.ask("legal").legal
    assert {(move["x"], move["y"], move["rotation"]) for move in legal} == {
        (1, 0, 1),
        (-1, 0, 1),
        (0, 1, 1),
    }
    assert len(legal) == 3 * 4
    # Half a turn swaps the two fields: index 0 is now the northern one.
    match.play(turn(1, 0, 3, ["field", 0]))
    assert (match.table["tiles"][1]["rotation"], match.table["meeples"][0]["segment"]) == (1, 1)
    assert "Ann's" in match.refusal("2,0 field northwest").message
    match.play("2,0 field southwest")


def test_a_tile_that_fits_nowhere_is_discarded_and_the_same_player_draws_again():
    match = Match("E C B")
    reply = match.play("0,-1 r2")
    assert [(event["type"], event["seat"], event["tile"]) for event in reply.events[1:]] == [
        ("tile_drawn", 1, "C"),
        ("tile_discarded", 1, "C"),
        ("tile_drawn", 1, "B"),
    ]
    assert (match.view.to_move, match.table["tiles_left"]) == ("Bob", 68)
    assert [tile["tile"] for tile in match.table["discarded"]] == ["C"]


def test_a_loop_of_road_is_complete():
    match = Match("V V V V")
    match.play("0,1 r3 road", "1,1 r0", "1,2 r1", "0,2 r2")
    assert match.view.scores == [4, 0]


def test_a_tile_counts_once_though_a_road_starts_and_ends_on_it():
    match = Match("W V V V")
    match.play("0,1 r0 road east", "1,1 r0", "1,2 r1", "0,2 r2")
    assert match.view.scores == [4, 0]


def test_a_tied_majority_pays_each_in_full():
    match = Match("A A V V")
    match.play("1,0 r1 road", "0,1 r1 road", "-1,0 r3", "-1,1 r2")
    assert match.view.scores == [5, 5]


def test_with_no_meeple_left_none_is_offered_or_accepted():
    match = Match()
    while match.table["supply"][match.view.players.index(match.view.to_move)]:
        match.play(match.ask("legal").legal[-1])
    legal = match.ask("legal").legal
    assert [move for move in legal if move["meeple"]] == []
    spot = ["city" if match.table["in_hand"]["tile"] == "C" else "field", 0]
    assert "no meeple left" in match.refusal({**legal[0], "meeple": spot}).message


def test_the_early_editions_city_of_two_tiles_pays_two_and_larger_ones_do_not_change():
    tiles, moves = EXAMPLES["X2"]
    match = Match(tiles, two_tile_city=2)
    match.play(*moves)
    assert match.view.scores == [8, 2]


def test_bad_neighbourhood_leaves_nothing_of_a_two_point_city_and_takes_no_more():
    match = Match("E", active=["city_bad_neighbourhood"], two_tile_city=2)
    match.play("0,-1 r2 city")
    (scored,) = match.all("feature_scored")
    assert (scored["value"], scored["points"]) == (2, 0)


def test_who_resigns_leaves_their_meeples_and_passes_the_tile_on():
    match = Match("U B E A A", players=3)
    match.play("1,0 r1 road", "0,1", "0,-1 r2")
    reply = match.play({"type": "resign"})
    assert "A passes to Bob." in reply.text.sentences
    assert (match.view.to_move, match.table["in_hand"]["tile"]) == ("Bob", "A")
    assert [meeple["seat"] for meeple in match.table["meeples"]] == [0]
    match.play("2,0 r1", "-1,0 r3")
    assert (match.view.scores, match.view.to_move) == ([4, 0, 0], "Bob")
    end = match.referee.play_out("m", {"Bob": "random", "Cy": "random"})
    assert end.ranks[0] == 3


def test_resigning_out_of_turn_leaves_the_turn_where_it_is():
    match = Match("U B", players=3)
    match.send({"type": "resign"}, player="Bob").unwrap()
    assert match.view.to_move == "Ann"
    match.play("1,0 r1")
    assert match.view.to_move == "Cy"


def test_a_huge_number_gets_a_refusal_of_ordinary_length():
    for move in (turn(10**4000, 0, 0), turn(0, 1, 0, ["field", 10**4000])):
        error = Match("B").refusal(move)
        assert error.code == "illegal_move"
        assert len(error.message) < 200
