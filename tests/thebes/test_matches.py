"""Whole matches, through the library."""

import pytest

from tests.thebes.position import Position
from turnlog.chance import Chance
from turnlog.conformance import check_game
from turnlog_thebes import GAME


@pytest.mark.parametrize(
    ("seats", "options"),
    [(2, {}), (3, {}), (4, {}), (2, {"early_exhibitions_for_two": True, "may_stop": True})],
)
def test_thebes_conforms(seats, options):
    check_game(GAME, seats, options, positions=3)


def test_the_sensible_bot_beats_the_random_one_in_nine_games_out_of_ten():
    games, wins = 100, 0
    for seed in range(games):
        position, dice, sensible = Position(seed=seed), Chance(b"bots").dice(str(seed)), seed % 2
        while (seat := position.table.to_move) is not None:
            bot = GAME.bots["sensible" if seat == sensible else "random"]
            position.play(bot(position.view, position.legal, dice))
        wins += position.table.scores[sensible] > position.table.scores[1 - sensible]
    assert wins >= 0.9 * games
