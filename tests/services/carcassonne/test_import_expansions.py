"""JCloisterZone's saves with the River, the Abbot and Inns & Cathedrals."""

import pytest

from tests.services.carcassonne.foreign_files import imported, jcloisterzone_save, last_view, move
from tests.services.carcassonne.matches import NAMES
from tests.services.carcassonne.records import recorded_games
from turnlog import Unreadable

RIVER, INNS = ["river"], ["inns_and_cathedrals"]


def river(*placements):
    rows = (each.split() for each in placements)
    return [move(n % 2, tile, *map(int, at)) for n, (tile, *at) in enumerate(rows)]


def test_recorded_games_come_in_with_their_scores():
    games = recorded_games("carcassonne_expansions")
    for game in [each for n, each in enumerate(games) if n % 4 == 0 or "discard" in each["tags"]]:
        save = jcloisterzone_save(game["moves"], NAMES[: game["players"]], game["expansions"])
        view = last_view(save)
        assert (view.status, view.scores) == ("finished", game["final_scores"])
        assert view.options["expansions"] == game["expansions"]


def test_their_spring_flows_east_so_the_map_is_turned():
    save = jcloisterzone_save([], expansions=RIVER)
    for tile, rotation, position in (("RI.1/IFI", "R0", [1, 0]), ("RI.1/II", "R0", [2, 0])):
        payload = {"tileId": tile, "rotation": rotation, "position": position}
        save["replay"] += [{"type": "PLACE_TILE", "payload": payload}, {"type": "COMMIT"}]
    table = last_view(save).table
    laid = [(tile["tile"], tile["x"], tile["y"], tile["rotation"]) for tile in table["tiles"]]
    assert laid == [("RA", 0, 0, 0), ("RD", 0, 1, 0), ("RG", 0, 2, 0)]
    assert table["in_hand"]["tile"].startswith("R") and table["unseen"]["RL"] == 1


def test_a_river_that_was_blocked_is_worked_out():
    moves = river(
        "RC 0 1 1",
        "RD 0 2 0",
        "RG 0 3 0",
        "RH -1 3 2",
        "RJ -2 3 3",
        "RB -2 2 3",
        "RE -2 1 3",
        "B 0 -1 0",
    )
    table = last_view(jcloisterzone_save(moves, expansions=RIVER)).table
    assert [tile["tile"] for tile in table["discarded"]] == ["RF", "RI", "RK", "RL"]


def test_a_river_tile_that_only_they_would_discard_is_named():
    with pytest.raises(Unreadable, match=r"without RB .* refuses some bends"):
        imported(jcloisterzone_save(river("RD 0 1 0", "RL 0 2 0"), expansions=RIVER))


def test_their_extra_start_tile_is_named():
    game = recorded_games("carcassonne_expansions")[0]
    save = jcloisterzone_save([*game["moves"], move(0, "D", 50, 50, 0)], expansions=RIVER)
    with pytest.raises(Unreadable, match=r"shuffles the ordinary start tile in.* a fourth D"):
        imported(save)


def test_a_road_that_only_our_rules_give_an_inn_is_named():
    west = [move(0, "IC", 1, 0, 0, ["road", 2]), move(1, "A", -1, 0, 3)]
    with pytest.raises(Unreadable, match=r"a road at move 2 .* only its east road"):
        imported(jcloisterzone_save(west, expansions=INNS))
    east = [move(0, "IC", 1, 0, 0, ["road", 0]), move(1, "A", 2, 0, 1)]
    save = jcloisterzone_save(east, expansions=INNS)
    assert last_view(save).scores == [4, 0]
    del save["setup"]["elements"]["inn"]
    with pytest.raises(Unreadable, match="inns switched off"):
        imported(save)


def test_a_garden_stays_on_the_tile_of_a_turn_that_is_not_confirmed():
    save = jcloisterzone_save([move(0, "E", 0, 1, 2) | {"garden": True}], expansions=["abbot"])
    save["replay"].pop()
    assert last_view(save).table["in_hand"]["illustration"] == "garden"
