import pytest

from tests.services.carcassonne.matches import Match, turn

ABBOT = ["abbot"]
# Ann's first tile, at 0,1, is surrounded by the last of these. That is Bob's.
AROUND = "U0 U1 E0 E1 B1 B2 B3"
FILLING = ["1,0 r1", "-1,0 r1", "1,1 r1", "-1,1 r3", "0,2", "1,2", "-1,2"]


def test_only_the_abbot_stands_in_a_garden_and_only_there_or_in_a_monastery():
    match = Match("E2 B", expansions=ABBOT)
    assert "Only the abbot" in match.refusal(turn(0, 1, 2, ["garden", 0])).message
    assert "only in a monastery or a garden" in match.refusal("0,1 r2 city abbot").message
    assert "Say where the abbot goes" in match.refusal(turn(0, 1, 2) | {"figure": "abbot"}).message
    assert "Ann puts the abbot in the garden." in match.play("0,1 r2 garden").text.sentences
    assert (match.table["supply"], match.table["supply_abbot"]) == ([7, 7], [0, 1])


def test_a_bare_letter_in_a_deal_has_no_garden_while_another_copy_is_left():
    match = Match("H H H", expansions=ABBOT)
    assert "Tile H has no garden" in match.refusal("0,1 r1 garden").message
    match.play("0,1 r1", "0,2 r1")
    assert [event["copy"] for event in match.all("tile_drawn")] == [0, 2, 1]


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("0,1 r2 garden", "Gardens count only with the Abbot"),
        ("0,1 r2 abbot", "Gardens count only with the Abbot"),
        ("0,1 r2 recall", "no abbot on the map"),
        ("0,1 r2 city large", "played without the large meeple"),
    ],
)
def test_the_base_game_has_no_gardens_and_no_other_figures(move, why):
    assert why in Match("E2").refusal(move).message


def test_a_recall_scores_the_neighbours_with_the_new_tile_and_frees_the_abbot():
    match = Match("B U B", expansions=ABBOT)
    match.play("0,1 abbot")
    assert "no abbot on the map" in match.refusal("1,0 r1 recall").message
    match.play("1,0 r1")
    assert "already on the map" in match.refusal("0,2 abbot").message
    assert "not both" in match.refusal(turn(0, 2, 0, ["monastery", 0]) | {"recall": True}).message
    said = match.play("0,2 take my abbot back").text.sentences
    assert "Ann takes the abbot back. Unfinished monastery with 3 neighbours: 4 for Ann." in said
    assert (match.view.scores, match.table["supply_abbot"]) == ([4, 0], [1, 1])
    assert match.table["last_move"]["recall"] and not match.table["meeples"]


def test_the_abbot_is_not_recalled_by_the_tile_that_completes_its_post():
    match = Match("B0 U0 U1 U2 E0 E1 B1 B2 B3", expansions=ABBOT)
    match.play("0,1 abbot", *FILLING[:2], "2,0 r1", *FILLING[2:-1])
    assert "comes home anyway" in match.refusal("-1,2 recall").message
    recalls = {(move["x"], move["y"]) for move in match.ask("legal").legal if "recall" in move}
    assert recalls and (-1, 2) not in recalls


@pytest.mark.parametrize(
    ("first", "move", "points"),
    [("B0", "0,1 abbot", 12), ("B0", "0,1 monastery", 12), ("V3", "0,1 r0 garden", 9)],
)
def test_a_scoring_tile_changes_a_monastery_but_no_garden_and_both_turn_the_tiles(
    first, move, points
):
    filling = FILLING if first == "B0" else [*FILLING[:3], "-1,1 r3", "0,2 r2", *FILLING[5:]]
    around = AROUND if first == "B0" else "U0 U1 E0 A0 A1 B2 B3"
    match = Match(f"{first} {around}", active=["monastery_wealth"], expansions=ABBOT)
    match.play(move, *filling)
    assert match.view.scores == [points, 0]
    assert [event["advances"] for event in match.all("scoring_tiles_turned")] == [0, 1]


def test_a_recall_is_not_changed_by_a_scoring_tile_and_turns_none():
    match = Match("B U B", active=["monastery_wealth"], expansions=ABBOT)
    match.play("0,1 abbot", "1,0 r1", "0,2 recall")
    assert (match.view.scores, len(match.all("scoring_tiles_turned"))) == ([4, 0], 1)
