"""Games with expansions that JCloisterZone listed the moves of, and scored."""

from collections import Counter

import pytest

from tests.services.carcassonne.matches import BareGame
from tests.services.carcassonne.records import recorded_games
from turnlog_carcassonne.messages import Deal, TileDiscarded, TilesRanOut, Turn

MIXES = [["river"], ["abbot"], ["inns_and_cathedrals"], ["river", "abbot", "inns_and_cathedrals"]]


def check_choices(game, move):
    legal, at = game.legal(), (move["x"], move["y"], move["rotation"])
    assert (game.table.to_move, game.table.in_hand.tile) == (move["seat"], move["tile"])
    assert len(legal) == len(set(legal))
    assert len({(turn.x, turn.y, turn.rotation) for turn in legal}) == move["placements"]
    here = [turn for turn in legal if (turn.x, turn.y, turn.rotation) == at]
    spots = Counter(turn.figure for turn in here if turn.meeple)
    assert spots[None] == move["spots"]
    assert spots["large"] == move.get("spots_large", 0)
    assert spots["abbot"] == move.get("spots_abbot", 0)
    assert any(turn.recall for turn in here) == move.get("may_recall", False)
    spot = tuple(move["meeple"]) if move["meeple"] else None
    turn = Turn(*at, spot, move.get("figure"), move.get("recall", False))
    assert turn in here
    return turn


def check_game(record):
    deal = Deal(record["tile_order"])
    game = BareGame(record["players"], deal=deal, expansions=tuple(record["expansions"]))
    for move in record["moves"]:
        events = game.play(check_choices(game, move))
        view = game.table.view()
        for supply in ("supply", "supply_large", "supply_abbot"):
            assert getattr(view, supply) == move.get(supply)
        ended = [event.scores for event in events if isinstance(event, TilesRanOut)]
        assert (ended or [game.table.scores]) == [move["scores"]]
    discarded = [tile for move in record["moves"] for tile in move.get("discarded", ())]
    thrown = [event.tile for event in game.events if isinstance(event, TileDiscarded)]
    assert thrown == discarded + record["discarded_at_end"]
    for feature, points in record["final_scoring"].items():
        assert [getattr(each, feature) or 0 for each in view.final_points] == points
    assert (game.table.to_move, game.table.scores) == (None, record["final_scores"])


@pytest.mark.parametrize("mix", MIXES, ids="+".join)
def test_every_placement_spot_supply_and_score_agrees(mix):
    records = [
        game for game in recorded_games("carcassonne_expansions") if game["expansions"] == mix
    ]
    assert len(records) == 20
    for record in records:
        try:
            check_game(record)
        except Exception as error:
            error.add_note(f"in game {record['id']}")
            raise
