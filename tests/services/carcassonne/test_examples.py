import json

import pytest

from tests.services.carcassonne.examples import EXAMPLES
from tests.services.carcassonne.matches import BareGame, Match, stack
from tests.support.shared import shared_file
from turnlog_carcassonne.messages import Deal, Turn
from turnlog_carcassonne.scoring import final_scoring
from turnlog_carcassonne.surveyors import SCORING_TILES
from turnlog_carcassonne.tiles import KINDS

PLAIN = {"X1": [4, 0], "X2": [8, 4], "X3": [5, 0], "X4": [2, 0], "X5": [9, 0], "X6": [0, 0]}
SURVEYED = {
    "city_citizens_jury": {"X1": [4, 0], "X2": [8, 4]},
    "city_bad_neighbourhood": {"X1": [0, 0], "X2": [4, 0]},
    "city_siege": {"X1": [4, 0], "X2": [9, 4]},
    "city_wealth": {"X1": [7, 0], "X2": [11, 7]},
    "city_poverty": {"X1": [1, 0], "X2": [5, 1]},
    "city_privilege": {"X1": [5, 0], "X2": [5, 5]},
    "city_plague": {"X1": [2, 0], "X2": [4, 2]},
    "road_highway": {"X3": [5, 0], "X4": [5, 0]},
    "road_peasant_uprising": {"X3": [4, 0], "X4": [2, 0]},
    "road_street_fair": {"X3": [10, 0], "X4": [4, 0]},
    "road_poverty": {"X3": [2, 0], "X4": [-1, 0]},
    "road_wealth": {"X3": [8, 0], "X4": [5, 0]},
    "road_farmers_market": {"X3": [6, 0], "X4": [2, 0]},
    "road_citizens_jury": {"X3": [5, 5], "X4": [2, 0]},
    "monastery_hermit": {"X5": [6, 0]},
    "monastery_pilgrimage": {"X5": [14, 0]},
    "monastery_wealth": {"X5": [12, 0]},
    "monastery_poverty": {"X5": [6, 0]},
}


def played(example, **options):
    tiles, moves = EXAMPLES[example]
    match = Match(tiles, **options)
    return match, match.play(*moves)


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_scores_as_worked_out(example):
    assert played(example)[0].view.scores == PLAIN[example]


@pytest.mark.parametrize("tile", SCORING_TILES)
def test_a_scoring_tile_changes_the_examples_and_then_gives_way(tile):
    for example, scores in SURVEYED[tile].items():
        match, _ = played(example, active=[tile])
        assert match.view.scores == scores
        assert match.table["supply"] == [7, 7]
        assert [event["advances"] for event in match.all("scoring_tiles_turned")] == [0, 1]
        assert tile not in [pile["active"]["id"] for pile in match.table["scoring_tiles"]]


def test_completing_an_empty_city_pays_nobody_and_turns_no_scoring_tile():
    match, _ = played("X6", active=["city_wealth"])
    assert match.view.scores == [0, 0]
    assert match.table["scoring_tiles"][0]["active"]["id"] == "city_wealth"


@pytest.mark.parametrize("surveyors", ["off", "2"])
def test_final_scoring_pays_unfinished_features_and_farmers_whatever_the_scoring_tiles(surveyors):
    match, _ = played("X6")
    game = BareGame(deal=Deal(stack(EXAMPLES["X6"][0])), surveyors=surveyors)
    for record in match.referee.export("m").records[1:]:
        move = json.loads(record)["command"]
        game.play(Turn(move["x"], move["y"], move["rotation"], tuple(move["meeple"])))
    paid = [(e.feature, e.points, e.seats) for e in game.apply(final_scoring(game.table))]
    assert paid == [
        ("road", 3, [0]),
        ("city", 2, [1]),
        ("monastery", 4, [0]),
        ("field", 3, [0]),
        ("field", 3, [1]),
    ]
    assert game.table.scores == [10, 5]


def test_a_scoring_event_explains_itself():
    match, reply = played("X2", active=["city_plague"])
    assert match.all("feature_scored")[0] == {
        "type": "feature_scored",
        "feature": "city",
        "final": False,
        "tiles": [[0, -2], [0, -1], [0, 0]],
        "pennants": 1,
        "cities": 0,
        "meeples": [{"seat": 0, "x": 0, "y": -1, "feature": "city", "segment": 0}],
        "value": 8,
        "scoring_tile": "city_plague",
        "scoring_tile_name": "Plague",
        "points": 4,
        "seats": [0],
        "scores": [4, 0],
    }
    assert "City of 3 tiles and 1 pennant: 8, halved by Plague: 4 for Ann." in reply.text.sentences


@pytest.mark.parametrize(
    ("example", "active", "sentence"),
    [
        ("X3", [], "Road of 5 tiles: 5 for Ann, outnumbering Bob."),
        (
            "X3",
            ["road_citizens_jury"],
            "5, opened to all by Citizens' Jury: 5 each for Ann and Bob",
        ),
        ("X4", ["road_poverty"], "Road of 2 tiles: 2, lowered by Poverty: -1 for Ann."),
        ("X5", ["monastery_wealth"], "Monastery with 8 neighbours: 9, raised by Wealth: 12 for"),
    ],
)
def test_a_score_is_told_in_words(example, active, sentence):
    assert sentence in " ".join(played(example, active=active)[1].text.sentences)


def test_our_components_and_examples_match_the_specification():
    spec = json.loads(shared_file("rules/carcassonne.json").read_text())
    for tile in spec["base"]["tiles"]:
        assert (KINDS[tile["id"]].edges, list(KINDS[tile["id"]].copies)) == (
            tile["edges"],
            tile["copies"],
        )
    for example in spec["examples"]:
        match, _ = played(example["id"])
        keys = ("x", "y", "rotation", "meeple")
        ours = [json.loads(record)["command"] for record in match.referee.export("m").records[1:]]
        assert [[move[key] for key in keys] for move in ours] == [
            [move[key] for key in keys] for move in example["moves"]
        ]
        assert example.get("scores_with_active_tile", {}) == {
            tile: scores[example["id"]]
            for tile, scores in SURVEYED.items()
            if example["id"] in scores
        }
