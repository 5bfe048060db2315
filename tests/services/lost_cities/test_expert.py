import subprocess
import sys

import numpy as np
import pytest

from benchmarks.tuning.lost_cities import __main__ as tuning
from benchmarks.tuning.lost_cities import self_play
from tests.services.lost_cities.support import PLAYERS, Match, dealt, margins
from turnlog import Chance, asks_for
from turnlog_lost_cities import GAME
from turnlog_lost_cities.cards import ORDER
from turnlog_lost_cities.expert import policy
from turnlog_lost_cities.expert.features import Features
from turnlog_lost_cities.expert.knowledge import known_round
from turnlog_lost_cities.expert.rounds import DECK, NO_CARD, OTHER, Turns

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
    leads = [lead for seat in (0, 1) for lead in margins("expert", "sensible", seat, deals=50)]
    assert sum(lead > 0 for lead in leads) >= 60
    assert np.mean(leads) > 10


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("opponent", ["random", "expert"])
def test_it_finishes_a_match_with_any_options(options, opponent):
    view = Match(**options).referee.play_out("m", {"ann": opponent, "bob": "expert"})
    assert len(view.table["past_rounds"]) == options["rounds"]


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


@pytest.mark.parametrize("rounds", [1, 2])
def test_it_ends_a_match_that_it_has_won_but_else_prolongs_a_round_that_pays(rounds):
    match = dealt(ann="Y2", bob="RI R6 R7 R8 R9 R10", rounds=rounds)
    for card in ("RI", "R6", "R7"):
        match.pass_turns(1)
        match.turns(f"play {card} draw deck")
    while match.table.draw_pile > 1:
        hand = match.view(match.view().to_move).hand
        match.turns(f"discard {next(c for c in hand if c not in ('R8', 'R9', 'R10'))} draw deck")
    assert (choice(match) == "play R10 draw deck") == (rounds == 1)


def test_it_moves_without_a_history():
    match = dealt(ann="R2 R9 R10", bob="G5", rounds=1, turn_limit=6)
    match.turns("play R2 draw deck", "discard G5 draw deck")
    assert choice(match, history=()).startswith("play R9")


def test_it_remembers_what_the_opponent_took_until_that_is_put_down():
    def shown():
        view, _, history = asked(match)
        return list(np.flatnonzero(known_round(view, history).shown[OTHER]))

    match = dealt(ann="R10 G4", bob="B2")
    match.turns("discard R10 draw deck", "discard B2 draw red")
    assert shown() == [ORDER["R10"]]
    match.turns("discard G4 draw deck", "play R10 draw deck")
    assert shown() == []


def test_in_training_the_network_sees_neither_the_other_hand_nor_the_deck():
    rounds = self_play.deal(20, 5, np.random.default_rng(0))
    for _ in range(3):
        rounds.play(policy.best_turns(policy.trained_network(), rounds))
    seen = Features(rounds).of_cards()
    rounds.hands[OTHER] = rounds.deck[:] = NO_CARD
    assert (Features(rounds).of_cards() == seen).all()


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("bot", ["random", "sensible"])
def test_rounds_as_arrays_follow_the_rules(options, bot):
    """A turn taken in the arrays leads to what the next player knows from the referee."""
    expected = {}

    @asks_for("history")
    def compare(view, legal, dice, history):
        table, round = view.table, known_round(view, history)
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
