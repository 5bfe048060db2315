"""What each game's samples must keep, and what they must vary."""

import random
from collections import Counter

import pytest

from tests.events.offline.test_position import EVERYTHING, advanced
from tests.events.support import DECK
from turnlog import Position
from turnlog_carcassonne.piles import _fixed_tiles
from turnlog_thebes import messages
from turnlog_thebes.cards import EXHIBITIONS


def test_the_other_hand_keeps_what_it_took_and_the_rest_is_dealt_evenly():
    position = Position.start("lost_cities", 2, {"rounds": 1}, deal={"decks": [DECK]})
    for move in ("discard YI draw deck", "discard B2 draw yellow"):
        position.play(move)
    held = Counter(card for n in range(1000) for card in position.sample(0, n).view(1).hand)
    assert held.pop("YI") == 1000
    assert not held.keys() & {"B2", *position.view(0).hand}
    # Seven of the fifty cards that seat 0 has not seen.
    copies = Counter(DECK)
    assert held.total() == 7000 and len(held) == 42
    assert all(95 < count / copies[card] < 185 for card, count in held.items())


def test_the_river_is_shuffled_apart_with_the_lake_last():
    position = advanced(Position.start("carcassonne", 2, EVERYTHING, seed=1), 3)
    samples = [position.sample(None, n)._hidden for n in range(40)]
    for piles in samples:
        assert piles.tiles[:4] == position._hidden.tiles[:4]
        assert _fixed_tiles(position._table.options, piles.as_deal().tiles) == piles.tiles
    varies = [len({piles.tiles[at] for piles in samples}) > 1 for at in range(12)]
    assert varies == [False] * 4 + [True] * 6 + [False, True]


@pytest.mark.parametrize("open_piles", [False, True])
def test_scoring_tiles_stay_where_they_were_seen(open_piles):
    options = {"surveyors": "2", "open_piles": open_piles, "leave_out": ["city_siege"]}
    position, dice = Position.start("carcassonne", 4, options, seed=2), random.Random(1)
    while position.to_move is not None:
        known = 4 if open_piles else position._table.advances + 2
        rings = [position.sample(0, n)._hidden.rings["city"] for n in range(8)]
        assert all(ring[:known] == position._hidden.rings["city"][:known] for ring in rings)
        assert all(len(set(ring) - {"city_siege"}) == 4 for ring in rings)
        assert (len({*map(tuple, rings)}) > 1) == (known < 4)
        position.play(dice.choice(position.legal()))
    assert position._table.advances >= 2


@pytest.mark.parametrize("options", [{}, {"early_exhibitions_for_two": True}])
def test_a_sample_of_thebes_has_the_true_cards_in_piles_that_could_hold_them(options):
    position = Position.start("thebes", 2, options, seed=3)
    while position.to_move is not None:
        table, truth, piles = position._table, position._hidden, position.sample(0, 1)._hidden
        rest = ([] if table.reshuffles else each.deal.reserve for each in (truth, piles))
        assert len(piles.draw_pile) == table.draw_pile
        assert Counter(truth.draw_pile + next(rest)) == Counter(piles.draw_pile + next(rest))
        shows = [{*each.draw_pile} & EXHIBITIONS.keys() for each in (truth, piles)]
        assert shows[0] == shows[1]
        if not table.reshuffles:
            assert not {*piles.deal.draw_pile[:31]} & EXHIBITIONS.keys()
        legal = position.legal()
        exchange = messages.Exchange()
        position.play(exchange if exchange in legal and table.exchanges < 2 else legal[0])
    assert position._table.reshuffles
