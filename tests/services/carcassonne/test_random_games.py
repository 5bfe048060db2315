import pytest

from tests.services.carcassonne.flood_fill import FloodFill
from tests.services.carcassonne.matches import BareGame
from turnlog import IllegalMove
from turnlog_carcassonne.messages import TileDiscarded, TilesRanOut, Turn
from turnlog_carcassonne.surveyors import SCORING_TILES
from turnlog_carcassonne.tiles import FACES


def play_beside_flood_fill(seats, seed, surveyors):
    game = BareGame(seats, seed, surveyors=surveyors)
    table, slow = game.table, FloodFill(seats, game.piles.rings)
    while (seat := table.to_move) is not None:
        tile = table.in_hand
        if len(table.laid) % 24 == seed % 24:
            listed = [(move.x, move.y, move.rotation, move.meeple) for move in game.legal()]
            assert len(listed) == len(set(listed))
            assert set(listed) == slow.legal(seat, tile.tile)
        move = game.compact_move()
        events = game.play(move)
        slow.play(seat, tile.tile, tile.copy, move.x, move.y, move.rotation, move.meeple)

        assert table.supply == slow.supply()
        assert {(m.x, m.y, m.feature, m.segment): m.seat for m in table.meeples} == slow.meeples
        for event in events:
            if isinstance(event, TileDiscarded):
                assert not slow.legal(seat, event.tile)
            if isinstance(event, TilesRanOut):
                assert event.scores == slow.scores
                slow.finish()
        assert table.scores == slow.scores
    assert len(table.laid) + len(table.discarded) == 72
    return slow


@pytest.mark.parametrize("surveyors", ["off", "original", "2-543"])
@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_moves_scores_and_meeples_agree_with_a_flood_fill(seats, surveyors):
    for seed in range(2):
        play_beside_flood_fill(seats, seed + 10 * seats + len(surveyors), surveyors)


def test_every_scoring_tile_agrees_with_a_flood_fill():
    used = set()
    for seed in range(24):
        used |= play_beside_flood_fill(2 + seed % 4, seed, "2").used
    assert used == set(SCORING_TILES)


def test_every_move_that_is_not_listed_is_refused():
    game = BareGame(3, seed=5)
    while game.table.to_move is not None:
        if len(game.table.laid) % 6 == 0:
            legal, faces = set(game.legal()), FACES[game.table.in_hand.tile]
            for x, y in list(game.table.landscape.gaps):
                for face in faces[: faces[0].kind.orientations]:
                    for spot in (None, *face.spots):
                        if (move := Turn(x, y, face.rotation, spot)) not in legal:
                            with pytest.raises(IllegalMove):
                                game.play(move)
        game.play(game.compact_move())


def test_points_by_source_add_up_to_the_scores():
    game = BareGame(3, seed=2, surveyors="2")
    while game.table.to_move is not None:
        game.play(game.compact_move())
    view = game.table.view()
    totals = [
        sum(each.city + each.road + each.monastery + each.field for each in both)
        for both in zip(view.points, view.final_points, strict=True)
    ]
    assert totals == game.table.scores
    assert (view.unseen, view.tiles_left, view.in_hand) == ({}, 0, None)
