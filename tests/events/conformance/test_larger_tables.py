import dataclasses

import pytest

from tests.events.conformance.race import RACE, RULES, Dropped
from turnlog.conformance import check_game


def retiring(retire):
    return dataclasses.replace(RACE, rules={1: dataclasses.replace(RULES, retire=retire)})


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_game_with_no_secrets_and_with_equivalent_moves_conforms(seats):
    check_game(RACE, seats)


def test_three_seats_need_a_way_to_retire():
    with pytest.raises(AssertionError, match="needs `retire`"):
        check_game(retiring(None), seats=3)


@pytest.mark.parametrize("forgotten_in_turn", [True, False])
def test_a_seat_that_resigned_must_be_skipped(forgotten_in_turn):
    def retire(track, hidden, seat):
        return [] if (seat == track.to_move) == forgotten_in_turn else [Dropped(seat)]

    with pytest.raises(AssertionError, match=r"with a resignation.*a retired seat is to move"):
        check_game(retiring(retire), seats=3)


def test_a_move_may_not_take_a_name_of_the_librarys():
    class Leave(RACE.moves[0], tag="leave"):
        pass

    with pytest.raises(AssertionError, match=r"its own use for the types \['leave'\]"):
        check_game(dataclasses.replace(RACE, moves=(*RACE.moves, Leave)))
