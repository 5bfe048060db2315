from collections import Counter

import pytest

from tests.services.thebes.position import BareGame
from turnlog.protocol import Malformed
from turnlog_thebes import Deal
from turnlog_thebes.cards import CARDS, WHOLE_DECK
from turnlog_thebes.places import SITES
from turnlog_thebes.track import TRACKS, week


@pytest.mark.parametrize(
    ("seats", "start"), [(2, (1901, 0, 157)), (3, (1901, 16, 141)), (4, (1902, 0, 105))]
)
def test_t6_the_start_and_the_weeks_to_spend_depend_on_the_number_of_players(seats, start):
    assert {(p.year, p.week, p.weeks_left) for p in BareGame(seats).seen.players} == {start}
    assert (TRACKS[seats].year(TRACKS[seats].end), week(TRACKS[seats].end)) == (1904, 1)


def test_t6_a_year_runs_from_week_1_to_week_52():
    dates = [(TRACKS[2].year(time), week(time)) for time in (0, 1, 52, 53, 156)]
    assert dates == [(1901, 0), (1901, 1), (1901, 52), (1902, 1), (1903, 52)]


def test_t7_all_start_in_warsaw_with_five_permissions_and_the_first_seat_on_top():
    seen = BareGame(4).seen
    assert seen.order == [0, 1, 2, 3]
    for player in seen.players:
        assert (player.place, player.permissions, player.cards) == ("warsaw", SITES, [])
        assert player.score.total == 0


def test_t8_one_artifact_of_each_site_waits_as_a_bonus_and_30_tokens_are_in_the_bag():
    assert {(bag.bonus, bag.count) for bag in BareGame().seen.bags.values()} == {(1, 30)}


def exhibitions(cards):
    return Counter(card.split("_")[0] for card in cards if card not in CARDS)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_t9_small_exhibitions_lie_in_the_second_pile_and_large_ones_in_the_reserve(seats):
    position = BareGame(seats, seed=seats)
    seen, pile = position.seen, position.piles.draw_pile[::-1]
    assert (seen.draw_pile, seen.reserve, seen.discards) == (59, 32, [])
    assert seen.exhibitions == [None] * 3
    assert not exhibitions([card.id for card in seen.display] + pile[:27])
    assert exhibitions(pile[27:]) == {"small": 5}
    assert exhibitions(position.piles.deal.reserve) == {"large": 5}


def test_t9_the_small_exhibitions_can_lie_anywhere_in_the_second_pile():
    piles = [BareGame(seed=seed).piles.draw_pile[::-1] for seed in range(60)]
    places = {at for pile in piles for at, card in enumerate(pile) if card not in CARDS}
    assert places == set(range(27, 59))


def test_t9_an_option_puts_all_ten_exhibitions_in_the_second_pile_for_two_players_only():
    position = BareGame(2, early_exhibitions_for_two=True)
    assert (position.seen.draw_pile, position.seen.reserve) == (64, 27)
    assert exhibitions(position.piles.draw_pile[::-1][27:]) == {"small": 5, "large": 5}
    assert BareGame(3, early_exhibitions_for_two=True).piles.deal == BareGame(3).piles.deal


def test_t10_the_view_and_the_legal_moves_do_not_depend_on_unseen_cards_or_on_luck_to_come():
    deal = BareGame(seed=1).piles.deal
    cards = deal.draw_pile
    other = Deal(cards[:4] + cards[30:3:-1] + cards[31:], deal.reserve[::-1])
    one, two = (
        BareGame(seed=seed, deal=deal).give("book_crete_3 book_egypt_3")
        for seed, deal in ((1, deal), (2, other))
    )
    assert one.piles.draw_pile != two.piles.draw_pile
    assert (one.opening, one.seen, one.legal()) == (two.opening, two.seen, two.legal())


def test_a_deal_fixes_the_display_and_the_draw_pile():
    deal = BareGame(seed=5).piles.deal
    position = BareGame(seed=6, deal=deal)
    assert position.table.display == deal.draw_pile[:4]
    position.play("exchange")
    assert position.table.display == deal.draw_pile[4:8]


def swapped(cards, card, at):
    cards, was = list(cards), cards.index(card)
    cards[was], cards[at] = cards[at], cards[was]
    return cards


@pytest.mark.parametrize(
    ("change", "split", "message"),
    [
        (lambda cards: [*cards[1:], "joker"], 63, "'joker', which is no card"),
        (lambda cards: [*cards, "car_rome"], 63, "car_rome 2 times; the game has 1"),
        (lambda cards: [c for c in cards if c != "car_rome"], 63, "lacks car_rome"),
        (lambda cards: [], 0, "must hold all 95 cards"),
        (list, 62, "reserve must hold 32 cards, not 33"),
        (lambda cards: swapped(cards, "small_paris", 30), 63, "small_paris belongs in the draw"),
        (lambda cards: swapped(cards, "large_paris", 0), 63, "large_paris belongs in the reserve"),
    ],
)
def test_a_deal_that_no_shuffle_could_give_is_refused_with_the_cause(change, split, message):
    deal = BareGame().piles.deal
    assert sorted(deal.draw_pile + deal.reserve) == list(WHOLE_DECK)
    cards = change(deal.draw_pile + deal.reserve)
    with pytest.raises(Malformed, match=message):
        BareGame(deal=Deal(cards[:split], cards[split:]))
