import subprocess
import sys

import numpy as np
import pytest

from benchmarks.bot_strength import measure
from benchmarks.tuning.lost_cities import __main__ as tuning
from benchmarks.tuning.lost_cities import self_play
from tests.services.lost_cities.support import PLAYERS, Match, dealt, deck
from turnlog import Budget, Chance, asks_for
from turnlog_lost_cities import GAME
from turnlog_lost_cities.cards import FIVE_COLOURS, ORDER, full_deck
from turnlog_lost_cities.expert import policy
from turnlog_lost_cities.expert.features import Features
from turnlog_lost_cities.expert.knowledge import Knowledge
from turnlog_lost_cities.expert.rounds import DECK, MOVER, OTHER, Turns, grid_of

EXPERT = GAME.bots["expert"]
OPTIONS = [
    {"rounds": 2},
    {"rounds": 1, "sixth_colour": True},
    {"rounds": 3, "turn_limit": 1},
    {"rounds": 2, "turn_limit": 15, "sixth_colour": True},
]


def asked(match):
    """What the player to move is given: view, legal moves and history."""
    given = []

    class Asked(Exception):
        pass

    @asks_for("history")
    def note(view, legal, dice, history):
        given.extend([view, legal, history])
        raise Asked

    with pytest.raises(Asked):
        match.referee.play_out("m", dict.fromkeys(PLAYERS, note))
    return given


def choice(match, **extras):
    view, legal, history = asked(match)
    turn = EXPERT(view, legal, Chance(b"test").dice("bot"), **{"history": history} | extras)
    assert turn in legal
    return GAME.notate(turn, view)


@pytest.mark.slow
def test_it_beats_the_sensible_bot():
    result = measure(GAME, 100, "expert", "sensible", {"rounds": 1})
    assert result["wins"] >= 60
    assert result["mean_score"] > result["mean_score_against"] + 10


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("opponent", ["random", "expert"])
def test_it_finishes_a_match_with_any_options(options, opponent):
    view = Match(**options).referee.play_out("m", {"ann": opponent, "bob": "expert"})
    assert len(view.table["past_rounds"]) == options["rounds"]


def test_it_ends_the_round_against_one_who_avoids_the_deck():
    def staller(view, legal, dice):
        discards = [turn for turn in legal if turn.action == "discard"]
        return dice.choice([turn for turn in discards if turn.draw != "deck"] or discards)

    match = Match(rounds=1, turn_limit=300)
    assert match.referee.play_out("m", {"ann": "expert", "bob": staller}).table["draw_pile"] == 0


def test_it_takes_a_card_that_its_expedition_needs():
    match = dealt(ann="RI R2 R3 R7 R8", bob="R10")
    match.turns("play RI draw deck", "discard R10 draw deck")
    assert choice(match).endswith("draw red")


def test_its_last_turn_scores_the_most():
    match = dealt(ann="RI R2 R9 G2 G10 B10", rounds=1, turn_limit=5)
    match.turns("play RI draw deck")
    match.pass_turns(1)
    match.turns("play G2 draw deck")
    match.pass_turns(1)
    assert choice(match).startswith("play R9")


@pytest.mark.parametrize("extras", [{"history": ()}, {"budget": Budget(0)}], ids=["past", "time"])
def test_it_moves_without(extras):
    match = dealt(ann="R2 R9 R10", bob="G5", rounds=1, turn_limit=6)
    match.turns("play R2 draw deck", "discard G5 draw deck")
    assert choice(match, **extras).startswith("play R9")


def test_a_spent_budget_stops_the_play_outs(monkeypatch):
    sizes, best_turns = [], policy.best_turns
    monkeypatch.setattr(
        policy,
        "best_turns",
        lambda net, rounds: sizes.append(len(rounds)) or best_turns(net, rounds),
    )
    match = dealt(turn_limit=4)
    choice(match, budget=Budget(0))
    assert max(sizes, default=1) == 1
    choice(match)
    assert max(sizes) > 1


def test_samples_keep_what_the_opponent_took_and_deal_the_rest_afresh():
    match = dealt(ann="R10 G4", bob="B2")
    match.turns("discard R10 draw deck", "discard B2 draw red")
    view, _, history = asked(match)
    rounds = Knowledge(view, history).samples(50, np.random.default_rng(0))

    assert (rounds.hands[OTHER] == ORDER["R10"]).any(0).all()
    assert len({frozenset(hand) for hand in rounds.hands[OTHER].T}) == 50
    cards = rounds.held(MOVER) + rounds.held(OTHER) + rounds.piled + grid_of(rounds.deck, 5)
    whole = np.array([[ORDER[card]] for card in full_deck(FIVE_COLOURS)])
    assert (cards == grid_of(whole, 5)).all()


def test_the_network_is_told_nothing_that_differs_between_samples():
    match = Match()
    match.pass_turns(9)
    view, _, history = asked(match)
    inputs = Features(Knowledge(view, history).samples(20, np.random.default_rng(0))).of_cards()
    assert np.allclose(inputs, inputs[..., :1], atol=1e-5)


def test_only_the_last_round_is_played_for_the_lead():
    match = Match([deck(bob="R5")] * 2, rounds=2, turn_limit=2)
    assert Knowledge(match.view("ann"), ()).lead is None
    match.pass_turns(1)
    match.turns("play R5 draw deck")
    assert [Knowledge(match.view(name), ()).lead for name in PLAYERS] == [15, -15]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("bot", ["random", "sensible"])
def test_rounds_as_arrays_follow_the_rules(options, bot):
    """A turn taken in the arrays leads to what the next player knows from the referee."""
    expected = {}

    @asks_for("history")
    def compare(view, legal, dice, history):
        table, round = view.table, Knowledge(view, history).round
        scores = table.round_scores
        assert round.margins().sum() == scores[view.seat] - scores[1 - view.seat]
        if table.turns_played:
            for name in vars(round).keys() - {"hands", "deck"}:
                limitless = name == "turns_allowed" and "turn_limit" not in options
                assert limitless or (getattr(round, name) == expected[name]).all(), name

        turn = GAME.bots[bot](view, legal, dice)
        source = DECK if turn.draw == "deck" else list(table.discards).index(turn.draw)
        parts = view.hand.index(turn.card), turn.action == "play", source
        round.play(Turns(*(np.array([part]) for part in parts)))
        expected.update(vars(round))
        return turn

    view = Match(**options).referee.play_out("m", dict.fromkeys(PLAYERS, compare))
    assert view.to_move is None


def test_the_tuning_script_makes_weights_that_the_bot_can_load(tmp_path, monkeypatch):
    monkeypatch.setattr(self_play, "SIDE_BY_SIDE", 8)
    monkeypatch.setattr(policy, "WEIGHTS", tmp_path / "weights.json")
    trained = tuning.train(lessons=2, seed=0)
    tuning.write(trained, policy.WEIGHTS)
    inputs = Features(self_play.deal(3, 6, np.random.default_rng(0))).of_cards()
    loaded = policy.trained_network.__wrapped__()
    assert np.allclose(loaded(inputs), trained(inputs), atol=0.01)


def test_loading_the_game_loads_no_numpy():
    code = "import sys, turnlog_lost_cities; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
