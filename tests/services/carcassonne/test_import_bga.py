import json

import pytest

from tests.services.carcassonne.foreign_files import (
    bga_log,
    bga_notes,
    bga_result,
    imported,
    last_view,
    move,
    note,
)
from tests.services.carcassonne.matches import BareGame
from tests.services.carcassonne.records import recorded_games
from tests.support.shared import shared_file
from turnlog import Replay, Unreadable
from turnlog_carcassonne.importers import bga
from turnlog_carcassonne.importers.bga_log import notifications
from turnlog_carcassonne.importers.bga_tiles import SPOT_OF_POS
from turnlog_carcassonne.tiles import FACES

# P0 scores a city of two tiles; P1 then draws the all-city tile, which fits nowhere.
MOVES = [move(0, "E", 0, -1, 2, ["city", 0]), move(1, "U", 1, 0, 1, ["road", 0], discarded="C")]
POINTS = note("winPoints", player_id=100, points=4, score="4")


def short_game(*more):
    return bga_log([*bga_notes(MOVES), POINTS, *more])


@pytest.fixture
def real_log():
    return json.loads(shared_file("records/native/bga_carcassonne.json").read_text())


def test_a_real_log_scores_96_to_70_and_is_marked_as_imported(real_log):
    result = imported(real_log)
    view = Replay(result.log).view()
    assert (result.scores, result.recorded_scores, result.difference) == ([96, 70], [96, 70], None)
    assert (view.status, view.winners, view.imported_from) == ("finished", ["Seat0"], "bga")


def test_the_spots_that_the_site_offered_are_the_ones_that_we_offer(real_log):
    foreign = bga.read(real_log)
    offers = [
        [spot["pos"] for spot in (args["args"] or {}).get("spots", [])]
        for kind, args in notifications(real_log)
        if kind == "gameStateChange" and args.get("id") == bga.PLACING_MEEPLE
    ]
    game = BareGame(deal=foreign.deal)
    for turn, offered in zip(foreign.moves, offers, strict=True):
        letter = game.table.in_hand.tile
        ours = game.table.landscape.free_spots((turn.x, turn.y), FACES[letter][turn.rotation])
        if not game.table.supply[game.table.to_move]:
            ours = ()
        assert {SPOT_OF_POS[letter, int(pos)] for pos in offered} == set(ours)
        game.play(turn)


def test_a_real_log_cut_anywhere_agrees_with_the_score_so_far(real_log):
    packets = real_log["data"]["data"]
    for cut in range(3, len(packets), 23):
        result = imported(packets[:cut])
        assert result.scores == result.recorded_scores
        assert Replay(result.log).view().status == "playing"


def test_recorded_games_with_discards_import_whether_or_not_the_log_lists_them():
    for game in recorded_games():
        if "discard" not in game["tags"]:
            continue
        notes = bga_notes(game["moves"], game["discarded_at_end"])
        end = bga_result(*({"score": str(score)} for score in game["final_scores"]))
        assert bga.read(bga_log([*notes, end])).deal.tiles == game["tile_order"]
        result = imported(bga_log([*(each for each in notes if each["type"] != "cantPlay"), end]))
        assert result.scores == result.recorded_scores == game["final_scores"]


def test_a_difference_from_the_recorded_score_is_reported():
    result = imported(short_game(note("winPoints", player_id="100", score=6)))
    assert result.difference == "The file records 6 to 0, but the rules give 4 to 0."


def test_a_discard_is_replayed():
    assert [tile["tile"] for tile in last_view(short_game()).table["discarded"]] == ["C"]


def test_the_same_packets_give_the_same_match_however_they_are_wrapped():
    packets = short_game()["data"]["data"]
    for number, packet in enumerate(packets):
        packet["data"][0]["uid"] = f"u{number}"
    twice = [packet for packet in packets for _ in range(2)]
    wrapped = [packets, {"data": packets}, {"status": 1, "data": {"logs": packets}}, twice]
    assert {imported(each).log.records[-1] for each in wrapped} == {
        imported(short_game()).log.records[-1]
    }


def test_a_tile_that_is_taken_back_counts_where_it_ends_up():
    again = bga_notes([move(1, "U", -1, 0, 1)])
    table = last_view(short_game(*again)).table
    assert [(tile["x"], tile["y"]) for tile in table["tiles"]] == [(0, 0), (0, -1), (-1, 0)]
    assert table["meeples"] == []


def test_a_conceded_game_ends_by_resignation_with_the_points_so_far():
    document = short_game(bga_result({"score": "0", "rank": 2}, {"score": "1", "rank": 1}))
    view = last_view(document)
    assert (view.reason, view.winners, view.scores) == ("resigned", ["P1"], [4, 0])
    assert imported(document).difference is None


def test_a_game_that_all_abandoned_stays_unfinished():
    assert last_view(short_game(bga_result({"rank": 1}, {"rank": 1}))).status == "playing"


TILE = {"player_id": 100, "type": 16, "x": 2, "y": 0, "ori": 2}


@pytest.mark.parametrize(
    ("more", "why"),
    [
        (note("playPartisan", pos=1, ptype="big"), "Inns & Cathedrals"),
        (note("playPartisan", pos=1, ptype="builder"), "Traders & Builders"),
        (note("moveDragon"), "The Princess & the Dragon"),
        (note("deck_size", deck_size="88"), "Inns & Cathedrals"),
        (note("playTile", **TILE | {"type": "31"}), "expansion .* tile type 31"),
        (note("playTile", **TILE | {"x": "east"}), "cannot be read.*`x`"),
        (note("playTile", **TILE | {"ori": 1}), "Move 3 breaks the rules.*west edge"),
        (note("playTile", **TILE | {"player_id": 101}), "Move 3 is made out of turn"),
        (note("playTile", **TILE | {"type": 22}), "2 of tile C"),
        (note("playPartisan", pos=2), "pos 2, which tile U does not have"),
        (note("playPartisan", pos=1, target="city"), "is a road"),
        (note("cantPlay", tile_id=50), "Tile V is discarded after move 2, but it fits"),
    ],
)
def test_a_log_that_we_cannot_use_is_refused_by_cause(more, why):
    with pytest.raises(Unreadable, match=why):
        imported(short_game(more))


def test_a_log_with_one_player_is_called_what_it_is():
    with pytest.raises(Unreadable, match="Board Game Arena log is of a game for 1 player"):
        imported(bga_log(bga_notes([move(0, "E", 0, -1, 2)])))
