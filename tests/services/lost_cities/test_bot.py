import pytest

from tests.services.lost_cities.support import Match, dealt, margins


@pytest.mark.parametrize("seat", [0, 1])
def test_the_sensible_bot_beats_the_random_one_from_either_seat(seat):
    assert sum(margin > 0 for margin in margins("sensible", "random", seat, deals=10)) >= 9


def test_the_sensible_bot_finishes_against_itself_and_makes_a_profit():
    match = Match(turn_limit=300)
    view = match.referee.play_out("m", {"ann": "sensible", "bob": "sensible"})
    assert view.version < 3 * 70
    assert min(view.scores) > 0


@pytest.mark.parametrize("bot", ["sensible", "expert"])
def test_a_bot_ends_the_round_against_one_who_avoids_the_deck(bot):
    def staller(view, legal, dice):
        discards = [turn for turn in legal if turn.action == "discard"]
        return dice.choice([turn for turn in discards if turn.draw != "deck"] or discards)

    match = Match(rounds=1, turn_limit=300)
    assert match.referee.play_out("m", {"ann": bot, "bob": staller}).table["draw_pile"] == 0


def test_the_sensible_bot_takes_a_card_that_its_expedition_needs():
    match = dealt(ann="RI R2 R3 R7 R8", bob="R10")
    match.turns("play RI draw deck", "discard R10 draw deck")
    match.referee.play_out("m", {"ann": "sensible"})
    assert match.table.last_turn.taken == "R10"
