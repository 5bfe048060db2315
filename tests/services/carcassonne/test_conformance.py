import pytest

from tests.services.carcassonne.matches import ALL
from turnlog.conformance import check_game
from turnlog_carcassonne import GAME

WITH_SURVEYORS = {
    2: {"surveyors": "2"},
    3: {"surveyors": "original"},
    4: {"surveyors": "2-543"},
    5: {"surveyors": "2", "open_piles": True, "leave_out": ["city_siege"], "two_tile_city": 2},
}


@pytest.mark.parametrize("seats", range(2, 6))
def test_the_base_game_conforms(seats):
    check_game(GAME, seats, positions=3)


@pytest.mark.parametrize("seats", range(2, 6))
def test_the_land_surveyors_conform(seats):
    check_game(GAME, seats, WITH_SURVEYORS[seats], positions=3)


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (6, {"expansions": ALL, "surveyors": "2"}),
        *(pytest.param(2, {"expansions": [name]}, marks=pytest.mark.slow) for name in ALL),
    ],
)
def test_the_expansions_conform(seats, options):
    check_game(GAME, seats, options, positions=3)
