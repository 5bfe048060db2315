"""The suite must name the fault for each way in which `sample`, or a copy, can be wrong."""

from copy import copy
from dataclasses import replace

import pytest

from turnlog import Chance, load_game
from turnlog.conformance import check_game
from turnlog_carcassonne.piles import Piles
from turnlog_lost_cities.hidden import Hidden

CITIES, TILES, THEBES = (
    load_game(name).rules[1] for name in ("lost_cities", "carcassonne", "thebes")
)
OPTIONS = {"lost_cities": {"rounds": 1, "turn_limit": 24}}


def check(name, options=None, positions=5, **changes):
    game = load_game(name)
    rules = {1: replace(game.rules[1], **changes)}
    game = replace(game, rules=rules, bots={"random": game.bots["random"]}, picture=None)
    check_game(game, options=options or OPTIONS.get(name), matches=1, positions=positions)


@pytest.mark.parametrize("remembered", [0, 2])
def test_a_sample_that_forgets_the_discards_taken(remembered):
    def sample(table, history, *rest):
        return CITIES.sample(table, history[len(history) - remembered :], *rest)

    with pytest.raises(AssertionError, match=r"a sample for seat \d forgets that seat \d has"):
        check("lost_cities", sample=sample)


def test_a_sample_that_loses_the_seats_own_hand():
    def sample(table, history, seat, hand, chance):
        return CITIES.sample(table, history, None, None, chance)

    with pytest.raises(AssertionError, match="does not show its seat the same view"):
        check("lost_cities", sample=sample)


def test_a_sample_that_ignores_its_seed():
    with pytest.raises(AssertionError, match="all alike"):
        check("lost_cities", sample=lambda *known: CITIES.sample(*known[:-1], Chance(b"")))


def test_a_sample_that_peeks():
    def follow(hidden, table, event):
        CITIES.follow(hidden, table, event)
        table.peek = list(hidden.draw_pile)

    def sample(table, *rest):
        hidden = CITIES.sample(table, *rest)
        peek = getattr(table, "peek", [])
        hidden.draw_pile.sort(key=lambda card: peek.index(card) if card in peek else -1)
        return hidden

    with pytest.raises(AssertionError, match="depends on what its seat has not seen"):
        check("lost_cities", follow=follow, sample=sample)


def test_a_copy_that_shares_its_hands(monkeypatch):
    monkeypatch.setattr(Hidden, "__deepcopy__", lambda hidden, memo: copy(hidden))
    with pytest.raises(AssertionError, match="copy"):
        check("lost_cities")


def test_a_sample_that_forgets_the_scoring_tiles_shown():
    def sample(table, history, seat, hand, chance):
        rings = TILES.hide(table.options, 2, chance, None).rings
        return Piles(TILES.sample(table, history, seat, hand, chance).tiles, rings)

    with pytest.raises(AssertionError, match="would not have gone so in a sample"):
        check("carcassonne", {"surveyors": "2"}, positions=1, sample=sample)


def test_a_sample_that_deals_cards_again_that_are_out():
    with pytest.raises(AssertionError, match="sample"):
        check("thebes", positions=1, sample=lambda table, _, *rest: THEBES.sample(table, [], *rest))
