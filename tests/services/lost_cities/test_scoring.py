import pytest

from turnlog_lost_cities.scoring import expedition_score


@pytest.mark.parametrize(
    ("cards", "score"),
    [
        ("", 0),
        ("2 5 7", -6),
        ("3 6 7 8", 4),
        ("I", -40),
        ("I I I", -80),
        ("I I 4 6 10", 0),
        ("I 3 5 7", -10),
        ("I I 8 9 10", 21),
        ("2 3 4 5 6 7 8", 15),
        ("I I 2 3 5 7 8 10", 65),
        ("I I I 2 3 4 5 6", 20),
        ("I I I 2 3 4 5 6 7 8 9 10", 156),
    ],
)
def test_an_expedition_scores_its_profit_times_its_stake_plus_any_bonus(cards, score):
    assert expedition_score([f"G{value}" for value in cards.split()]) == score
