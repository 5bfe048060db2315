import pytest

from tests.services.carcassonne.foreign_files import (
    imported,
    jcloisterzone_save,
    last_view,
    message,
    move,
)
from tests.services.carcassonne.matches import NAMES
from tests.services.carcassonne.records import recorded_games
from tests.support.shared import shared_file
from turnlog import Replay, Unreadable
from turnlog.offline import read_foreign

MOVES = [move(0, "E", 0, -1, 2, ["city", 0]), move(1, "B", 0, 1, 0, ["monastery", 0])]


def test_a_real_save_stands_at_7_to_16_and_is_unfinished():
    result = read_foreign(shared_file("records/native/jcloisterzone_5.jcz").read_bytes())
    view = Replay(result.log).view()
    assert (view.players, view.scores, view.status) == (["David", "Wendy"], [7, 16], "playing")
    assert (view.imported_from, result.difference) == ("jcloisterzone", None)


def test_recorded_games_finish_though_a_save_does_not_list_discards():
    for game in recorded_games():
        if "discard" in game["tags"] or game["players"] > 3:
            result = imported(jcloisterzone_save(game["moves"], NAMES[: game["players"]]))
            assert result.scores == game["final_scores"]
            assert b'"match_ended"' in result.log.records[-1]


def test_the_early_editions_small_city_is_carried_over():
    assert last_view(jcloisterzone_save(MOVES)).scores == [4, 0]
    assert last_view(jcloisterzone_save(MOVES, rules={"tiny-city-scoring": "2"})).scores == [2, 0]


def test_older_pointers_and_second_edition_tiles_are_read():
    save = jcloisterzone_save(MOVES, sets={"basic:2": 1}, elements={"garden": True, "abbot": 0})
    save["replay"][0]["payload"]["tileId"] = "BA/CG"
    save["replay"][1]["payload"]["pointer"] = {"location": "S"}
    save["replay"][4]["payload"]["pointer"] = {"location": "CLOISTER"}
    view = last_view(save)
    assert (view.scores, view.table["meeples"][0]["feature"]) == ([4, 0], "monastery")


@pytest.mark.parametrize("spell", [str, float])
def test_numbers_may_be_spelled_in_other_ways(spell):
    elements, rules = {"small-follower": spell(7)}, {"tiny-city-scoring": spell(2)}
    save = jcloisterzone_save(MOVES, elements=elements, rules=rules)
    save["replay"][0]["payload"]["position"] = [spell(0), spell(-1)]
    assert last_view(save).scores == [2, 0]


def test_an_undone_meeple_is_not_placed():
    save = jcloisterzone_save(MOVES)
    save["replay"][2:2] = [message("UNDO"), message("PASS")]
    assert last_view(save).scores == [0, 0]


def test_a_turn_that_is_not_confirmed_leaves_its_tile_in_hand():
    save = jcloisterzone_save(MOVES)
    save["replay"].pop()
    view = last_view(save)
    assert (view.to_move, view.table["in_hand"]["tile"]) == ("Bob", "B")


def test_blank_and_repeated_names_become_different_players():
    save = jcloisterzone_save(MOVES, ["Grace", "Grace", None, "a\nb"])
    assert last_view(save).players == ["Grace", "Grace (2)", "Player 3", "a b"]


def test_a_name_is_the_same_whether_its_accents_are_composed_or_not():
    composed, apart = "Zo\u00eb", "Zoe\u0308"
    one, other = (imported(jcloisterzone_save(MOVES, [name, "Bob"])) for name in (composed, apart))
    assert (one.log.match_id, one.log.records) == (other.log.match_id, other.log.records)
    both = last_view(jcloisterzone_save(MOVES, [apart, composed]))
    assert both.players == [composed, f"{composed} (2)"]


@pytest.mark.parametrize(
    ("setup", "why"),
    [
        ({"sets": {"basic:1": 1, "traders-and-builders:1": 1}}, "Traders & Builders"),
        ({"sets": {"basic:2": 1, "river/2:2": 1}}, "The River II"),
        ({"sets": {"basic:1": 1, "ferries": 1}}, "expansion .*ferries"),
        ({"elements": {"abbot": 2}}, "2 abbots"),
        ({"elements": {"big-follower": 1}}, "large meeple without the tiles"),
        ({"sets": {"basic:1": 2}}, "72 base tiles"),
        ({"elements": {"small-follower": 8}}, "7 meeples"),
        ({"start": [{"tile": "BA/L"}]}, "starts with 'BA/L'"),
    ],
)
def test_a_set_up_that_we_lack_is_refused_by_name(setup, why):
    with pytest.raises(Unreadable, match=why):
        imported(jcloisterzone_save(MOVES, **setup))


@pytest.mark.parametrize(
    ("index", "change", "why"),
    [
        (0, {"rotation": "R45"}, "Move 1 has the rotation 'R45'"),
        (3, {"tileId": "BA/LR", "rotation": "R180"}, "Move 2 breaks the rules.*north edge"),
        (0, {"position": None}, "Move 1 cannot be read.*position"),
        (3, {"tileId": "TO/CccC+"}, "expansion .*TO/CccC"),
        (3, {"tileId": "IC/LRFR"}, "1 of tile ID .* base game's stack holds 0"),
        (1, {"pointer": {"feature": "Road", "location": "S"}}, "not one spot of tile E"),
        (1, {"meepleId": "0.mayor.1"}, "expansion .*mayor"),
        (1, {"meepleId": "0.big.1"}, "played without the large meeple"),
    ],
)
def test_a_move_that_we_cannot_use_is_refused_by_cause(index, change, why):
    save = jcloisterzone_save(MOVES)
    save["replay"][index]["payload"] |= change
    with pytest.raises(Unreadable, match=why):
        imported(save)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"appVersion": "4.6.1", "players": None, "slots": []}, "saved by JCloisterZone 4.6.1\\."),
        ({"appVersion": "dev-snapshot", "players": None, "slots": []}, "by JCloisterZone 4\\."),
        ({"replay": None}, "a set-up, not a game"),
        ({"players": None}, "names no players"),
        ({"players": []}, "JCloisterZone save is of a game for 0 players"),
        ({"players": [{"name": "Ann"}]}, "for 1 player. turnlog plays it with 2 to 5.$"),
        ({"players": [{}] * 6}, "for 6 players. turnlog plays it with 2 to 5"),
    ],
)
def test_a_file_that_is_no_game_of_ours_is_called_what_it_is(change, why):
    save = jcloisterzone_save(MOVES) | change
    with pytest.raises(Unreadable, match=why):
        imported({key: value for key, value in save.items() if value is not None})
