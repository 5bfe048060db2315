import pytest

from tests.services.thebes.position import BareGame, alone
from turnlog import Chance, LocalReferee
from turnlog_thebes import GAME, Dig, Exhibit, Stop, Take
from turnlog_thebes.expert import WEIGHTS, measure, rate
from turnlog_thebes.expert.digs import WEEK, Plan, best_tour
from turnlog_thebes.expert.forecast import Forecast
from turnlog_thebes.places import SITES
from turnlog_thebes.reading import odds_of


def choice(position):
    return GAME.bots["expert"](position.view, position.legal(), Chance(b"").dice("bot"))


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_forecast_agrees_with_the_rules_but_for_the_luck_of_a_dig(seats):
    position = BareGame(seats, seed=seats, may_stop=True, early_exhibitions_for_two=True)
    table, digs = position.seen, 0
    for seat, move, _ in position.random_turns(seats):
        forecast = Forecast.of(table).after(move, table).players[seat]
        actual = Forecast.of(position.seen).players[seat]
        if isinstance(move, Dig):
            digs += 1
            gain = forecast.points - Forecast.of(table).players[seat].points
            odds = odds_of(move, table).expected_points[move.weeks - 1]
            assert gain == pytest.approx(odds, abs=0.006)
            luck = ("points", "artifacts", "books", "general", "clues")
            forecast = forecast._replace(**{name: getattr(actual, name) for name in luck})
        if actual.weeks_left:  # Else they may have been sent to the end.
            assert forecast == actual
        table = position.seen
    assert digs


def test_the_tuner_measures_what_the_bot_weighs():
    position = BareGame(3, seed=1)
    for _ in zip(range(40), position.random_turns(1), strict=False):
        pass
    view = position.view
    for rating, move in rate(view, position.legal(), WEIGHTS):
        weighed = sum(
            share * amount * WEIGHTS[group][name]
            for group, share, amounts in measure(view, move)
            for name, amount in amounts.items()
        )
        assert rating == pytest.approx(weighed, abs=1e-5)


def test_a_tour_leaves_out_a_dig_that_does_not_pay_for_its_journey():
    digs = (("greece", Plan(5.0, 6)), ("egypt", Plan(WEEK, 6)))
    assert best_tour("warsaw", digs, 50, False) == (5 - WEEK, 7)
    assert best_tour("warsaw", digs, 4, False).gain == 2.5 - WEEK


def test_it_spends_its_last_weeks_and_cards_on_a_dig():
    position = alone("egypt", "book_egypt_3 book_egypt_2 rumor_egypt shovel", 154, may_stop=True)
    assert Stop() in position.legal()
    assert choice(position) == Dig("egypt", 3, rumor=True, shovel=True)


def test_it_ends_with_the_book_that_wins_a_majority():
    position = alone("paris", "book_crete_2", 155).give("book_crete_2", seat=1)
    assert choice(position.show("congress_paris assistant_paris book_crete_1_paris")) == Take(3)


def test_it_holds_an_exhibition_at_hand():
    position = alone("london", time=154).found("greece", 1).found("egypt", 1, 2)
    position.show("congress_london").table.exhibitions[0] = "small_london"
    assert choice(position) == Exhibit("a")


def test_it_plays_on_when_a_rival_has_retired():
    position = BareGame(3).give(" ".join(f"book_{site}_1" for site in SITES), seat=2)
    position.retire(2)
    while position.table.to_move is not None:
        position.play(choice(position))
    assert min(position.table.scores[:2]) > 50


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_outscores_the_sensible_bot(seats):
    players, lead = [f"p{seat}" for seat in range(seats)], 0
    for seed in range(24):
        referee, seat = LocalReferee(GAME, seed=seed), seed % seats
        referee.send("m", {"type": "create", "players": players}).unwrap()
        bots = dict.fromkeys(players, "sensible") | {players[seat]: "expert"}
        scores = referee.play_out("m", bots).scores
        lead += scores[seat] - (sum(scores) - scores[seat]) / (seats - 1)
    assert lead / 24 > 5
