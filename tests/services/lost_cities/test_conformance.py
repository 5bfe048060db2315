import pytest

from turnlog.conformance import check_game
from turnlog_lost_cities import GAME


@pytest.mark.parametrize("options", [{}, {"rounds": 2, "sixth_colour": True, "turn_limit": 40}])
def test_lost_cities_conforms(options):
    check_game(GAME, options=options)
