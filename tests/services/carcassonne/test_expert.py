from collections import defaultdict

import pytest

from tests.services.carcassonne.matches import ALL, NAMES, BareGame, Match
from turnlog import Chance, View
from turnlog_carcassonne import GAME
from turnlog_carcassonne.expert import WEIGHTS, measure, rate
from turnlog_carcassonne.expert.odds import Odds
from turnlog_carcassonne.expert.sketch import Outline
from turnlog_carcassonne.landscape import Landscape
from turnlog_carcassonne.messages import FeatureScored
from turnlog_carcassonne.scoring import final_scoring
from turnlog_carcassonne.tiles import FACES

TABLES = [
    (2, {"two_tile_city": 2}),
    (2, {"surveyors": "original", "expansions": ("abbot",)}),
    (3, {"surveyors": "2", "expansions": tuple(ALL)}),
    (6, {"surveyors": "2-543", "expansions": ("inns_and_cathedrals",)}),
]


def view_of(game, options):
    table = game.table
    names = NAMES[: len(table.scores)]
    mover = names[table.to_move]
    return View(
        GAME.name, "m", "playing", 1, names, mover, table.scores, [], table.view(), options=options
    )


def weighed(terms, weights):
    return sum(
        share * amount * weights[group][name]
        for group, share, amounts in terms
        for name, amount in amounts.items()
    )


def choice(match):
    view, legal = GAME.typed(match.view), GAME.typed_moves(match.ask("legal").legal)
    return GAME.bots["expert"](view, legal, Chance(b"").dice("bot"))


@pytest.mark.parametrize(("seats", "options"), TABLES)
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_the_points_it_foresees_are_those_that_the_rules_give(seats, options, seed):
    only_points = defaultdict(lambda: defaultdict(float), score={"points": 1})
    game = BareGame(seats, seed, **options)
    while game.table.tiles_left > 1:
        seat, move = game.table.to_move, game.compact_move()
        foreseen = weighed(measure(view_of(game, options), move), only_points)
        game.play(move)
        scores = list(game.table.scores)
        for scored in final_scoring(game.table):
            for winner in scored.seats:
                scores[winner] += scored.points
        lead = scores[seat] - (sum(scores) - scores[seat]) / (seats - 1)
        assert foreseen == pytest.approx(lead)
    assert any(isinstance(event, FeatureScored) for event in game.events)


@pytest.mark.parametrize(("seats", "options"), TABLES)
def test_measuring_only_near_the_tile_ranks_moves_as_measuring_everything_does(seats, options):
    game = BareGame(seats, 7, **options)
    while game.table.to_move is not None:
        if game.table.tiles_left % 20 == 10:
            view = view_of(game, options)
            rated = list(rate(view, game.legal(), WEIGHTS))
            gaps = [weighed(measure(view, move), WEIGHTS) - rating for rating, move in rated[::3]]
            assert max(gaps) == pytest.approx(min(gaps), abs=1e-4)
        game.play(game.compact_move())


def test_the_odds_of_completing_a_city_come_from_the_tiles_left():
    landscape = Landscape()
    landscape.lay((0, 0), FACES["D"][0])
    outline = Outline(landscape)
    (city,) = [area for area in outline.areas if area.type == "city"]

    def chance(draws, **unseen):
        return Odds(unseen).of_completing(city, outline.sketch, draws).ever

    assert chance(1, E=1, U=3) == pytest.approx(1 / 4)
    assert chance(2, E=1, U=3) == pytest.approx(1 / 2)
    assert chance(1, C=1, U=3) == 0  # It fits, but leaves the city open.
    assert chance(4, U=4) == chance(0, E=4) == 0


def test_it_takes_four_points_unless_a_scoring_tile_spoils_them():
    move = choice(Match("E", active=["city_wealth"]))
    assert (move.x, move.y, move.meeple) == (0, -1, ("city", 0))
    move = choice(Match("E", active=["city_poverty"]))
    assert (move.x, move.y, move.meeple) != (0, -1, ("city", 0))


def test_it_plays_on_when_a_rival_has_resigned():
    match = Match(players=3, seed=1)
    match.play({"type": "resign"})
    scores = match.referee.play_out("m", {"Bob": "expert", "Cy": "random"}).scores
    assert scores[1] > 2 * scores[2]


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "options"), TABLES)
def test_it_outscores_the_sensible_bot(seats, options):
    lead = 0
    for seed in range(12):
        seat = seed % seats
        bots = dict.fromkeys(NAMES[:seats], "sensible") | {NAMES[seat]: "expert"}
        scores = Match(players=seats, seed=seed, **options).referee.play_out("m", bots).scores
        lead += scores[seat] - (sum(scores) - scores[seat]) / (seats - 1)
    assert lead / 12 > 5
