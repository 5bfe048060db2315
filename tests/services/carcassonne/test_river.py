import pytest

from tests.services.carcassonne.matches import Match, create, stack, turn

RIVER = ["river"]


def test_the_spring_starts_the_map_and_the_lake_comes_between_the_river_and_the_land():
    orders = set()
    for seed in range(3):
        match = Match(seed=seed, expansions=RIVER)
        assert match.table["tiles"] == [{"tile": "RA", "copy": 0, "x": 0, "y": 0, "rotation": 0}]
        assert (match.table["tiles_left"], match.table["unseen"]["D"]) == (81, 3)
        for _ in range(11):
            match.play(match.ask("legal").legal[0])
        drawn = [event["tile"] for event in match.all("tile_drawn")]
        assert sorted(drawn[:10]) == [f"R{letter}" for letter in "BCDEFGHIJK"]
        assert (drawn[10], len(drawn[11])) == ("RL", 1)
        orders.add(tuple(drawn[:10]))
    assert len(orders) == 3


def test_a_river_tile_must_extend_the_river():
    match = Match("RD", expansions=RIVER)
    assert match.table["open_squares"] == [{"x": 0, "y": 1, "rotations": [0]}]
    assert match.refusal(turn(1, 0, 0)).message == "A river tile must extend the river, at 0,1."
    assert "north edge is field, but the tile at 0,0 has river" in match.refusal("0,1 r1").message


def test_two_bends_in_a_row_turn_different_ways_unless_a_straight_comes_between():
    match = Match("RG RJ", expansions=RIVER)
    match.play("0,1 r0")
    assert match.table["open_squares"] == [{"x": -1, "y": 1, "rotations": [0]}]
    assert "just bent right" in match.refusal("-1,1 r3").message
    match = Match("RG RD RJ", expansions=RIVER)
    match.play("0,1 r0", "-1,1")
    assert match.table["open_squares"] == [{"x": -2, "y": 1, "rotations": [0, 3]}]


def test_river_tiles_and_the_lake_that_fit_nowhere_are_discarded_and_the_end_stays_open():
    match = Match("RC RD RG RH RJ RB RE RK RF RI RL B", expansions=RIVER)
    match.play("0,1 r1", "0,2 r0", "0,3 r0", "-1,3 r2", "-2,3 r3", "-2,2 r3", "-2,1 r3")
    assert [event["tile"] for event in match.all("tile_discarded")] == ["RK", "RF", "RI", "RL"]
    assert (match.view.to_move, match.table["in_hand"]["tile"]) == ("Bob", "B")
    assert match.referee.play_out("m", {"Ann": "random", "Bob": "random"}).status == "finished"
    assert (-1, 1) not in {(tile["x"], tile["y"]) for tile in match.table["tiles"]}


def test_a_field_runs_round_the_spring_but_a_bridge_parts_it():
    match = Match("RK RD RF", expansions=RIVER)
    match.play("0,1 r0 field northwest", "0,2 r0 field west", "0,3 r0 field east")
    match = Match("RD RF", expansions=RIVER)
    match.play("0,1 r0 field west")
    assert "already held by Ann's" in match.refusal("0,2 r0 field east").message


@pytest.mark.parametrize(
    ("swap", "why"), [((0, 10), "the lake RL last"), ((3, 20), "start with the 11 river tiles")]
)
def test_a_deal_keeps_the_river_first_and_the_lake_last(swap, why):
    tiles, (one, other) = stack(expansions=RIVER), swap
    tiles[one], tiles[other] = tiles[other], tiles[one]
    assert why in create(options={"expansions": RIVER}, deal={"tiles": tiles})[1].error.message
