import pytest

from tests.services.carcassonne.matches import BareGame, Match, create, stack
from turnlog_carcassonne.messages import Deal, Turn
from turnlog_carcassonne.scoring import final_scoring

INNS = ["inns_and_cathedrals"]
# A cathedral closed by the start tile's cap and three more, the last of them the wedge.
CATHEDRAL = ("IK E E IG", ["0,-1 city", "1,-1 r3", "-1,-1 r1", "0,-2 r2"])


def test_a_sixth_seat_needs_the_expansion():
    assert "A sixth needs inns_and_cathedrals" in create(6)[1].error.message
    assert "A sixth needs" in create(6, options={"expansions": ["river"]})[1].error.message
    assert Match(players=6, expansions=INNS).table["supply_large"] == [1] * 6


@pytest.mark.parametrize(
    ("claim", "close", "points"),
    [
        ("1,0 r0 road west", "-1,0 r3", 6),
        ("1,0 r0 road east", "2,0 r1", 4),
        ("1,0 r0 road south", "1,1 r2", 2),
    ],
)
def test_the_junctions_inn_serves_its_east_and_west_roads(claim, close, points):
    match = Match("IC A", expansions=INNS)
    match.play(claim, close)
    assert match.view.scores == [points, 0]


@pytest.mark.parametrize(
    ("active", "points"),
    [
        ("road_highway", 10),
        ("road_street_fair", 12),
        ("road_poverty", 3),
        ("road_farmers_market", 7),
    ],
)
def test_scoring_tiles_act_on_a_road_after_its_inn(active, points):
    match = Match("IC A", active=[active], expansions=INNS)
    match.play("1,0 r0 road west", "-1,0 r3")
    assert match.view.scores == [points, 0]


def test_highway_is_still_five_without_an_inn_and_says_both():
    match = Match("IC A", active=["road_highway"], expansions=INNS)
    effect = match.table["scoring_tiles"][1]["active"]["effect"]
    assert effect == "5 points, whatever its size; 10 with an inn"
    match.play("1,0 r0 road south", "1,1 r2")
    assert match.view.scores == [5, 0]


@pytest.mark.parametrize(
    ("active", "said"),
    [
        ([], "15"),
        (["city_bad_neighbourhood"], "15, lowered by Bad Neighbourhood: 6"),
        (["city_plague"], "15, halved by Plague: 8"),
        (["city_privilege"], "15, replaced by City Privilege: 5"),
    ],
)
def test_scoring_tiles_act_on_a_city_after_its_cathedral(active, said):
    tiles, moves = CATHEDRAL
    sentences = Match(tiles, active=active, expansions=INNS).play(*moves).text.sentences
    assert f"City of 5 tiles, with a cathedral: {said} for Ann." in sentences


def test_unfinished_an_inn_or_a_cathedral_pays_nothing():
    game = BareGame(deal=Deal(stack("IK IB", INNS)), expansions=tuple(INNS))
    game.play(Turn(0, -1, 0, ("city", 0)))
    game.play(Turn(1, 0, 0, ("road", 0)))
    scored = game.apply(final_scoring(game.table))
    assert [(each.building, each.points) for each in scored] == [("inn", 0), ("cathedral", 0)]


def test_the_large_meeple_wins_a_majority_without_doubling_the_points():
    match = Match("G B U E N", expansions=INNS)
    said = match.play(
        "0,-1 r1 big city", "1,-1", "1,0 r1", "1,-2 r3 city", "0,-2 r1"
    ).text.sentences
    assert "City of 4 tiles: 8 for Ann, outnumbering Bob (a large meeple counts as two)." in said
    assert (match.table["supply"], match.table["supply_large"]) == ([7, 7], [1, 1])


def test_the_field_among_four_caps_can_be_farmed_in_any_rotation():
    match = Match("IH", expansions=[*INNS, "abbot"])
    match.play("0,-1 r3 field")
    assert match.table["meeples"] == [
        {"seat": 0, "x": 0, "y": -1, "feature": "field", "segment": 0}
    ]
